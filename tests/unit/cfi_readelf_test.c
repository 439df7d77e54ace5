/* Every row that readelf finds in compiler output, and in all of static glibc, is ours too. */
#include "helpers/test.h"
#include "tables/dwarf/cfi.h"

#include <gelf.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char program[] =
    "__attribute__((noinline)) int use(volatile int *p) { return *p; }\n"
    "int sized(int n) { int a[n]; a[0] = n; return use(a) + n; }\n"
    "int big(int n) { int a[5000]; if (n < 0) return 0; a[0] = n; return use(a) + n; }\n"
    "int aligned(int n) { _Alignas(64) int a = n; int b[n]; return use(&a) + use(b); }\n"
    "int main(int n, char **v) { return sized(n) + big(n) * aligned(n); }\n";

/** The columns of the FDE that readelf is printing. */
struct listing {
    const char *arch;
    struct cfi_table *table;
    struct cfi_range function;
    const char *columns[CFI_COLUMN_LIMIT];
    size_t column_count;
    size_t rows_checked;
};

static struct cfi_section section_of(Elf *elf, const char *name)
{
    size_t names;
    assert_int_equal(elf_getshdrstrndx(elf, &names), 0);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        gelf_getshdr(section, &header);
        if (strcmp(elf_strptr(elf, names, header.sh_name), name) == 0)
            return (struct cfi_section){elf_rawdata(section, NULL)->d_buf, header.sh_size,
                                        header.sh_addr};
    }
    return (struct cfi_section){0};
}

/** Reads a register's name as readelf spells it. */
static uint32_t number_of(const char *arch, const char *name)
{
    static const char *const x86_64[] = {"rax", "rdx", "rcx", "rbx", "rsi", "rdi", "rbp", "rsp"};
    for (uint32_t i = 0; i < COUNT_OF(x86_64); i++) {
        if (strncmp(name, x86_64[i], 3) == 0)
            return i;
    }
    if (strncmp(name, "sp", 2) == 0)
        return unwind_abi_find(arch)->sp_register;
    return (uint32_t)strtoul(name + 1, NULL, 10) + (name[0] == 'v' ? 64 : 0);
}

static bool same_rule(struct cfi_rule rule, const char *cell)
{
    switch (rule.kind) {
    case CFI_RULE_SAME_VALUE:
        return strcmp(cell, "s") == 0;
    case CFI_RULE_OFFSET:
        return cell[0] == 'c' && strtoll(cell + 1, NULL, 10) == rule.offset;
    case CFI_RULE_VAL_OFFSET:
        return cell[0] == 'v' && strtoll(cell + 1, NULL, 10) == rule.offset;
    case CFI_RULE_REGISTER:
        return cell[0] == 'r' && strtoul(cell + 1, NULL, 10) == rule.base;
    case CFI_RULE_EXPRESSION:
        return strcmp(cell, "exp") == 0;
    case CFI_RULE_VAL_EXPRESSION:
        return strcmp(cell, "vexp") == 0;
    default:
        return strcmp(cell, "u") == 0;
    }
}

static bool same_cfa(const char *arch, struct cfi_rule rule, const char *cell)
{
    if (rule.kind == CFI_RULE_VAL_EXPRESSION)
        return strcmp(cell, "exp") == 0;
    const char *offset = strpbrk(cell, "+-");
    return offset && number_of(arch, cell) == rule.base && strtoll(offset, NULL, 10) == rule.offset;
}

/** Passes over the name in "r9 (r9)". */
static char *next_cell(char **line)
{
    char *cell = strtok_r(NULL, " ", line);
    return cell && cell[0] == '(' ? strtok_r(NULL, " ", line) : cell;
}

