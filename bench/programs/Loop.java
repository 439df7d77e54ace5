/** Runs long enough for the interpreter, C1 and C2 each to have a share. */
public class Loop {
    static int mix(int word) {
        return word * 31 + (word >>> 3);
    }

    static int mixTwo(int word) {
        return mix(word) ^ mix(word + 1);
    }

    public static void main(String[] arguments) {
        int sum = 0;
        for (int i = 0; i < 200_000; i++)
            sum += mixTwo(i);
        System.out.println(sum);
    }
}
