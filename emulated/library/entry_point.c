#include "emulated/library/entry_point.h"

#include "support/text.h"

#include <fnmatch.h>

enum {
    LLVM_PC_REGISTER = -1,
    LLVM_SP_REGISTER = -2,
};

/** The names are patterns, since libunwind's hold the architecture's. */
struct known_entry {
    const char *name;
    enum driver_interface interface;
    const char *patterns[FUNCTION_COUNT];
};

/** _Uarm_getcontext() is left out, as it does not fill what unw_init_local() reads. */
#define LIBUNWIND_CURSOR(prefix)                                                                   \
    {                                                                                              \
        [FUNCTION_ENTRY] = prefix "_step", [FUNCTION_GET_CONTEXT] = "_U[a-z]*[0-9v]_getcontext",   \
        [FUNCTION_INIT_CURSOR] = prefix "_init_local",                                             \
        [FUNCTION_GET_REGISTER] = prefix "_get_reg",                                               \
    }

/** Those that give more come first. */
static const struct known_entry known_entries[] = {
    {"unw_step", INTERFACE_CURSOR, LIBUNWIND_CURSOR("_UL[a-z]*[0-9vm]")},
    {"unw_step",
     INTERFACE_CURSOR,
     {[FUNCTION_ENTRY] = "unw_step",
      [FUNCTION_GET_CONTEXT] = "unw_getcontext",
      [FUNCTION_INIT_CURSOR] = "unw_init_local",
      [FUNCTION_GET_REGISTER] = "unw_get_reg"}},
    {"unw_step", INTERFACE_CURSOR, LIBUNWIND_CURSOR("_U[a-z]*[0-9vm]")},
    // In EHABI the others are macros.
    {"_Unwind_Backtrace",
     INTERFACE_CALLBACK,
     {[FUNCTION_ENTRY] = "_Unwind_Backtrace", [FUNCTION_GET_REGISTER] = "_Unwind_VRS_Get"}},
    {"_Unwind_Backtrace",
     INTERFACE_CALLBACK,
     {[FUNCTION_ENTRY] = "_Unwind_Backtrace",
      [FUNCTION_GET_PC] = "_Unwind_GetIPInfo",
      [FUNCTION_GET_CFA] = "_Unwind_GetCFA",
      [FUNCTION_GET_REGISTER] = "_Unwind_GetGR"}},
    {"unw_backtrace", INTERFACE_BACKTRACE, {"unw_backtrace"}},
    {"unw_backtrace2", INTERFACE_BACKTRACE, {"unw_backtrace2"}},
    {"backtrace", INTERFACE_BACKTRACE, {"backtrace"}},
};

/** UNW_REG_IP of libunwind. Its UNW_REG_SP is the DWARF number. */
static const struct {
    const char *arch;
    int number;
} libunwind_pc_registers[] = {
    {"x86_64", 16}, {"aarch64", 30}, {"riscv64", 64}, {"sparcv9", 15}, {"arm", 15}};

static const struct linkage_symbol *find_like(const struct linkage *linkage, const char *pattern)
{
    if (!strchr(pattern, '*'))
        return linkage_definition(linkage, pattern);
    for (size_t i = 0; i < linkage->symbols.count; i++) {
        const struct linkage_symbol *symbol = &linkage->symbols.items[i];
        if (!symbol->is_import && starts_with(symbol->name, "_U") &&
            fnmatch(pattern, symbol->name, 0) == 0)
            return symbol;
    }
    return NULL;
}

static void choose_register_numbers(struct entry_point *entry, const struct arch *arch)
{
    bool is_llvms = strcmp(entry->functions[FUNCTION_ENTRY]->name, "unw_step") == 0;
    entry->sp_register = is_llvms ? LLVM_SP_REGISTER : (int)arch->sp_register;
    entry->pc_register = LLVM_PC_REGISTER;
    for (size_t i = 0; !is_llvms && i < COUNT_OF(libunwind_pc_registers); i++)
        if (strcmp(libunwind_pc_registers[i].arch, arch->name) == 0)
            entry->pc_register = libunwind_pc_registers[i].number;
}

static bool try_entry(struct entry_point *entry, const struct linkage *linkage,
                      const struct known_entry *known)
{
    *entry = (struct entry_point){known->name, .interface = known->interface};
    for (size_t i = 0; i < FUNCTION_COUNT; i++)
        if (known->patterns[i] && !(entry->functions[i] = find_like(linkage, known->patterns[i])) &&
            i != FUNCTION_GET_CONTEXT)
            return false;
    entry->functions[FUNCTION_FLUSH_CACHE] = find_like(linkage, "_U[a-z]*_flush_cache");
    entry->functions[FUNCTION_ADDRESS_SPACE] = find_like(linkage, "_U*_local_addr_space");
    entry->functions[FUNCTION_UNWIND_FRAME] = find_like(linkage, "__gnu_unwind_frame");
    choose_register_numbers(entry, linkage->arch);
    return true;
}

bool entry_point_find(struct entry_point *entry, const struct linkage *linkage, const char *path,
                      const char *function, struct error *error)
{
    // A library's own backtrace() is what it offers. libunwind's is only a weak alias.
    const struct linkage_symbol *own = linkage_definition(linkage, "backtrace");
    if (!function && own && !own->is_weak)
        function = own->name;
    if (function && strcmp(function, "unw_init_local") == 0)
        function = "unw_step";
    bool is_known = !function;
    for (const struct known_entry *known = known_entries;
         known < known_entries + COUNT_OF(known_entries); known++) {
        if (function && strcmp(function, known->name) != 0)
            continue;
        if (try_entry(entry, linkage, known))
            return true;
        is_known = true;
    }
    if (!is_known &&
        try_entry(entry, linkage, &(struct known_entry){function, .patterns = {function}}))
        return true;
    return function ? FAIL(error, "%s does not define '%s'%s", path, function,
                           linkage_definition(linkage, function)
                               ? " with the functions that read its frames"
                               : "")
                    : FAIL(error,
                           "%s does not define backtrace, unw_step or _Unwind_Backtrace; name the "
                           "function, as in guest:%s:FUNCTION",
                           path, path);
}