static void check_row(struct listing *listing, uint64_t pc, char **line)
{
    if (pc < listing->function.start || pc >= listing->function.end)
        return;
    const struct cfi_row *row;
    assert_int_equal(cfi_table_row(listing->table, pc, &row), CFI_FOUND);
    assert_memory_equal(&row->function, &listing->function, sizeof(row->function));
    if (!same_cfa(listing->arch, row->cfa, next_cell(line)))
        fail_test("the CFA differs at %" PRIx64, pc);

    size_t rule_count = 0;
    for (size_t i = 0; i < listing->column_count; i++) {
        const char *name = listing->columns[i];
        struct cfi_rule rule = cfi_row_rule(
            row, strcmp(name, "ra") == 0 ? row->return_column : number_of(listing->arch, name));
        if (!same_rule(rule, next_cell(line)))
            fail_test("the rule for %s differs at %" PRIx64, name, pc);
        rule_count += rule.kind != CFI_RULE_NONE;
    }
    assert_int_equal(row->rule_count, rule_count);
    listing->rows_checked++;
}

static void check_line(struct listing *listing, char *line)
{
    char *range = strstr(line, " pc=");
    if (range) {
        listing->function.start = strtoull(range + strlen(" pc="), &range, 16);
        listing->function.end = strtoull(range + strlen(".."), NULL, 16);
        return;
    }
    if (strstr(line, " CIE"))
        listing->function = (struct cfi_range){0};

    const char *first = strtok_r(line, " ", &line);
    if (first && strcmp(first, "LOC") == 0) {
        next_cell(&line);
        listing->column_count = 0;
        for (const char *name; (name = next_cell(&line));)
            listing->columns[listing->column_count++] = name;
    } else if (first && strlen(first) == 16) {
        check_row(listing, strtoull(first, NULL, 16), &line);
    }
}

static void compare(const char *arch, const char *compiler, size_t least_rows)
{
    const char *path = scratch_path("program");
    struct outcome dump =
        run_shell("%s -O2 %s -o %s && readelf -W --debug-dump=frames-interp,no-follow-links %s",
                  compiler, scratch_write("program.c", program), path, path);
    assert_status(dump, 0);

    size_t size;
    const char *contents = read_whole_file(path, &size);
    char *file = memcpy(allocate(size, 1), contents, size);
    elf_version(EV_CURRENT);
    Elf *elf = elf_memory(file, size);
    struct cfi_sections sections = {.eh_frame = section_of(elf, ".eh_frame"),
                                    .debug_frame = section_of(elf, ".debug_frame")};
    struct listing listing = {.arch = arch,
                              .table = cfi_table_create(unwind_abi_find(arch), &sections)};
    char *lines = strdup(dump.out);
    for (char *rest = lines; rest;)
        check_line(&listing, strsep(&rest, "\n"));
    assert_in_range(listing.rows_checked, least_rows, SIZE_MAX);

    free(lines);
    cfi_table_destroy(listing.table);
    elf_end(elf);
    free(file);
}

#define BARE " -static -nostdlib -e main -fno-stack-protector"
#define DEBUG_FRAME BARE " -g -fno-asynchronous-unwind-tables -fno-unwind-tables"

static void rows_of_static_glibc_match(void **state)
{
    compare("x86_64", "gcc -static", 3000);
    compare("aarch64", "aarch64-linux-gnu-gcc -static -mbranch-protection=pac-ret+b-key", 3000);
}

static void rows_of_big_endian_code_match(void **state)
{
    compare("sparcv9", "sparc64-linux-gnu-gcc -fasynchronous-unwind-tables" BARE, 6);
    compare("sparcv9", "sparc64-linux-gnu-gcc" DEBUG_FRAME, 6);
}

static void rows_of_debug_frame_match(void **state)
{
    compare("x86_64", "gcc" DEBUG_FRAME, 10);
    compare("x86_64", "gcc -gdwarf64 -fno-dwarf2-cfi-asm" DEBUG_FRAME, 10);
    compare("x86_64", "clang" DEBUG_FRAME, 10);
    compare("aarch64", "aarch64-linux-gnu-gcc" DEBUG_FRAME, 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_of_static_glibc_match),
        cmocka_unit_test(rows_of_big_endian_code_match),
        cmocka_unit_test(rows_of_debug_frame_match),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
