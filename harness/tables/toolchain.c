#include "harness/tables/toolchain.h"

#include "emulated/arch/linking.h"
#include "emulated/image/dynamic_section.h"
#include "emulated/image/start_files.h"

enum {
    /** A library counts as built without tables if a quarter of so many places in it have none. */
    PROBE_COUNT = 256,
    /** The bytes after clone()'s system call in which the two threads part. */
    PARTING_SIZE = 32,
    COLD_FUNCTION_LIMIT = 64,
};

struct toolchain_code {
    struct start_files files;
    /** Empty unless the module is, or has, the C library or its loader. */
    struct code_range c_library;
    bool c_library_lacks_tables;
    /** The starts of a static C library's functions that lie apart, as musl's exit() does. */
    uint64_t cold[COLD_FUNCTION_LIMIT];
    size_t cold_count;
    bool is_vdso;
};

static bool is_covered(struct code_index *code_index, const struct module *module, uint32_t reads,
                       uint64_t pc)
{
    struct table_row row;
    enum cfi_lookup lookup =
        code_index_find(code_index, module, reads, (struct table_query){pc, true, NULL}, &row);
    return lookup == CFI_FOUND ? !row.row->is_implied : lookup != CFI_NO_FDE;
}

static bool has_table(struct code_index *code_index, const struct module *module, uint64_t pc)
{
    return is_covered(code_index, module, TRUESTACK_READS_EH_FRAME, pc);
}

static bool mostly_has_tables(struct code_index *code_index, const struct module *module,
                              uint32_t reads, struct code_range code)
{
    size_t bare = 0;
    for (size_t i = 0; i < PROBE_COUNT; i++)
        bare += !is_covered(code_index, module, reads,
                            code.start + (code.end - code.start) * i / PROBE_COUNT);
    return bare < PROBE_COUNT / 4;
}

static bool defines(const struct module *module, const char *name)
{
    size_t count = 0;
    return module_symbols(module, name, &count);
}

/** glibc's libc and loader, or musl's one file for both; or glibc's libm. */
static bool is_shared_c_library(const struct module *module, const char *soname)
{
    return defines(module, "__libc_start_main") || defines(module, "_rtld_global") ||
           (soname && strcmp(soname, "libm.so.6") == 0);
}

static bool is_cold(const struct toolchain_code *code, uint64_t function)
{
    for (size_t i = 0; i < code->cold_count; i++)
        if (code->cold[i] == function)
            return true;
    return false;
}

/** The library reaches main() and constructors, which lie there too, only through pointers. */
static void find_cold_functions(struct toolchain_code *code, const struct module *module)
{
    struct code_range before = {module_code_section_at(module, code->c_library.start)->address,
                                code->files.text.start};
    for (uint64_t pc = code->c_library.start; pc < code->c_library.end;) {
        struct file_instruction next = module_instruction_at(module, pc);
        pc += next.decoded.size ? next.decoded.size : 1;
        if (!code_range_has(before, next.target) || is_cold(code, next.target) ||
            code->cold_count == COLD_FUNCTION_LIMIT)
            continue;
        code->cold[code->cold_count++] = next.target;
    }
}

static bool is_real(const struct image *image, const struct module *module)
{
    size_t index = (size_t)(module - image->modules);
    return module->container == &elf_container && !module->is_anonymous &&
           (image->note_count == 0 || index > image->notes[image->note_count - 1].module);
}

static void examine(struct toolchain_code *code, struct code_index *code_index,
                    const struct module *module, uint32_t reads)
{
    const struct image *image = code_index->image;
    const char *soname = module_soname(module);
    const struct section *text = module_section(module, ".text");
    code->files = start_files_of(module);
    code->is_vdso = soname && strcmp(soname, "linux-vdso.so.1") == 0;
    // A library whose function is called from a scenario is the very code under test.
    if (image->is_synthesised)
        return;
    if (module == image->modules)
        code->c_library = code->files.c_library;
    else if (text && is_shared_c_library(module, soname))
        code->c_library = (struct code_range){text->address, text->address + text->size};
    code->c_library_lacks_tables =
        code->c_library.end && !mostly_has_tables(code_index, module, reads, code->c_library);
    if (code->c_library_lacks_tables && module == image->modules)
        find_cold_functions(code, module);
}

