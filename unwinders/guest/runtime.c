/*
 * Guest code: the few functions of the C library that an unwinder inside the guest may import.
 * It is built without that library's headers, which a bare cross compiler lacks.
 */
#include <stddef.h>
#include <stdint.h>

enum {
    MODULE_LIMIT = 520,
    HEAP_SIZE = 32 << 20,
    HEAP_ALIGNMENT = 16,
    /** Asking the host costs three stores. */
    BULK_THRESHOLD = 32,
};

/** As emulated/library/module_table.c writes it. */
struct module {
    char *start;
    char *end;
    uintptr_t load_bias;
    const void *program_headers;
    size_t program_header_count;
    void *eh_frame_hdr;
    uint8_t stand_in_header[16];
};

/** The part of glibc's `struct dl_find_object` that every architecture has. */
struct found_object {
    unsigned long long flags;
    void *start;
    void *end;
    void *link_map;
    void *eh_frame_hdr;
};

/** The first members of `struct dl_phdr_info`. Without the later ones, callers cache nothing. */
struct header_info {
    uintptr_t load_bias;
    const char *name;
    const void *program_headers;
    uint16_t program_header_count;
};

/** Ends with one whose `end` is NULL. */
struct module truestack_modules[MODULE_LIMIT];

int _dl_find_object(void *address, struct found_object *found)
{
    for (const struct module *module = truestack_modules; module->end; module++) {
        if ((char *)address >= module->start && (char *)address < module->end) {
            *found =
                (struct found_object){0, module->start, module->end, NULL, module->eh_frame_hdr};
            return 0;
        }
    }
    return -1;
}

int dl_iterate_phdr(int (*visit)(struct header_info *info, size_t size, void *data), void *data)
{
    int result = 0;
    for (const struct module *module = truestack_modules; module->end && !result; module++) {
        struct header_info info = {module->load_bias, "", module->program_headers,
                                   (uint16_t)module->program_header_count};
        result = visit(&info, sizeof info, data);
    }
    return result;
}

/** As emulated/library/bulk.c reads it. The host acts when `is_done` is read, and may decline. */
volatile struct {
    void *target;
    uintptr_t source_or_byte;
    size_t size;
    size_t is_done;
} truestack_bulk;

static int host_transfers(void *target, uintptr_t source_or_byte, size_t size)
{
    if (size < BULK_THRESHOLD)
        return 0;
    truestack_bulk.target = target;
    truestack_bulk.source_or_byte = source_or_byte;
    truestack_bulk.size = size;
    return truestack_bulk.is_done != 0;
}

/** Lets these functions move words, as every instruction is dear under emulation. */
typedef uint64_t __attribute__((may_alias)) word;

void *memset(void *target, int byte, size_t size)
{
    if (host_transfers(target, (unsigned char)byte, size))
        return target;
    unsigned char *to = target;
    size_t i = 0;
    for (; (uintptr_t)to % sizeof(word) == 0 && i + sizeof(word) <= size; i += sizeof(word))
        *(word *)(to + i) = (unsigned char)byte * UINT64_C(0x0101010101010101);
    for (; i < size; i++)
        to[i] = (unsigned char)byte;
    return target;
}

void *memcpy(void *target, const void *source, size_t size)
{
    if ((uintptr_t)source > UINT8_MAX && host_transfers(target, (uintptr_t)source, size))
        return target;
    unsigned char *to = target;
    const unsigned char *from = source;
    size_t i = 0;
    for (; ((uintptr_t)to | (uintptr_t)from) % sizeof(word) == 0 && i + sizeof(word) <= size;
         i += sizeof(word))
        *(word *)(to + i) = *(const word *)(from + i);
    for (; i < size; i++)
        to[i] = from[i];
    return target;
}

void *memmove(void *target, const void *source, size_t size)
{
    // memcpy() above goes upwards.
    if ((uintptr_t)target <= (uintptr_t)source)
        return memcpy(target, source, size);
    while (size-- > 0)
        ((unsigned char *)target)[size] = ((const unsigned char *)source)[size];
    return target;
}

int memcmp(const void *left, const void *right, size_t size)
{
    const unsigned char *a = left;
    const unsigned char *b = right;
    for (size_t i = 0; i < size; i++)
        if (a[i] != b[i])
            return a[i] - b[i];
    return 0;
}

size_t strlen(const char *text)
{
    size_t length = 0;
    while (text[length])
        length++;
    return length;
}

int strcmp(const char *left, const char *right)
{
    return memcmp(left, right, strlen(left) + 1);
}

char *strchr(const char *text, int letter)
{
    for (; *text != (char)letter; text++)
        if (!*text)
            return NULL;
    return (char *)text;
}

/**
 * A block follows a header that holds its size. Only the newest block is ever reused. The host
 * knows this name, and does not spend time on clearing it after a crash.
 */
_Alignas(HEAP_ALIGNMENT) char truestack_heap[HEAP_SIZE];
static size_t heap_used;

static size_t *size_of_block(void *block)
{
    return (size_t *)((char *)block - HEAP_ALIGNMENT);
}

void *malloc(size_t size)
{
    size_t rounded = (size + HEAP_ALIGNMENT - 1) & -(size_t)HEAP_ALIGNMENT;
    if (size > HEAP_SIZE || rounded + HEAP_ALIGNMENT > HEAP_SIZE - heap_used)
        return NULL;
    char *block = truestack_heap + heap_used + HEAP_ALIGNMENT;
    *size_of_block(block) = rounded;
    heap_used += rounded + HEAP_ALIGNMENT;
    return block;
}

void free(void *block)
{
    if (block && (char *)block + *size_of_block(block) == truestack_heap + heap_used)
        heap_used -= *size_of_block(block) + HEAP_ALIGNMENT;
}

void *calloc(size_t count, size_t size)
{
    size_t total = 0;
    void *block = __builtin_mul_overflow(count, size, &total) ? NULL : malloc(total);
    return block ? memset(block, 0, total) : NULL;
}

void *realloc(void *old, size_t size)
{
    if (old && size <= *size_of_block(old))
        return old;
    void *block = malloc(size);
    return block && old ? memcpy(block, old, *size_of_block(old)) : block;
}

/* There is one thread, so there is nothing to lock. */

int pthread_mutex_lock(void *mutex)
{
    (void)mutex;
    return 0;
}

int pthread_mutex_unlock(void *mutex)
{
    (void)mutex;
    return 0;
}

int pthread_once(int *is_done, void (*function)(void))
{
    if (!*is_done) {
        *is_done = 1;
        function();
    }
    return 0;
}
