/* Adapter for elfutils' libdw, through dwfl_attach_state(). */
#include "inlined.h"
#include "support/alloc.h"
#include "support/shortage.h"

#include <fcntl.h>
#include <libdwfl.h>
#include <stdlib.h>
#include <string.h>
#include <truestack.h>
#include <unistd.h>
#include <version.h>

enum {
    THREAD_ID = 1,
    REGISTER_LIMIT = 96,
    /** Takes the place of a register number, to give libdw the signing mask. */
    SIGNING_MASK_REGISTER = -2,
    /** ELFCOMPRESS_ZSTD, which older headers lack. */
    COMPRESSED_WITH_ZSTD = 2,
};

struct reported_module {
    const struct truestack_module *module;
    Dwfl_Module *handle;
};

struct adapter {
    Dwfl *dwfl;
    VECTOR(struct reported_module) modules;
    /** Tells libdw the architecture. It is opened apart, as it must outlive every module. */
    Elf *arch_elf;
    int arch_descriptor;
    /** What libdw said if it refused a module or the thread. */
    const char *refusal;
    struct truestack_walk *walk;
    /** The walk ended at a frame whose sp libdw says it does not know. */
    bool lacks_sp;
    bool reports_inlined;
};

/** The standard callback would search the host's folders and ask debuginfod servers. */
static int find_debuginfo(Dwfl_Module *handle, void **user_data, const char *name, Dwarf_Addr base,
                          const char *file, const char *debuglink, GElf_Word crc, char **found)
{
    (void)handle, (void)name, (void)base, (void)file, (void)debuglink, (void)crc, (void)found;
    const char *path = *user_data;
    return path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
}

static pid_t next_thread(Dwfl *dwfl, void *adapter, void **thread_argument)
{
    (void)dwfl;
    bool is_first = *thread_argument == NULL;
    *thread_argument = adapter;
    return is_first ? THREAD_ID : 0;
}

static bool read_memory(Dwfl *dwfl, Dwarf_Addr address, Dwarf_Word *word, void *argument)
{
    (void)dwfl;
    struct truestack_walk *walk = ((struct adapter *)argument)->walk;
    return walk->read_word(walk, address, word);
}

static bool set_initial_registers(Dwfl_Thread *thread, void *argument)
{
    struct truestack_walk *walk = ((struct adapter *)argument)->walk;
    struct truestack_register value;
    // libdw refuses the numbers that it does not track, and says in no other way which they are.
    for (uint32_t number = 0; number < REGISTER_LIMIT; number++) {
        if (walk->read_register(walk, number, &value) &&
            !dwfl_thread_state_registers(thread, (int)number, 1, &value.low))
            break;
    }
#if _ELFUTILS_PREREQ(0, 192)
    if (walk->read_extra(walk, "signing_mask", &value.low))
        dwfl_thread_state_registers(thread, SIGNING_MASK_REGISTER, 1, &value.low);
#endif
    dwfl_thread_state_register_pc(thread, walk->pc);
    return true;
}

static const char *open_adapter(const struct truestack_target *target, const char *options,
                                void **state)
{
    (void)target;
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = find_debuginfo};
    Dwfl *dwfl = dwfl_begin(&callbacks);
    if (!dwfl)
        return dwfl_errmsg(-1);
    struct adapter *adapter = allocate(1, sizeof(*adapter));
    *adapter = (struct adapter){.dwfl = dwfl, .arch_descriptor = -1, .reports_inlined = *options};
    *state = adapter;
    return NULL;
}

static void close_adapter(void *state)
{
    struct adapter *adapter = state;
    dwfl_end(adapter->dwfl);
    elf_end(adapter->arch_elf);
    if (adapter->arch_descriptor >= 0)
        close(adapter->arch_descriptor);
    free(adapter->modules.items);
    free(adapter);
}

