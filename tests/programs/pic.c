/* Position-independent code that reaches its data through the GOT: on SPARC, by a pc thunk. */
volatile int counter = 1;

__attribute__((noinline)) int leaf(void)
{
    return counter;
}

__attribute__((noinline)) int middle(void)
{
    return leaf() + counter;
}

int main(void)
{
    return middle() != 2 * counter;
}
