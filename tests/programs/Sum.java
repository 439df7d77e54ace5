public class Sum {
    static int square(int x) { return x * x; }

    public static void main(String[] arguments) {
        System.out.println(square(3) + square(4));
    }
}
