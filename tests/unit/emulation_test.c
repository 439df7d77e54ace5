/* What the recorder replays is what a CPU does: qemu-user, or the guest itself, says so. */
#include "emulated/record/record.h"
#include "helpers/guest.h"
#include "helpers/steps.h"
#include "programs/stores.h"

#include <stdlib.h>

enum {
    SPARC_REGISTERS = 32,
    SPARC_BANK = 8,
    SPARC_OUTS = 8,
    SPARC_INS = 24,
    SPARC_SP = 14,
    SPARC_O7 = 15,
    SPARC_WINDOWS = 8,
    WINDOW_LIMIT = 64,
};

/** qemu's log, with one translation block, and so one "Trace" line, for each instruction. */
struct qemu_log {
    const char *program;
    /** Within the entry of the current instruction. */
    const char *at;
    uint64_t pc;
};

static struct qemu_log run_qemu(const char *arch, const char *program, const char *items)
{
    const char *path = scratch_path("qemu.log");
    assert_status(run_shell("ulimit -c 0 && ulimit -d 4000000 && %s -singlestep -d %s -D %s '%s'",
                            qemu_for(arch), items, path, program),
                  0);
    return (struct qemu_log){program, read_whole_file(path, NULL), 0};
}

/** qemu logs a pc again for each turn of a string instruction, and after a window trap. */
static bool next_instruction(struct qemu_log *log)
{
    for (uint64_t previous = log->pc; log->pc == previous;) {
        // An entry reads "Trace 0: HOST [BASE/PC/FLAGS/FLAGS]".
        while (*log->at && *log->at != '[')
            log->at++;
        if (!*log->at)
            return false;
        char *end = NULL;
        (void)strtoull(log->at + 1, &end, 16);
        log->pc = strtoull(end + 1, &end, 16);
        log->at = end;
    }
    return true;
}

struct pc_comparison {
    struct qemu_log log;
    size_t count;
    /** The two load a position-independent program at different addresses. */
    uint64_t distance;
};

static void compare_pc(void *context, const struct snapshot *snapshot)
{
    struct pc_comparison *comparison = context;
    bool has_more = next_instruction(&comparison->log);
    if (comparison->count++ == 0)
        comparison->distance = comparison->log.pc - snapshot->pc;
    if (!has_more || comparison->log.pc - comparison->distance != snapshot->pc)
        fail_test("%s: step %zu is at %#lx, and qemu's at %#lx", comparison->log.program,
                  comparison->count, snapshot->pc, comparison->log.pc - comparison->distance);
}

static void compare_pcs(const char *arch, const char *program)
{
    struct pc_comparison comparison = {.log = run_qemu(arch, program, "exec,nochain")};
    for_each_step(program, compare_pc, &comparison);
    assert_true(comparison.count > 0);
    assert_false(next_instruction(&comparison.log));
}

static bool needs_libc(const char *program)
{
    static const char *const names[] = {"/qsort", "/longjmp", "/swapcontext", "/exception"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strstr(strrchr(program, '/'), names[i]))
            return true;
    return false;
}

static void every_program_without_libc_runs_the_pcs_that_qemu_runs(void **state)
{
    for (const struct arch *const *arch = arches; *arch; arch++)
        for (const char *const *path = corpus_programs(formatted("*-%s-*", (*arch)->name)); *path;
             path++)
            if (!needs_libc(*path))
                compare_pcs((*arch)->name, *path);
}

/** What glibc does before and after depends on the auxiliary vector, and on the environment. */
struct main_comparison {
    struct pc_comparison pcs;
    uint64_t main;
    uint64_t exit;
    bool has_ended;
};

static void compare_pc_under_main(void *context, const struct snapshot *snapshot)
{
    struct main_comparison *comparison = context;
    if (comparison->has_ended || (comparison->pcs.count == 0 && snapshot->pc != comparison->main))
        return;
    if (comparison->pcs.count == 0) {
        while (comparison->pcs.log.pc != comparison->main)
            assert_true(next_instruction(&comparison->pcs.log));
        comparison->pcs.count++;
    } else {
        compare_pc(&comparison->pcs, snapshot);
    }
    comparison->has_ended = snapshot->pc == comparison->exit;
}