/** Not left to libdw, which would take the blame for a lack of descriptors. */
static int open_module(const struct truestack_module *module)
{
    int descriptor = open(module->path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        exit_for_errno();
    return descriptor;
}

static bool attach(struct adapter *adapter, const struct truestack_module *module)
{
    static const Dwfl_Thread_Callbacks callbacks = {.next_thread = next_thread,
                                                    .memory_read = read_memory,
                                                    .set_initial_registers = set_initial_registers};
    adapter->arch_descriptor = open_module(module);
    adapter->arch_elf = elf_begin(adapter->arch_descriptor, ELF_C_READ_MMAP, NULL);
    return dwfl_attach_state(adapter->dwfl, adapter->arch_elf, THREAD_ID, &callbacks, adapter);
}

static void load_module(void *state, const struct truestack_module *module)
{
    struct adapter *adapter = state;
    int descriptor = open_module(module);
    dwfl_report_begin_add(adapter->dwfl);
    Dwfl_Module *handle = dwfl_report_elf(adapter->dwfl, module->name, module->path, descriptor,
                                          module->load_bias, true);
    if (!handle)
        close(descriptor);
    dwfl_report_end(adapter->dwfl, NULL, NULL);
    void **user_data = NULL;
    if (dwfl_module_info(handle, &user_data, NULL, NULL, NULL, NULL, NULL, NULL)) {
        if (module->size > offsetof(struct truestack_module, debug_path))
            *user_data = (void *)module->debug_path;
        *VECTOR_ADD(&adapter->modules) = (struct reported_module){module, handle};
    }
    if (!handle || (adapter->arch_descriptor < 0 && !attach(adapter, module)))
        adapter->refusal = dwfl_errmsg(-1);
}

/** libdw drops the modules that are not reported again, and keeps the caches of the others. */
static void unload_module(void *state, const struct truestack_module *module)
{
    struct adapter *adapter = state;
    size_t kept = 0;
    dwfl_report_begin(adapter->dwfl);
    for (size_t i = 0; i < adapter->modules.count; i++) {
        struct reported_module reported = adapter->modules.items[i];
        if (reported.module == module)
            continue;
        Dwarf_Addr start;
        Dwarf_Addr end;
        const char *name =
            dwfl_module_info(reported.handle, NULL, &start, &end, NULL, NULL, NULL, NULL);
        dwfl_report_module(adapter->dwfl, name, start, end);
        adapter->modules.items[kept++] = reported;
    }
    adapter->modules.count = kept;
    dwfl_report_end(adapter->dwfl, NULL, NULL);
}

static int report_frame(Dwfl_Frame *state, void *argument)
{
    struct adapter *adapter = argument;
    struct truestack_walk *walk = adapter->walk;
    const struct truestack_target *target = walk->target;
    uint64_t registers[REGISTER_LIMIT];
    struct truestack_frame frame = {.size = sizeof(frame), .callee_saved = registers};
    // To say whether a pc is exact, libdw takes the next step early.
    bool is_exact = false;
    if (!dwfl_frame_pc(state, &frame.pc, adapter->reports_inlined ? &is_exact : NULL))
        return -1;

    if (dwfl_frame_reg(state, target->sp_register, &frame.sp) != 0) {
        adapter->lacks_sp = true;
        return DWARF_CB_ABORT;
    }
    for (size_t i = 0; i < target->callee_saved_count; i++) {
        if (dwfl_frame_reg(state, target->callee_saved[i], &registers[i]) == 0)
            frame.callee_saved_known |= UINT64_C(1) << i;
    }
    bool ok =
        walk->report(walk, &frame) &&
        (!adapter->reports_inlined || report_inlined(walk, adapter->dwfl, frame.pc - !is_exact));
    return ok ? DWARF_CB_OK : DWARF_CB_ABORT;
}

static enum truestack_ending walk_stack(void *state, struct truestack_walk *walk)
{
    struct adapter *adapter = state;
    if (adapter->refusal)
        return walk->give_up(walk, adapter->refusal);
    adapter->walk = walk;
    adapter->lacks_sp = false;
    if (dwfl_getthread_frames(adapter->dwfl, THREAD_ID, report_frame, adapter) < 0)
        return walk->give_up(walk, dwfl_errmsg(-1));
    if (adapter->lacks_sp)
        return walk->give_up(walk, "the sp of a frame is unknown");
    // It returns 0 at the outermost frame, but also where a return address is unreadable.
    return TRUESTACK_UNSTATED;
}

/** It depends on how libelf was configured, which shows only in what it will do. */
static bool has_zstd(void)
{
    static char contents[] = "any";
    elf_version(EV_CURRENT);
    int descriptor = open("/dev/null", O_WRONLY | O_CLOEXEC);
    Elf *elf = elf_begin(descriptor, ELF_C_WRITE, NULL);
    Elf_Scn *section = elf64_newehdr(elf) ? elf_newscn(elf) : NULL;
    Elf_Data *data = elf_newdata(section);
    if (data) {
        elf64_getshdr(section)->sh_type = SHT_PROGBITS;
        data->d_buf = contents;
        data->d_size = sizeof(contents);
    }
    bool has = data && elf_compress(section, COMPRESSED_WITH_ZSTD, ELF_CHF_FORCE) > 0;
    elf_end(elf);
    if (descriptor >= 0)
        close(descriptor);
    return has;
}

const struct truestack_unwinder *truestack_describe(const char *options)
{
    static struct truestack_unwinder unwinder = {
        .size = sizeof(unwinder),
        .api_version = TRUESTACK_API_VERSION,
        .name = "libdw",
        .about = "elfutils' unwinder, as in eu-stack and perf",
        .arches = "all",
        .variants = "inlined",
        .reads =
            TRUESTACK_READS_EH_FRAME | TRUESTACK_READS_DEBUG_FRAME | TRUESTACK_READS_DEBUG_FILES,
        .reports = TRUESTACK_REPORTS_SP | TRUESTACK_REPORTS_REGISTERS,
        .open = open_adapter,
        .close = close_adapter,
        .module_loaded = load_module,
        .module_unloaded = unload_module,
        .walk = walk_stack,
    };
    unwinder.reads |= has_zstd() ? TRUESTACK_READS_ZSTD : 0;
    unwinder.version = dwfl_version(NULL);
    if (strcmp(options, "inlined") != 0)
        return options[0] == '\0' ? &unwinder : NULL;
    static struct truestack_unwinder inlined;
    inlined = unwinder;
    inlined.about = "the same, with inlined functions and lines, as in eu-stack -i";
    inlined.variants = NULL;
    inlined.reads |= TRUESTACK_READS_DEBUG_INFO;
    inlined.reports |= TRUESTACK_REPORTS_LOGICAL_FRAMES;
    return &inlined;
}
