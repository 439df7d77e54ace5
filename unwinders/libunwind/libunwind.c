/* Adapter for libunwind's remote interface. One build of that library serves one target. */
#include "search_table.h"
#include "support/alloc.h"

#include <endian.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef LIBUNWIND_HEADER
#define LIBUNWIND_HEADER <libunwind.h>
#endif
#include LIBUNWIND_HEADER

// On each target libunwind numbers registers as DWARF does.
#if defined UNW_TARGET_X86_64
#define TARGET_NAME "x86_64"
#define PC_REGISTER UNW_X86_64_RIP
#elif defined UNW_TARGET_AARCH64
#define TARGET_NAME "aarch64"
#define PC_REGISTER UNW_AARCH64_PC
#elif defined UNW_TARGET_RISCV && __riscv_xlen == 64
#define TARGET_NAME "riscv64"
#define PC_REGISTER UNW_RISCV_PC
#elif defined UNW_TARGET_SPARC64
#define TARGET_NAME "sparcv9"
#define PC_REGISTER UNW_SPARC64_PC
#elif defined UNW_TARGET_ARM
#define TARGET_NAME "arm"
#define PC_REGISTER UNW_ARM_R15
#else
#error "truestack does not run the architecture that this libunwind is for"
#endif

enum {
#ifdef UNW_TARGET_ARM
    READS_EHABI = TRUESTACK_READS_EHABI,
#else
    READS_EHABI = 0,
#endif
    REGISTER_LIMIT = 96
};

/** Exported for libunwind-ptrace and perf, but in no installed header. */
int UNW_OBJ(dwarf_search_unwind_table)(unw_addr_space_t space, unw_word_t ip, unw_dyn_info_t *table,
                                       unw_proc_info_t *info, int need_unwind_info, void *argument);

struct adapter {
    const struct truestack_target *target;
    unw_addr_space_t space;
    VECTOR(struct search_table) tables;
    /** Set only during a search, so that a stray read never lands in a supplied table. */
    const struct search_table *searching;
    struct truestack_walk *walk;
};

static int search_eh_frame(struct adapter *adapter, const struct search_table *table, unw_word_t ip,
                           unw_proc_info_t *info, int need_unwind_info)
{
    if (table->count == 0)
        return -UNW_ENOINFO;
    unw_dyn_info_t description = {
        .format = UNW_INFO_FORMAT_REMOTE_TABLE,
        .start_ip = (unw_word_t)table->module->start,
        .end_ip = (unw_word_t)table->module->end,
        .u.rti = {.segbase = (unw_word_t)table->base,
                  .table_data = (unw_word_t)table->address,
                  .table_len = (unw_word_t)(table->count * sizeof(struct search_entry) /
                                            sizeof(unw_word_t))},
    };
    adapter->searching = table->supplied ? table : NULL;
    int result = UNW_OBJ(dwarf_search_unwind_table)(adapter->space, ip, &description, info,
                                                    need_unwind_info, adapter);
    adapter->searching = NULL;
    return result;
}

#ifdef UNW_TARGET_ARM
int UNW_OBJ(search_unwind_table)(unw_addr_space_t space, unw_word_t ip, unw_dyn_info_t *table,
                                 unw_proc_info_t *info, int need_unwind_info, void *argument);

static int search_exidx(struct adapter *adapter, const struct truestack_module *module,
                        unw_word_t ip, unw_proc_info_t *info, int need_unwind_info)
{
    struct truestack_span exidx;
    if (!module->find_section(module, ".ARM.exidx", &exidx) || exidx.length == 0)
        return -UNW_ENOINFO;
    unw_dyn_info_t description = {
        .format = UNW_INFO_FORMAT_ARM_EXIDX,
        .start_ip = (unw_word_t)module->start,
        .end_ip = (unw_word_t)module->end,
        .u.rti = {.table_data = (unw_word_t)exidx.address, .table_len = (unw_word_t)exidx.length},
    };
    return UNW_OBJ(search_unwind_table)(adapter->space, ip, &description, info, need_unwind_info,
                                        adapter);
}
#endif

/** In the order of libunwind-ptrace. */
static int find_proc_info(unw_addr_space_t space, unw_word_t ip, unw_proc_info_t *info,
                          int need_unwind_info, void *argument)
{
    (void)space;
    struct adapter *adapter = argument;
    for (size_t i = 0; i < adapter->tables.count; i++) {
        const struct search_table *table = &adapter->tables.items[i];
        if (ip < table->module->start || ip >= table->module->end)
            continue;
        int result = search_eh_frame(adapter, table, ip, info, need_unwind_info);
#ifdef UNW_TARGET_ARM
        if (result == -UNW_ENOINFO)
            result = search_exidx(adapter, table->module, ip, info, need_unwind_info);
#endif
        return result;
    }
    return -UNW_ENOINFO;
}

