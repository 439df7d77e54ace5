/* `rep stos` and `rep movs`, held to loops that do the same. It exits with 0 if all agree. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum {
    SIZE = 1024,
    COUNT = 40,
    SOURCE = 400,
};

static const uint64_t element = 0x0807060504030201;
static unsigned char got[SIZE];
static unsigned char wanted[SIZE];

// NOLINTBEGIN(bugprone-macro-parentheses): `asm` takes a bare string.
#define RUN(instruction)                                                                           \
    __asm__ volatile(instruction : "+D"(to), "+S"(from), "+c"(left) : "a"(element) : "memory")
// NOLINTEND(bugprone-macro-parentheses)

static int differs(int is_copy, size_t width, size_t target)
{
    for (size_t i = 0; i < SIZE; i++)
        got[i] = wanted[i] = (unsigned char)(i * 7);
    for (size_t at = 0; at < COUNT * width; at += width)
        memmove(wanted + target + at, is_copy ? (const void *)(wanted + SOURCE + at) : &element,
                width);
    unsigned char *to = got + target;
    unsigned char *from = got + SOURCE;
    size_t left = COUNT;
    switch (is_copy ? -(int)width : (int)width) {
    case 1:
        RUN("rep stosb");
        break;
    case 4:
        RUN("rep stosl");
        break;
    case 8:
        RUN("rep stosq");
        break;
    case -1:
        RUN("rep movsb");
        break;
    case -4:
        RUN("rep movsl");
        break;
    default:
        RUN("rep movsq");
        break;
    }
    return left || to != got + target + COUNT * width ||
           from != got + SOURCE + (is_copy ? COUNT * width : 0) || memcmp(got, wanted, SIZE) != 0;
}

int main(void)
{
    static const size_t widths[] = {1, 4, 8};
    static const size_t targets[] = {3, SOURCE - 1, SOURCE, SOURCE + 1, SOURCE + 20, SOURCE + 200};
    int wrong = 0;
    for (int is_copy = 0; is_copy <= 1; is_copy++)
        for (size_t i = 0; i < sizeof widths / sizeof *widths; i++)
            for (size_t j = 0; j < sizeof targets / sizeof *targets; j++)
                wrong |= differs(is_copy, widths[i], targets[j]);
    return wrong;
}
