/* The slot map says what each word of the stack holds, and reports name reads by it. */
#include "helpers/trials.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

#define FUNCTIONS                                                                                  \
    "functions: {main: {saves: 1, calls: work}, work: {frame: sp, size: 8, saves: 1, calls: "      \
    "leaf},\n"                                                                                     \
    "            leaf: {frame: leaf}, handler: {saves: 1}}\n"

struct word {
    /** From the sp of the interrupted function, `work`. */
    long offset;
    const char *meaning;
};

static void assert_words(const char *arch, const struct word *words)
{
    enum {
        LABEL_COLUMN = 40
    };
    const char *path =
        scratch_write("slots.yaml", FUNCTIONS "signal: {at: work.body, handler: handler}\n");
    struct outcome shown =
        run_shell(TRUESTACK " show %s --arch %s --stop handler.body --format slots", path, arch);
    assert_status(shown, 0);
    const char *label = strstr(shown.out, "sp for #2");
    assert_non_null(label);
    const char *line = (const char *)memrchr(shown.out, ':', (size_t)(label - shown.out));
    line = (const char *)memrchr(shown.out, '\n', (size_t)(line - shown.out));
    uint64_t sp = strtoul(line, NULL, 16);
    for (; words->meaning; words++) {
        line = strstr(shown.out, formatted(" 0x%016lx:", sp + (uint64_t)words->offset));
        assert_non_null(line);
        line += LABEL_COLUMN;
        assert_string_equal(formatted("%.*s", (int)strcspn(line, "\n"), line), words->meaning);
    }
}

/*
 * main and handler: push rbp; push rbx; sub rsp, 8. work: push rbx; sub rsp, 16.
 * work's sp is a multiple of 64 here. Below it come the red zone, 512 bytes of FP state and the
 * signal frame of 440, which begins 8 past a multiple of 16.
 */
static void x86_64_slots_match_the_disassembly(void **state)
{
    enum {
        BASE = -128 - 512 - 448 - 8
    };
    assert_words("x86_64", (const struct word[]){
                               {56, "#3 main: return address"},
                               {48, "#3 main: saved rbp"},
                               {40, "#3 main: saved rbx"},
                               {32, "#3 main: local"},
                               {24, "#2 work: return address"},
                               {16, "#2 work: saved rbx"},
                               {8, "#2 work: local"},
                               {0, "#2 work: local"},
                               {-128, "#2 work: red zone"},
                               {-136, "#1 sigreturn: signal context"},
                               {BASE + 176, "#1 sigreturn: signal context pc"},
                               {BASE + 168, "#1 sigreturn: signal context rsp"},
                               {BASE + 48, "#1 sigreturn: signal context r8"},
                               {BASE, "#0 handler: return address"},
                               {BASE - 8, "#0 handler: saved rbp"},
                               {BASE - 16, "#0 handler: saved rbx"},
                               {BASE - 24, "#0 handler: local"},
                               {0},
                           });
}

/* main and handler: stp x29, x30, [sp, #-32]!; str x19, [sp, #16]. work: stp x30, x19, [sp, #-32]!
 */
static void aarch64_slots_match_the_disassembly(void **state)
{
    enum {
        BASE = -16 - 4688
    };
    assert_words("aarch64", (const struct word[]){
                                {56, "#3 main: local"},
                                {48, "#3 main: saved x19"},
                                {40, "#3 main: return address"},
                                {32, "#3 main: saved x29"},
                                {16, "#2 work: local"},
                                {8, "#2 work: saved x19"},
                                {0, "#2 work: return address"},
                                {-8, "#1 sigreturn: signal context"},
                                {BASE + 568, "#1 sigreturn: signal context pc"},
                                {BASE + 560, "#1 sigreturn: signal context sp"},
                                {BASE + 312, "#1 sigreturn: signal context x0"},
                                {BASE - 16, "#0 handler: saved x19"},
                                {BASE - 24, "#0 handler: return address"},
                                {BASE - 32, "#0 handler: saved x29"},
                                {0},
                            });
}

