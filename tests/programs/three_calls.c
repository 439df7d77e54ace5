/* A chain of calls with no C library, whose tables the tests store in many ways. */
#ifdef __clang__
#define SEPARATE __attribute__((noinline))
#else
#define SEPARATE __attribute__((noipa))
#endif

volatile int sink;

SEPARATE static int leaf(int x)
{
    return x + sink;
}

SEPARATE static int inner(int x)
{
    volatile int local[8] = {x};
    return leaf(x) + local[0];
}

SEPARATE static int outer(int x)
{
    return inner(x) + inner(x + 1);
}

int main(void)
{
    return outer(1) < 0;
}

__asm__(".text\n"
        ".globl _start\n"
        ".type _start, @function\n"
        "_start: .cfi_startproc\n"
        ".cfi_undefined rip\n"
        "call main\n"
        "mov %eax, %edi\n"
        "mov $60, %eax\n"
        "syscall\n"
        ".cfi_endproc\n"
        ".size _start, . - _start\n");