static uint64_t address_of(const char *arch, const char *program, const char *name)
{
    return strtoull(run_shell("nm %s | grep ' %s$'", program, name).out, NULL, 16) &
           ~arch_by_name(arch)->mode_mask;
}

static void jumps_and_switches_through_glibc_run_the_pcs_that_qemu_runs(void **state)
{
    for (const struct arch *const *arch = arches; *arch; arch++) {
        const char *pattern = formatted("{longjmp,swapcontext}-%s-gcc-O2", (*arch)->name);
        for (const char *const *path = corpus_programs(pattern); *path; path++) {
            // qemu-user loses the link of a SPARC context, and exits when the context ends.
            const char *end = strstr(*path, "/swapcontext-sparcv9") ? "__start_context" : "exit";
            struct main_comparison comparison = {
                .pcs = {.log = run_qemu((*arch)->name, *path, "exec,nochain")},
                .main = address_of((*arch)->name, *path, "main"),
                .exit = address_of((*arch)->name, *path, end),
            };
            for_each_step(*path, compare_pc_under_main, &comparison);
            assert_true(comparison.has_ended);
        }
    }
}

static void a_repeated_string_instruction_is_one_step(void **state)
{
    const char *source = scratch_write(
        "rep.s", ".globl main\nmain: lea -64(%rsp), %rdi; mov $9, %ecx; rep stosb; rep stosb\n"
                 "xor %eax, %eax; ret\n");
    compare_pcs("x86_64", build_bare("x86_64", source));
}

/** Each store is the first to its page, and each jump depends on flags from before it. */
static void flags_outlive_the_first_touch_of_a_page(void **state)
{
    const char *source =
        scratch_write("flags.s", ".globl main\nmain: lea -0x8000(%rsp), %rdi; mov $1, %ecx\n"
                                 "cmp $0x1000, %ecx; rep stosb; jnc 1f\n"
                                 "sub $0x4000, %rsp; cmp $0x1000, %ecx; pushf; jmp 2f\n"
                                 "2: jnc 1f; add $0x4008, %rsp; xor %eax, %eax; ret\n1: ud2\n");
    compare_pcs("x86_64", build_bare("x86_64", source));
}

/** A CPU without them runs `lzcnt` and `tzcnt` as `bsr` and `bsf`, and traps at the others. */
static void the_extensions_that_cpuid_claims_all_run(void **state)
{
    const char *source = scratch_write(
        "extensions.s", ".globl main\nmain: mov $0xf0, %ecx; xor %edx, %edx\n"
                        "lzcnt %rcx, %rax; cmp $56, %eax; jne 1f\n"
                        "tzcnt %rdx, %rax; cmp $64, %eax; jne 1f\n"
                        "pshufb %xmm0, %xmm1; pmulld %xmm0, %xmm1; crc32 %ecx, %eax\n"
                        "aesenc %xmm0, %xmm1; mulx %rcx, %rax, %rsi; adcx %rcx, %rax; lahf\n"
                        "xor %eax, %eax; ret\n1: ud2\n");
    compare_pcs("x86_64", build_bare("x86_64", source));
}

static void cpuid_claims_the_same_under_every_unicorn(void **state)
{
    const char *source = scratch_write(
        "cpuid.c", "#include <cpuid.h>\nint main(void) { unsigned a, b, c, d;\n"
                   "__cpuid(0, a, b, c, d); if (b != signature_AMD_ebx) return 1;\n"
                   "__cpuid(1, a, b, c, d);\n"
                   "if (c != (bit_SSSE3 | bit_CMPXCHG16B | bit_SSE4_1 | bit_SSE4_2 | bit_AES\n"
                   "| bit_SSE3 | bit_PCLMUL | bit_MOVBE | bit_POPCNT))\n"
                   "    return 2;\n"
                   "__cpuid_count(7, 0, a, b, c, d); if (!(b & bit_ADX)) return 3;\n"
                   "__cpuid_count(7, 1, a, b, c, d); return a || b || c || d; }\n");
    assert_status(run_shell(TRUESTACK " run %s -u cfi", build_bare("x86_64", source)), 0);
}

