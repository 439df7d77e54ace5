/*
 * Guest code: the functions that the driver puts in front of the C library's. Two add the
 * snapshot's modules to those that the loader knows, and two only save time.
 */
#include "driver.h"

enum {
    /** Asking the host costs three stores. */
    TRANSFER_THRESHOLD = 32,
};

/** The part of glibc's `struct dl_find_object` that every architecture has. */
struct found_object {
    uint64_t flags;
    uint64_t start;
    uint64_t end;
    void *link_map;
    uint64_t eh_frame_hdr;
};

/** `struct dl_phdr_info` */
struct header_info {
    uint64_t load_bias;
    const char *name;
    uint64_t program_headers;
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
    uint64_t address = (uint64_t)pointer;
    for (size_t low = 0, high = exchange->module_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        const struct driver_module *module = &exchange->modules[middle];
        if (address < module->start) {
            high = middle;
        } else if (address >= module->end) {
            low = middle + 1;
        } else {
            *found =
                (struct found_object){0, module->start, module->end, NULL, module->eh_frame_hdr};
            return 0;
        }
    }
    FIND_NEXT(_dl_find_object);
    return next ? next(pointer, found) : -1;
}

int dl_iterate_phdr(header_visitor *visit, void *data)
{
    for (size_t i = 0; i < exchange->module_count; i++) {
        const struct driver_module *module = &exchange->modules[i];
        struct header_info info = {
            .load_bias = module->load_bias,
            .name = module->path,
            .program_headers = module->program_headers,
            .program_header_count = (uint16_t)module->program_header_count,
            .additions = exchange->additions,
            .removals = exchange->removals,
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
    volatile struct driver_transfer *transfer = &exchange->transfer;
    if (size < TRANSFER_THRESHOLD)
        return 0;
    transfer->target = (uint64_t)target;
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
    if ((uint64_t)source > UINT8_MAX && host_transfers(target, (uint64_t)source, size))
        return target;
    FIND_NEXT(memcpy);
    return next(target, source, size);
}
