#include "harness/host/crash_site.h"

#include "support/alloc.h"
#include "support/text.h"

#include <dlfcn.h>
#include <link.h>
#include <unwind.h>

enum {
    FRAME_LIMIT = 32
};

struct search {
    struct crash_site *site;
    size_t frame_count;
};

/** The program itself has no name in the loader's list. */
static bool is_unwinders(const char *path)
{
    static const char *const others[] = {"libc.so", "ld-linux", "linux-vdso", "libasan.",
                                         "libubsan."};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (starts_with(basename(path), others[i]))
            return false;
    return *path && strlen(path) < PATH_MAX;
}

static _Unwind_Reason_Code visit(struct _Unwind_Context *context, void *argument)
{
    struct search *search = argument;
    int is_exact = 0;
    uintptr_t pc = _Unwind_GetIPInfo(context, &is_exact);
    pc -= !is_exact;
    Dl_info info;
    struct link_map *library = NULL;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    if (!dladdr1((void *)pc, &info, (void **)&library, RTLD_DL_LINKMAP) ||
        ++search->frame_count > FRAME_LIMIT)
        return _URC_END_OF_STACK;
    if (!is_unwinders(library->l_name))
        return _URC_NO_REASON;
    search->site->address = pc - library->l_addr;
    memcpy(search->site->file, library->l_name, strlen(library->l_name) + 1);
    return _URC_END_OF_STACK;
}

void crash_site_note(struct crash_site *site)
{
    // Not backtrace(), which loads libgcc_s and so needs a sound heap.
    _Unwind_Backtrace(visit, &(struct search){site, 0});
}