static void an_annulled_delay_slot_is_no_step(void **state)
{
    const char *source = scratch_write("annul.s", ".globl main\nmain: ba,a 1f; illtrap 0\n"
                                                  "1: brnz,a %g0, 2f; illtrap 0\n"
                                                  "brz,a %g0, 2f; clr %o0; illtrap 0\n"
                                                  "2: bn,a 2b; illtrap 0; retl; nop\n");
    compare_pcs("sparcv9", build_bare("sparcv9", source));
}

struct register_comparison {
    struct qemu_log log;
    /** qemu's stack is elsewhere, so addresses on it differ by this much. */
    uint64_t stack_distance;
    /** For each open window, the registers that the program has written. Others hold anything. */
    uint32_t written[WINDOW_LIMIT];
    size_t depth;
    size_t deepest;
};

/** Follows one instruction's effect on `written`, by the formats of the SPARC v9 manual. */
static void note_writes(struct register_comparison *comparison, uint32_t word)
{
    enum {
        OP_BRANCH,
        OP_CALL,
        OP_ARITHMETIC,
        OP_MEMORY
    };
    enum {
        OP2_SETHI = 4,
        OP3_STORE_BIT = 4,
        OP3_RETURN = 0x39,
        OP3_TRAP = 0x3a
    };
    enum {
        OP3_SAVE = 0x3c,
        OP3_RESTORE = 0x3d
    };
    const uint32_t bank = (1U << SPARC_BANK) - 1;
    uint32_t op = word >> 30;
    uint32_t op3 = word >> 19 & 0x3f;
    uint32_t *written = &comparison->written[comparison->depth];
    if (op == OP_ARITHMETIC && op3 == OP3_SAVE) {
        assert_true(++comparison->depth < WINDOW_LIMIT);
        written[1] = (*written & bank) | (*written >> SPARC_OUTS & bank) << SPARC_INS;
    } else if (op == OP_ARITHMETIC && (op3 == OP3_RESTORE || op3 == OP3_RETURN)) {
        assert_true(comparison->depth-- > 0);
        written[-1] |= (*written & bank) | (*written >> SPARC_INS) << SPARC_OUTS;
    }
    if (comparison->depth > comparison->deepest)
        comparison->deepest = comparison->depth;

    bool writes_rd = (op == OP_BRANCH && op3 >> 3 == OP2_SETHI) ||
                     (op == OP_ARITHMETIC && op3 != OP3_RETURN && op3 != OP3_TRAP) ||
                     (op == OP_MEMORY && !(op3 & OP3_STORE_BIT));
    if (writes_rd || op == OP_CALL)
        comparison->written[comparison->depth] |= 1U << (writes_rd ? word >> 25 & 31 : SPARC_O7);
}

/** The entry lists them four to a line: "%g0-3: VALUE VALUE VALUE VALUE". */
static void read_registers(const struct qemu_log *log, uint64_t values[SPARC_REGISTERS])
{
    const char *at = log->at;
    for (size_t i = 0; i < SPARC_REGISTERS; i++) {
        if (i % 4 == 0)
            at = strchr(strchr(at, '%'), ':') + 1;
        char *end = NULL;
        values[i] = strtoull(at, &end, 16);
        at = end;
    }
}

