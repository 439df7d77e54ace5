/*
 * Guest code: the functions that the driver puts in front of the C library's. Two only save
 * time, and the others add the snapshot's modules to those that the loader knows.
 */
#include "driver.h"

enum {
    /** Asking the host costs three stores. */
    TRANSFER_THRESHOLD = 32,
    EXIDX_ENTRY_SIZE = 8,
};

/** The start of glibc's `struct dl_find_object`. */
struct found_object {
    uint64_t flags;
    uintptr_t start;
    uintptr_t end;
    void *link_map;
    uintptr_t search_table;
#ifdef __ARM_EABI__
    int entry_count;
#endif
};

/** `struct dl_phdr_info` */
struct header_info {
    uintptr_t load_bias;
    const char *name;
    uintptr_t program_headers;
    uint16_t program_header_count;
    uint64_t additions;
    uint64_t removals;
    size_t tls_module;
    void *tls_data;
};

typedef int header_visitor(struct header_info *info, size_t size, void *data);

/** Declares `next`, the function that this one hides. Constructors may need it before we start. */
#define FIND_NEXT(name)                                                                            \
    static __typeof__(name) *next;                                                                 \
    if (!next)                                                                                     \
    next = dlsym(RTLD_NEXT, #name)

// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the name is glibc's.
int _dl_find_object(void *pointer, struct found_object *found)
{
    uintptr_t address = (uintptr_t)pointer;
    for (size_t low = 0, high = exchange()->module_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        const struct driver_module *module = &exchange()->modules[middle];
        if (address < module->start) {
            high = middle;
        } else if (address >= module->end) {
            low = middle + 1;
        } else {
            *found = (struct found_object){.start = module->start, .end = module->end};
#ifdef __ARM_EABI__
            found->search_table = module->exidx;
            found->entry_count = module->exidx_size / EXIDX_ENTRY_SIZE;
#else
            found->search_table = module->eh_frame_hdr;
#endif
            return 0;
        }
    }
    FIND_NEXT(_dl_find_object);
    return next ? next(pointer, found) : -1;
}

#ifdef __ARM_EABI__
/** glibc's calls its own _dl_find_object(), and not ours. */
uintptr_t __gnu_Unwind_Find_exidx(void *pc, int *entry_count)
{
    struct found_object found;
    if (_dl_find_object(pc, &found) != 0)
        return 0;
    *entry_count = found.entry_count;
    return found.search_table;
}
#endif

int dl_iterate_phdr(header_visitor *visit, void *data)
{
    for (size_t i = 0; i < exchange()->module_count; i++) {
        const struct driver_module *module = &exchange()->modules[i];
        struct header_info info = {
            .load_bias = module->load_bias,
            .name = module->path,
            .program_headers = module->program_headers,
            .program_header_count = (uint16_t)module->program_header_count,
            .additions = exchange()->additions,
            .removals = exchange()->removals,
        };
        int result = visit(&info, sizeof info, data);
        if (result)
            return result;
    }
    FIND_NEXT(dl_iterate_phdr);
    return next(visit, data);
}

static int host_transfers(void *target, uint64_t source, size_t size)
{
    volatile struct driver_transfer *transfer = &exchange()->transfer;
    if (size < TRANSFER_THRESHOLD)
        return 0;
    transfer->target = (uintptr_t)target;
    transfer->source = source;
    transfer->size = size;
    return transfer->is_done != 0;
}

void *memset(void *target, int byte, size_t size)
{
    if (host_transfers(target, (unsigned char)byte, size))
        return target;
    FIND_NEXT(memset);
    return next(target, byte, size);
}

void *memcpy(void *target, const void *source, size_t size)
{
    if ((uintptr_t)source > UINT8_MAX && host_transfers(target, (uintptr_t)source, size))
        return target;
    FIND_NEXT(memcpy);
    return next(target, source, size);
}
