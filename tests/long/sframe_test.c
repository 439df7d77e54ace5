/* SFrame against four releases of binutils: their readelf, assembler, linker and libsframe. */
#include "helpers/report.h"
#include "support/text.h"
#include "tables/sframe/table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEBIANS "2.40"
#define NEWEST_LIBSFRAME BUILD_DIR "/newest/libsframe/unwinders/libsframe.so"

static const char *const releases[] = {DEBIANS, "2.44", "2.45.1", "2.46.1"};

static const char *prefix_of(const char *release)
{
    if (strcmp(release, DEBIANS) == 0)
        return "";
    const char *prefix = formatted(BUILD_DIR "/newest/binutils-%s", release);
    if (access(prefix, F_OK) != 0)
        fail_test("there is no %s: run ci/test --long", prefix);
    return prefix;
}

static void add_rule(struct text *text, const struct sframe_abi *abi, struct sframe_rule rule)
{
    if (rule.base == SFRAME_CFA) {
        text_add(text, " c%+d", rule.offset);
        return;
    }
    const char *base = rule.base == abi->sp_register   ? "sp"
                       : rule.base == abi->fp_register ? "fp"
                                                       : formatted("r%u", rule.base);
    text_add(text, rule.is_stored ? " (%s%+d)" : " %s%+d", base, rule.offset);
}

/** In readelf's notation, but with "u" for each of its ways to say that there is no word. */
static const char *row_text(const struct sframe_abi *abi, const struct sframe_row *row)
{
    if (row->is_outermost)
        return " RA undefined";
    struct text text = {0};
    add_rule(&text, abi, row->cfa);
    if (row->fp.base == abi->fp_register && !row->fp.is_stored)
        text_add(&text, " u");
    else
        add_rule(&text, abi, row->fp);
    if (row->return_address.base == abi->return_column ||
        (row->return_address.base == SFRAME_CFA &&
         row->return_address.offset == abi->fixed_return_offset))
        text_add(&text, " u");
    else
        add_rule(&text, abi, row->return_address);
    const char *result = formatted("%s%s", text_string(&text), row->is_signed ? "[s]" : "");
    text_deinit(&text);
    return result;
}

static struct cfi_section sframe_section_of(const char *path)
{
    const char *copy = scratch_path("section");
    struct cfi_section section = {0};
    struct outcome outcome = run_shell("llvm-objcopy --dump-section .sframe=%s %s /dev/null && "
                                       "objdump -h %s | awk '$2 == \".sframe\" { print $4 }'",
                                       copy, path, path);
    assert_status(outcome, 0);
    section.address = strtoull(outcome.out, NULL, 16);
    section.bytes = (const uint8_t *)read_whole_file(copy, &section.size);
    return section;
}

/** Each row must be ours at its first byte. Returns all that readelf printed. */
static const char *assert_readelf_agrees(const char *release, const char *path, const char *arch)
{
    const char *prefix = prefix_of(release);
    const char *usual_return = strcmp(arch, "x86_64") == 0 ? "c-8" : "r30\\+0";
    struct outcome dump =
        run_shell("%s%sreadelf --sframe %s | sed -E 's/ +/ /g; s/ $//; s/\\+-/-/; "
                  "s/ ([fU]|%s)(\\[s\\])?$/ u\\2/; s/^( 0[^ ]+ [^ ]+) fp\\+0 /\\1 u /'",
                  prefix, *prefix ? "/bin/x86_64-conda-linux-gnu-" : "", path, usual_return);
    assert_string_equal(dump.err, "");
    const struct sframe_abi *abi = sframe_abi_find(arch);
    struct sframe_table *table = sframe_table_create(abi, sframe_section_of(path));
    struct cfi_range function = {0};
    bool repeats = false;
    unsigned long rows = 0;
    for (char *rest = (char *)formatted("%s", dump.out), *line; (line = strsep(&rest, "\n"));) {
        if (starts_with(line, " func idx")) {
            function.start = strtoull(strstr(line, "pc = ") + strlen("pc = "), NULL, 16);
            function.end =
                function.start + strtoull(strstr(line, "size = ") + strlen("size = "), NULL, 10);
        } else if (starts_with(line, " STARTPC")) {
            repeats = starts_with(line, " STARTPC[m]");
        } else if (starts_with(line, " 0000") && function.start == function.end) {
            rows++;
        } else if (starts_with(line, " 0000")) {
            char *rules = NULL;
            uint64_t pc = strtoull(line, &rules, 16) + (repeats ? function.start : 0);
            struct sframe_row row;
            assert_int_equal(sframe_table_row(table, pc, &row), CFI_FOUND);
            assert_int_equal(row.function.start, function.start);
            assert_int_equal(row.function.end, function.end);
            assert_string_equal(row_text(abi, &row), rules);
            rows++;
        }
    }
    sframe_table_destroy(table);
    assert_true(rows > 0);
    assert_contains(dump.out, formatted("Num FREs: %lu\n", rows));
    return dump.out;
}