static void compare_registers(void *context, const struct snapshot *snapshot)
{
    struct register_comparison *comparison = context;
    assert_true(next_instruction(&comparison->log));
    assert_int_equal(snapshot->pc, comparison->log.pc);
    uint64_t theirs[SPARC_REGISTERS];
    read_registers(&comparison->log, theirs);
    if (!comparison->stack_distance)
        comparison->stack_distance = theirs[SPARC_SP] - snapshot_sp(snapshot);

    for (uint32_t i = 0; i < SPARC_REGISTERS; i++) {
        uint64_t ours = snapshot->registers->value[i].low;
        if (comparison->written[comparison->depth] >> i & 1 && theirs[i] != ours &&
            theirs[i] != ours + comparison->stack_distance)
            fail_test("%s: at %#lx, visit %lu, register %u is %#lx, and qemu's %#lx",
                      comparison->log.program, snapshot->pc, snapshot->visit, i, ours, theirs[i]);
    }
    uint8_t code[4];
    assert_true(memory_read(snapshot->map, snapshot->pc, code, sizeof code));
    note_writes(comparison, (uint32_t)load_word(code, sizeof code, true));
}

static void sparc_registers_equal_qemus_in_recursion_deeper_than_the_windows(void **state)
{
    for (const char *const *path = corpus_programs("recursion-sparcv9-*"); *path; path++) {
        struct register_comparison comparison = {
            .log = run_qemu("sparcv9", *path, "exec,cpu,nochain"),
            .written = {1U << SPARC_SP},
        };
        for_each_step(*path, compare_registers, &comparison);
        assert_true(comparison.deepest > 2UL * SPARC_WINDOWS);
    }
}

struct memory_comparison {
    /** The registers of a function's first two arguments. */
    const char *buffer_register;
    const char *digest_register;
    uint64_t checkpoint;
    size_t checkpoints;
    size_t steps;
};

static uint64_t register_named(const struct snapshot *snapshot, const char *name)
{
    return snapshot->registers->value[arch_register_by_name(snapshot->arch, name)].low;
}

static void compare_memory(void *context, const struct snapshot *snapshot)
{
    struct memory_comparison *comparison = context;
    comparison->steps++;
    if (snapshot->pc != comparison->checkpoint)
        return;
    uint8_t buffer[BUFFER_SIZE];
    assert_true(memory_read(snapshot->map, register_named(snapshot, comparison->buffer_register),
                            buffer, sizeof buffer));
    if ((digest_of(buffer) & arch_word_mask(snapshot->arch)) !=
        register_named(snapshot, comparison->digest_register))
        fail_test("%s: after store %zu, the replayed memory is not what the guest read",
                  snapshot->arch->name, comparison->checkpoints);
    comparison->checkpoints++;
}

static void check_stores(const char *arch, const char *first_argument, const char *second_argument)
{
    const char *program = build_bare(arch, "tests/programs/stores.c");
    struct memory_comparison comparison = {
        .buffer_register = first_argument,
        .digest_register = second_argument,
        .checkpoint = address_of(arch, program, "checkpoint"),
    };
    for_each_step(program, compare_memory, &comparison);
    assert_int_equal(comparison.checkpoints, ROUNDS * STORES_IN_A_ROUND);
    assert_true(comparison.steps > 2UL * TRACE_LENGTH);
}

static void replayed_memory_is_what_the_guest_read_after_each_kind_of_store(void **state)
{
    check_stores("x86_64", "rdi", "rsi");
    check_stores("aarch64", "x0", "x1");
    check_stores("sparcv9", "o0", "o1");
    check_stores("riscv64", "a0", "a1");
    check_stores("arm", "r0", "r1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_program_without_libc_runs_the_pcs_that_qemu_runs),
        cmocka_unit_test(jumps_and_switches_through_glibc_run_the_pcs_that_qemu_runs),
        cmocka_unit_test(a_repeated_string_instruction_is_one_step),
        cmocka_unit_test(flags_outlive_the_first_touch_of_a_page),
        cmocka_unit_test(the_extensions_that_cpuid_claims_all_run),
        cmocka_unit_test(cpuid_claims_the_same_under_every_unicorn),
        cmocka_unit_test(an_annulled_delay_slot_is_no_step),
        cmocka_unit_test(sparc_registers_equal_qemus_in_recursion_deeper_than_the_windows),
        cmocka_unit_test(replayed_memory_is_what_the_guest_read_after_each_kind_of_store),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
