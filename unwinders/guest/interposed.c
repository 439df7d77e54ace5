/*
 * Guest code: the functions that the driver puts in front of the C library's. Three only save
 * time, and the others add the snapshot's modules to those that the loader knows.
 */
#include "driver.h"

enum {
    /** Asking the host costs three stores. */
    TRANSFER_THRESHOLD = 32,
    EXIDX_ENTRY_SIZE = 8,
    HINT_COUNT = 256,
    HINT_REACH = 16,
#ifdef __sparc__
    SIG_BLOCK = 1,
    SIG_UNBLOCK = 2,
    SIG_SETMASK = 4,
#else
    SIG_BLOCK = 0,
    SIG_UNBLOCK = 1,
    SIG_SETMASK = 2,
#endif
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

/** The start of a `sigset_t`, which is aligned as a word is. */
typedef uint64_t signal_set __attribute__((aligned(sizeof(void *))));

typedef int header_visitor(struct header_info *info, size_t size, void *data);

#ifndef __ARM_EABI__
static bool covers(const struct driver_fde *fde, uintptr_t pc)
{
    return fde->start <= pc && pc < fde->end;
}

static uintptr_t header_for(const struct driver_module *module, uintptr_t pc)
{
    // By a few bits of a pc, the FDE that was last found for it.
    static uint32_t hints[HINT_COUNT];
    const struct driver_fde *fdes = (const struct driver_fde *)OWN_ADDRESS(DRIVER_FDES);
    uint32_t *hint = &hints[pc / HINT_REACH % HINT_COUNT];
    if (module->fde_count == 0)
        return module->eh_frame_hdr;
    if (*hint >= module->fde_count || !covers(&fdes[*hint], pc)) {
        size_t index = 0;
        for (size_t count = module->fde_count; count > 1; count -= count / 2)
            index += fdes[index + count / 2].start <= pc ? count / 2 : 0;
        *hint = (uint32_t)index;
    }
    return covers(&fdes[*hint], pc) ? (uintptr_t)&fdes[*hint].header : module->eh_frame_hdr;
}
#endif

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
            found->search_table = header_for(module, address);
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
    if (size < TRANSFER_THRESHOLD || exchange()->is_native)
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

static bool is_own_or_null(const void *pointer)
{
    return !pointer || driver_spans(sizeof pointer, (uintptr_t)pointer);
}

/**
 * libunwind blocks signals twice for each frame, and no signal comes during a walk. So the mask is
 * only kept here, unless the call may be a probe of an address.
 */
int sigprocmask(int how, const signal_set *set, signal_set *old)
{
    static uint64_t blocked;
    if ((how != SIG_BLOCK && how != SIG_UNBLOCK && how != SIG_SETMASK) || !is_own_or_null(set) ||
        !is_own_or_null(old)) {
        FIND_NEXT(sigprocmask);
        return next(how, set, old);
    }
    uint64_t before = blocked;
    if (set)
        blocked = how == SIG_BLOCK ? before | *set : how == SIG_UNBLOCK ? before & ~*set : *set;
    if (old)
        *old = before;
    return 0;
}