/** The walker is exact on the program, so its reader has the rows that were meant. */
static const char *assert_export_agrees(const char *release, const char *arch, const char *scenario,
                                        const char *stop)
{
    const char *folder = scratch_path("exported");
    assert_status(run_shell(TRUESTACK " run %s -u sframe && rm -rf %s && " TRUESTACK
                                      " export %s --stop %s --out %s",
                            scenario, folder, scenario, stop, folder),
                  0);
    return assert_readelf_agrees(release, formatted("%s/program", folder), arch);
}

static const char *assert_written_as_meant(const char *release, const char *arch, const char *words)
{
    bool signs = strcmp(arch, "aarch64") == 0;
    const char *scenario = scratch_write(
        "written.yaml",
        formatted("arch: %s\nmodules: {program: {unwind_info: [%s]}}\nfunctions:\n"
                  "  main:    {saves: 2, calls: [large, long, aligned, probing, one, two]}\n"
                  "  large:   {frame: sp, size: 3000, saves: fp, epilogues: 2}\n"
                  "  long:    {frame: alloca, unused_code: 70000, cold: true}\n"
                  "  aligned: {frame: realign, size: 128, saves: 2}\n"
                  "  probing: {frame: sp, size: 40000}\n"
                  "  one:     {%s}\n  two:     {%s}\n",
                  arch, words, signs ? "sign: a" : "plt: true", signs ? "sign: b" : "plt: true"));
    return assert_export_agrees(release, arch, scenario, "main");
}

static void readelf_decodes_our_tables_as_they_were_meant(void **state)
{
    static const struct {
        const char *release;
        const char *words;
        const char *header;
    } forms[] = {
        {DEBIANS, "sframe_v1", "VERSION_1\n Flags: SFRAME_F_FDE_SORTED\n"},
        {"2.44", "sframe_v2_early", "VERSION_2\n Flags: SFRAME_F_FDE_SORTED\n"},
        {"2.45.1", "sframe_v2", "VERSION_2\n Flags: SFRAME_F_FDE_SORTED,\n SFRAME_F_FDE_FUNC"},
        {"2.46.1", "sframe_v3", "VERSION_3\n Flags: SFRAME_F_FDE_SORTED,\n SFRAME_F_FDE_FUNC"},
    };
    static const char *const encodings[] = {
        "fre_addr2, fre_data4, auxiliary_header", "fre_addr4, fre_data2, unsorted_fdes",
        "flexible_fde, empty_root, section_relative",
        "reversed_fres, empty_functions, explicit_rules, rowless_fdes", "late_fres"};
    static const char *const arches[] = {"x86_64", "aarch64"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        for (size_t j = 0; j < COUNT_OF(arches); j++) {
            assert_contains(assert_written_as_meant(forms[i].release, arches[j], forms[i].words),
                            forms[i].header);
            for (size_t k = 0; k < COUNT_OF(encodings); k++)
                assert_written_as_meant(forms[i].release, arches[j],
                                        formatted("%s, %s", forms[i].words, encodings[k]));
        }
    }
    assert_contains(
        assert_export_agrees("2.46.1", "x86_64", "scenarios/sframe/signal.yaml", "handler"),
        "attr = \"SF\"");
    assert_contains(assert_written_as_meant("2.46.1", "aarch64", "sframe_v3"), "pauth = B key");
    assert_contains(assert_written_as_meant("2.46.1", "x86_64", "empty_functions"),
                    "size = 0 bytes");
    assert_contains(assert_written_as_meant("2.46.1", "x86_64", "explicit_rules"),
                    " sp+8 u (sp+0)\n");
    assert_export_agrees("2.46.1", "x86_64", "scenarios/sframe/by-hand.yaml", "main");
    assert_export_agrees("2.46.1", "x86_64", "scenarios/sframe/bare-code.yaml --arch x86_64",
                         "handler");
    const char *repeated = scratch_write(
        "repeated.yaml", "arch: x86_64\nfunctions:\n"
                         "  main: {frame: leaf, unused_code: 300, unwind_info: repeated_fres}\n");
    const char *count =
        strstr(assert_export_agrees("2.46.1", "x86_64", repeated, "main"), "Num FREs: ");
    assert_true(strtoul(count + strlen("Num FREs: "), NULL, 10) > 300);
}