static int access_mem(unw_addr_space_t space, unw_word_t address, unw_word_t *word, int write,
                      void *argument)
{
    (void)space;
    struct adapter *adapter = argument;
    if (write)
        return -UNW_EINVAL;
    uint64_t wide = 0;
    if (!(adapter->searching && search_table_read(adapter->searching, address, &wide)) &&
        !adapter->walk->read_word(adapter->walk, address, &wide))
        return -UNW_EINVAL;
    *word = (unw_word_t)wide;
    return 0;
}

static int access_reg(unw_addr_space_t space, unw_regnum_t number, unw_word_t *word, int write,
                      void *argument)
{
    (void)space;
    struct truestack_walk *walk = ((struct adapter *)argument)->walk;
    struct truestack_register value = {.low = walk->pc};
    if (write)
        return -UNW_EREADONLYREG;
    if (number != PC_REGISTER && !walk->read_register(walk, (uint32_t)number, &value))
        return -UNW_EBADREG;
    *word = (unw_word_t)value.low;
    return 0;
}

static int access_fpreg(unw_addr_space_t space, unw_regnum_t number, unw_fpreg_t *wide, int write,
                        void *argument)
{
    (void)space;
    struct truestack_walk *walk = ((struct adapter *)argument)->walk;
    struct truestack_register value;
    if (write)
        return -UNW_EREADONLYREG;
    if (!walk->read_register(walk, (uint32_t)number, &value))
        return -UNW_EBADREG;
    const uint64_t halves[] = {value.low, value.high};
    _Static_assert(sizeof(*wide) <= sizeof(halves), "a register has at most 128 bits");
    memcpy(wide, halves, sizeof(*wide));
    return 0;
}

// libunwind fixes the signatures of these three, and calls them without checking for NULL.
// NOLINTBEGIN(readability-non-const-parameter)
static void put_unwind_info(unw_addr_space_t space, unw_proc_info_t *info, void *argument)
{
    (void)space, (void)info, (void)argument;
}

static int get_dyn_info_list_addr(unw_addr_space_t space, unw_word_t *address, void *argument)
{
    (void)space, (void)address, (void)argument;
    return -UNW_ENOINFO;
}

static int get_proc_name(unw_addr_space_t space, unw_word_t ip, char *name, size_t size,
                         unw_word_t *offset, void *argument)
{
    (void)space, (void)ip, (void)name, (void)size, (void)offset, (void)argument;
    return -UNW_ENOINFO;
}
// NOLINTEND(readability-non-const-parameter)

#ifdef HAVE_PTRAUTH_INSN_MASK
static unw_word_t ptrauth_insn_mask(unw_addr_space_t space, void *argument)
{
    (void)space;
    struct truestack_walk *walk = ((struct adapter *)argument)->walk;
    uint64_t mask;
    return walk->read_extra(walk, "signing_mask", &mask) ? mask : 0;
}
#endif

static const char *open_adapter(const struct truestack_target *target, const char *options,
                                void **state)
{
    unw_accessors_t accessors = {
        .find_proc_info = find_proc_info,
        .put_unwind_info = put_unwind_info,
        .get_dyn_info_list_addr = get_dyn_info_list_addr,
        .access_mem = access_mem,
        .access_reg = access_reg,
        .access_fpreg = access_fpreg,
        .get_proc_name = get_proc_name,
#ifdef HAVE_PTRAUTH_INSN_MASK
        .ptrauth_insn_mask = ptrauth_insn_mask,
#endif
    };
    unw_addr_space_t space =
        unw_create_addr_space(&accessors, target->big_endian ? BIG_ENDIAN : LITTLE_ENDIAN);
    if (!space)
        return "unw_create_addr_space failed";
    bool cached = strcmp(options, "cached") == 0;
    unw_set_caching_policy(space, cached ? UNW_CACHE_GLOBAL : UNW_CACHE_NONE);

    struct adapter *adapter = allocate(1, sizeof(*adapter));
    *adapter = (struct adapter){.target = target, .space = space};
    *state = adapter;
    return NULL;
}

static void close_adapter(void *state)
{
    struct adapter *adapter = state;
    unw_destroy_addr_space(adapter->space);
    for (size_t i = 0; i < adapter->tables.count; i++)
        search_table_deinit(&adapter->tables.items[i]);
    free(adapter->tables.items);
    free(adapter);
}

