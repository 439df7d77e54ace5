/* A small library for --call. It is built shared, and as an object with and without -fPIC. */
int imported(int number);
extern int imported_variable;
int absent(void) __attribute__((weak));

#ifdef __PIC__
__attribute__((tls_model("initial-exec")))
#endif
static __thread int per_thread = 7;
static int constructed;

/** Ends the run with an error, so a case that passes shows that its checks held. */
static void require(int condition)
{
    if (!condition)
        __builtin_trap();
}

__attribute__((constructor)) static void construct(void)
{
    constructed = 1;
}

__attribute__((noinline)) int twice(int number)
{
    return 2 * number;
}

static int thrice(int number)
{
    return 3 * number;
}

__attribute__((used)) static int (*choose(void))(int)
{
    return thrice;
}

int chosen(int number) __attribute__((ifunc("choose")));

int (*volatile table[])(int) = {twice, thrice, chosen};

int check_loading(void)
{
    require(table[0](5) == 10 && table[1](5) == 15 && table[2](5) == 15 && chosen(2) == 6);
    require(!absent && !*(volatile int *)&constructed && per_thread++ == 7);
    return 0;
}

int check_arguments(const char *pattern, long number, const char *text, const char *bytes,
                    const char *zeros, int (*function)(int))
{
    for (int i = 0; i < 16; i++)
        require(pattern[i] != 0 && zeros[i] == 0);
    require(pattern[16] == 0 && number == -3 && text[0] == 'h' && text[1] == 'i' && text[2] == 0);
    require(bytes[0] == 0x12 && bytes[1] == 0x34 && function(4) == 8);
    return 0;
}

int use_function(int number)
{
    return imported(number) + 1;
}

int use_variable(void)
{
    return imported_variable;
}