static const char *programs_of(const char *release)
{
    const char *folder = scratch_path(release);
    if (access(folder, F_OK) != 0)
        assert_status(run_shell("corpus/sframe/build.sh %s %s", folder, prefix_of(release)), 0);
    return folder;
}

static void readelf_decodes_the_toolchains_tables_as_we_do(void **state)
{
    for (size_t i = 0; i < COUNT_OF(releases); i++) {
        const char *folder = programs_of(releases[i]);
        assert_readelf_agrees(releases[i], formatted("%s/realign-x86_64", folder), "x86_64");
        assert_readelf_agrees(releases[i], formatted("%s/imports-x86_64", folder), "x86_64");
    }
    assert_readelf_agrees("2.45.1", formatted("%s/dispatch_signed-aarch64", programs_of("2.45.1")),
                          "aarch64");
}

/** The lines of corpus/sframe/findings.txt that name the release. */
static const char *explained_for(const char *release)
{
    return run_shell("awk '!/^#/ { for (i = 4; i <= NF; i++) if ($i == \"%s\") print $1, $2, $3 }' "
                     "corpus/sframe/findings.txt | LC_ALL=C sort",
                     release)
        .out;
}

static const char *found_in(struct run run)
{
    struct text lines = {0};
    json_t *cases = json_object_get(run.json, "cases");
    for (size_t i = 0; i < json_array_size(cases); i++) {
        json_t *each = json_array_get(cases, i);
        assert_true(verdict_count(each, "exact") > 0 || find_finding(each, "_start", NULL));
        json_t *findings = json_object_get(each, "findings");
        for (size_t j = 0; j < json_array_size(findings); j++) {
            json_t *finding = json_array_get(findings, j);
            const char *traits = json_string_value(json_object_get(finding, "traits"));
            text_add(&lines, "%s %s %s\n", strrchr(string_at(each, "scenario"), '/') + 1,
                     traits && strstr(traits, "linker_stub")     ? "(PLT)"
                     : traits && strstr(traits, "start_up_code") ? "(start-up)"
                                                                 : string_at(finding, "function"),
                     string_at(finding, "blame"));
        }
    }
    const char *path = scratch_write("found", text_string(&lines));
    text_deinit(&lines);
    return run_shell("LC_ALL=C sort -u %s", path).out;
}

static void every_difference_from_the_execution_has_been_explained(void **state)
{
    for (size_t i = 0; i < COUNT_OF(releases); i++)
        assert_string_equal(
            found_in(run_truestack("run %s/* -u sframe --stop first", programs_of(releases[i]))),
            explained_for(releases[i]));
}

static void libsframe_has_its_faults_and_no_others(void **state)
{
    static const char *const adapters[] = {"libsframe", NEWEST_LIBSFRAME};
    for (size_t i = 0; i < COUNT_OF(adapters); i++) {
        struct run run = run_truestack("run scenarios -u %s", adapters[i]);
        assert_status(run.outcome, 0);
        assert_non_null(
            finding_of(case_of(run, "libsframe-corrupt-entry.yaml", NULL, NULL), "main", "died"));
        assert_non_null(
            finding_of(case_of(run, "libsframe-fde-offset.yaml", NULL, NULL), "f", NULL));
        assert_string_equal(
            string_at(case_of(run, "libsframe-empty-function.yaml", NULL, NULL), "status"),
            "xfail");
        assert_string_equal(string_at(case_of(run, "code/plt.yaml", NULL, NULL), "status"),
                            i == 0 ? "xfail" : "pass");
    }
    static const char run[] = TRUESTACK " run %s/alloca-x86_64 -u " NEWEST_LIBSFRAME;
    assert_contains(run_shell(run, programs_of("2.44")).out, "blame: the unwinder");
    assert_status(run_shell(run, programs_of("2.45.1")), 0);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(readelf_decodes_our_tables_as_they_were_meant),
        cmocka_unit_test(readelf_decodes_the_toolchains_tables_as_we_do),
        cmocka_unit_test(every_difference_from_the_execution_has_been_explained),
        cmocka_unit_test(libsframe_has_its_faults_and_no_others),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