static void load_module(void *state, const struct truestack_module *module)
{
    struct adapter *adapter = state;
    search_table_init(VECTOR_ADD(&adapter->tables), adapter->target, module);
}

static void unload_module(void *state, const struct truestack_module *module)
{
    struct adapter *adapter = state;
    unw_flush_cache(adapter->space, (unw_word_t)module->start, (unw_word_t)module->end);
    for (size_t i = 0; i < adapter->tables.count; i++) {
        if (adapter->tables.items[i].module == module) {
            search_table_deinit(&adapter->tables.items[i]);
            adapter->tables.items[i] = adapter->tables.items[--adapter->tables.count];
            return;
        }
    }
}

static int get_word(unw_cursor_t *cursor, unw_regnum_t number, uint64_t *value)
{
    unw_word_t word = 0;
    int result = unw_get_reg(cursor, number, &word);
    *value = word;
    return result;
}

/** Gives a register's low 64 bits, which is all that a callee must save. */
static bool get_register(unw_cursor_t *cursor, unw_regnum_t number, uint64_t *value)
{
    if (!unw_is_fpreg(number))
        return get_word(cursor, number, value) == 0;
    unw_fpreg_t wide;
    if (unw_get_fpreg(cursor, number, &wide) != 0)
        return false;
    memcpy(value, &wide, sizeof(*value));
    return true;
}

/** Returns 1 to go on, 0 if no more frames are wanted, or libunwind's error. */
static int report_frame(struct truestack_walk *walk, unw_cursor_t *cursor)
{
    struct truestack_register registers[REGISTER_LIMIT];
    struct truestack_frame frame = {.size = sizeof(frame), .registers = registers};
    // A step may only note where these are saved, and leave the read until now.
    int result = get_word(cursor, UNW_REG_IP, &frame.pc);
    if (result == 0)
        result = get_word(cursor, UNW_REG_SP, &frame.sp);
    if (result < 0)
        return result;
    uint64_t value;
    for (size_t i = 0; i < walk->target->callee_saved_count; i++) {
        uint32_t number = walk->target->callee_saved[i];
        if (get_register(cursor, (unw_regnum_t)number, &value))
            registers[frame.register_count++] = (struct truestack_register){number, value, 0};
    }
    return walk->report(walk, &frame);
}

static enum truestack_ending walk_stack(void *state, struct truestack_walk *walk)
{
    struct adapter *adapter = state;
    adapter->walk = walk;
    unw_cursor_t cursor;
    int result = unw_init_remote(&cursor, adapter->space, adapter);
    for (bool more = result == 0; more; more = result > 0) {
        result = report_frame(walk, &cursor);
        if (result > 0)
            result = unw_step(&cursor);
    }
    // unw_step() returns 0 at the outermost frame, but also where its guesses run out.
    return result < 0 ? walk->give_up(walk, unw_strerror(result)) : TRUESTACK_UNSTATED;
}

#define TEXT_OF(tokens) #tokens
#define EXPANDED_TEXT(macro) TEXT_OF(macro)

const struct truestack_unwinder *truestack_describe(const char *options)
{
    static char version[32];
    // The third part may be a number, a suffix such as -rc2, or nothing.
    const char *extra = EXPANDED_TEXT(UNW_VERSION_EXTRA);
    snprintf(version, sizeof(version), "%d.%d%s%s", UNW_VERSION_MAJOR, UNW_VERSION_MINOR,
             *extra >= '0' && *extra <= '9' ? "." : "", extra);

    static const struct truestack_unwinder plain = {
        .size = sizeof(plain),
        .api_version = TRUESTACK_API_VERSION,
        .name = "libunwind",
        .about = "libunwind's remote interface, with UNW_CACHE_NONE",
        .version = version,
        .arches = TARGET_NAME,
        .variants = "cached",
        // The remote interface reads .debug_frame only from the address space of its own process.
        .reads = (uint32_t)TRUESTACK_READS_EH_FRAME | READS_EHABI,
        .reports = TRUESTACK_REPORTS_SP | TRUESTACK_REPORTS_REGISTERS,
        .open = open_adapter,
        .close = close_adapter,
        .module_loaded = load_module,
        .module_unloaded = unload_module,
        .walk = walk_stack,
    };
    if (strcmp(options, "cached") != 0)
        return options[0] == '\0' ? &plain : NULL;

    static struct truestack_unwinder cached;
    cached = plain;
    cached.about = "libunwind's remote interface, with UNW_CACHE_GLOBAL";
    cached.variants = NULL;
    return &cached;
}