/** NULL for a module that truestack made, or that is not ELF. */
static const struct toolchain_code *code_of(struct code_index *code_index,
                                            const struct module *module, uint32_t reads)
{
    if (!module || !is_real(code_index->image, module))
        return NULL;
    // A C library may have been built with one format and without another.
    reads = reads & RIVAL_TABLES ? reads & (RIVAL_TABLES | TRUESTACK_READS_EH_FRAME)
                                 : TRUESTACK_READS_EH_FRAME;
    uint64_t key = (uint64_t)(module - code_index->image->modules) << 32 | reads;
    struct toolchain_code *code = map_get(&code_index->toolchain_code, key);
    if (!code) {
        code = arena_allocate(&code_index->arena, 1, sizeof *code);
        map_put(&code_index->toolchain_code, key, code);
        examine(code, code_index, module, reads);
    }
    return code;
}

void toolchain_prepare(struct code_index *code_index)
{
    for (size_t i = 0; i < code_index->image->module_count; i++)
        code_of(code_index, &code_index->image->modules[i], TRUESTACK_READS_EH_FRAME);
}

/** The linker's way round a processor's erratum: one instruction, moved, and a jump back. */
static bool is_detour(struct code_index *code_index, const struct module *module, uint64_t start)
{
    uint64_t size = module->arch->instruction_size;
    struct file_instruction back = module_instruction_at(module, start + size);
    return back.decoded.transfer == TRANSFER_JUMP &&
           module_instruction_at(module, back.target - size).target == start &&
           has_table(code_index, module, back.target);
}

static bool is_linker_stub(struct code_index *code_index, const struct module *module, uint64_t pc)
{
    if (section_is_plt(module_code_section_at(module, pc)))
        return true;
    const struct arch_linking *linking = module->arch->linking;
    const struct symbol *symbol = module_function_at(module, pc);
    uint64_t offset = module_file_offset(module, pc, 1);
    if (!linking || !linking->is_veneer || offset == UINT64_MAX)
        return false;
    return linking->is_veneer(module->file + offset, module->file_size - offset)
               ? !symbol || strstr(symbol->name, "_veneer") || strstr(symbol->name, "Thunk")
               : (!symbol || strstr(symbol->name, "843419")) &&
                     (is_detour(code_index, module, pc) ||
                      is_detour(code_index, module, pc - module->arch->instruction_size));
}

/** glibc ends clone()'s table at the system call, after which it would be wrong for the child. */
static bool is_where_threads_part(struct code_index *code_index, const struct module *module,
                                  uint64_t pc)
{
    for (uint64_t start = pc; pc - start < PARTING_SIZE; start--)
        if (has_table(code_index, module, start - 1))
            return module_instruction_at(module, start).decoded.is_syscall;
    return false;
}

static bool is_start_up(struct code_index *code_index, const struct toolchain_code *code,
                        const struct module *module, uint64_t pc)
{
    const struct start_files *files = &code->files;
    if (code_range_has(files->init, pc) || code_range_has(files->fini, pc) ||
        code_range_has(files->text, pc))
        return true;
    return code_range_has(code->c_library, pc) && !code->c_library_lacks_tables &&
           ((module != code_index->image->modules &&
             code_range_has(module_code_from(module, module->entry), pc)) ||
            is_where_threads_part(code_index, module, pc));
}

bool toolchain_part_of(struct code_index *code_index, const struct memory_map *map,
                       const struct true_frame *frame, uint32_t reads, enum toolchain_part *part)
{
    uint64_t pc = frame_code_address(frame);
    const struct module *module = memory_module_at(map, pc);
    const struct toolchain_code *code = code_of(code_index, module, reads);
    if (!code)
        return false;
    if (code->is_vdso)
        *part = TOOLCHAIN_VDSO;
    else if (is_start_up(code_index, code, module, pc))
        *part = TOOLCHAIN_START_UP;
    else if (is_linker_stub(code_index, module, pc))
        *part = TOOLCHAIN_STUBS;
    else if (code->c_library_lacks_tables &&
             (code_range_has(code->c_library, pc) ||
              is_cold(code, code_index_function_of(code_index, map, frame).start)))
        *part = TOOLCHAIN_C_LIBRARY;
    else
        return false;
    return true;
}

bool toolchain_shares_entry_table(struct code_index *code_index, const struct memory_map *map,
                                  const struct true_frame *frame)
{
    uint64_t pc = frame_code_address(frame);
    const struct module *module = memory_module_at(map, pc);
    const struct toolchain_code *code = code_of(code_index, module, TRUESTACK_READS_EH_FRAME);
    struct cfi_range range;
    return code && code_range_has(code->files.text, pc) &&
           code_index_table_range(code_index, module, pc, &range) && range.start == module->entry;
}
