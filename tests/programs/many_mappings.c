/* Far more mappings than Unicorn is given at once, met in every way. It exits with 0 if all hold.
 */
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

enum {
    COUNT = 300,
    SIZE = 4096,
    /** It shares no factor with the count. */
    STRIDE = 97,
};

struct __attribute__((packed)) unaligned {
    volatile uint64_t word;
};

int main(void)
{
    char *row = mmap(NULL, (size_t)COUNT * SIZE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (size_t i = 0; i < COUNT; i++)
        *(char *)mmap(row + i * SIZE, SIZE, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) = 1;
    int wrong = 0;
    for (size_t i = 1; i < COUNT; i++) {
        char *page = row + i * STRIDE % COUNT * SIZE;
#ifdef __aarch64__
        __asm__ volatile("dc zva, %0" : : "r"(page) : "memory");
        wrong |= *page;
#endif
        ((struct unaligned *)(page - 3))->word = i * UINT64_C(0x0101010101010101);
    }
    for (size_t i = 1; i < COUNT; i++)
        wrong |= ((struct unaligned *)(row + i * STRIDE % COUNT * SIZE - 3))->word !=
                 i * UINT64_C(0x0101010101010101);
    return wrong;
}