/* main and handler: save %sp, -176, %sp. work: save %sp, -192, %sp. */
static void sparc_slots_match_the_disassembly(void **state)
{
    enum {
        BASE = -528
    };
    assert_words("sparcv9",
                 (const struct word[]){
                     {192 + 176, "#4 _start: window save area l0"},
                     {192 + 120, "#3 main: window save area i7 (return address)"},
                     {192, "#3 main: window save area l0"},
                     {184, "#2 work: local"},
                     {112, "#2 work: window save area i6"},
                     {0, "#2 work: window save area l0"},
                     {BASE + 456, "#1 sigreturn: signal context pc"},
                     {BASE + 432, "#1 sigreturn: signal context o6"},
                     {BASE + 120, "#1 sigreturn: signal context i7"},
                     {BASE - 176 + 120, "#0 handler: window save area i7 (return address)"},
                     {BASE - 176, "#0 handler: window save area l0"},
                     {0},
                 });
}

static void slots_are_true_and_never_overlap_in_any_scenario(void **state)
{
    glob_t found;
    size_t count = 0;
    assert_int_equal(glob(SOURCE_DIR "/scenarios/*/*.yaml", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++)
        count += try_slots(found.gl_pathv[i]);
    assert_true(count > found.gl_pathc);
    globfree(&found);
}

static void slots_are_true_in_random_programs(void **state)
{
    for (uint64_t seed = 1; seed <= 8; seed++)
        assert_true(try_slots(scratch_write("random.yaml", random_scenario(seed))) > 0);
    for (int is_live = 0; is_live <= 1; is_live++)
        assert_true(
            try_slots(scratch_write(
                "random.yaml", formatted("functions: {main: {calls: leaf}, leaf: {frame: leaf, "
                                         "size: 64}, handler: {frame: leaf, size: 8}}\n"
                                         "signal: {at: every, handler: handler}\nwindows: %s\n",
                                         is_live ? "live" : "flushed"))) > 0);
}

static void saving_into_the_callers_slot_is_an_overlap(void **state)
{
    const char *path = scratch_write("overlap.yaml", "arch: x86_64\n"
                                                     "functions:\n"
                                                     "  main: {saves: [rbx], calls: rude}\n"
                                                     "  rude:\n"
                                                     "    asm: |\n"
                                                     "      mov %r12, 16(%rsp)\n"
                                                     "      done: ret\n");
    const char *show = formatted(TRUESTACK " show %s --format slots --stop", path);
    assert_status(run_shell("%s rude+0", show), 0);
    struct outcome outcome = run_shell("%s rude.done", show);
    assert_status(outcome, 2);
    assert_contains(outcome.err, "overlapping storage: frames #0 and #1");
    assert_contains(outcome.out, "#1 main: saved rbx");
    assert_contains(outcome.out, "#0 rude: saved r12");
}

static const char *report_of_peek(long offset)
{
    return run_shell(TRUESTACK " show %s --arch x86_64 --stop leaf+0 %s",
                     scratch_write("peek.yaml", FUNCTIONS), probe(formatted("peeks=%ld", offset)))
        .out;
}

static void reads_are_named_and_stray_ones_are_marked(void **state)
{
    assert_contains(report_of_peek(24), "    8 bytes at S+0x18 (work's saved rbx)");
    assert_contains(report_of_peek(8), "(work's locals)");
    assert_contains(report_of_peek(-128), "    8 bytes at S-0x80 (the red zone)");
    assert_contains(report_of_peek(-136), "!   8 bytes at S-0x88 (below the stack pointer)");
    assert_contains(report_of_peek(1L << 40), "outside any stack or module)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(x86_64_slots_match_the_disassembly),
        cmocka_unit_test(aarch64_slots_match_the_disassembly),
        cmocka_unit_test(sparc_slots_match_the_disassembly),
        cmocka_unit_test(slots_are_true_and_never_overlap_in_any_scenario),
        cmocka_unit_test(slots_are_true_in_random_programs),
        cmocka_unit_test(saving_into_the_callers_slot_is_an_overlap),
        cmocka_unit_test(reads_are_named_and_stray_ones_are_marked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
