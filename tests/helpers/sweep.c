#include "helpers/sweep.h"

#include "emulated/arch/linux_abi.h"
#include "emulated/arch/signal_frame.h"
#include "emulated/linux/signals.h"
#include "emulated/linux/syscalls.h"
#include "helpers/guest.h"
#include "support/endian.h"
#include "support/random.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    TRIALS_FOR_EFFORT = 6,
    WORD_COUNT = sizeof(struct sweep_state) / sizeof(uint64_t),
};

bool is_listed(const char *word, const char *list)
{
    size_t length = strlen(word);
    for (const char *at = list; length && (at = strstr(at, word)); at++)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

void sweep_add(struct sweep *sweep, struct sweep_case candidate)
{
    struct instruction instruction = {0};
    arch_by_name(sweep->arch)->decoder->decode(candidate.code, candidate.size, &instruction);
    if (instruction.transfer || instruction.is_syscall || instruction.refusal ||
        instruction.opens_window || instruction.closes_window)
        return;
    const char *name = candidate.text;
    if (strncmp(name, "lock ", strlen("lock ")) == 0 || strncmp(name, "rep", strlen("rep")) == 0)
        name += strchr(name, ' ') ? strcspn(name, " ") + 1 : 0;
    snprintf(candidate.mnemonic, sizeof candidate.mnemonic, "%.*s", (int)strcspn(name, " \t"),
             name);
    *VECTOR_ADD(&sweep->cases) = candidate;
}

static uint64_t edge_integer(uint64_t *random, unsigned bits)
{
    uint64_t choice = next_random(random);
    uint64_t noise = next_random(random);
    uint64_t sign = UINT64_C(1) << (bits - 1);
    const uint64_t values[] = {
        0,
        1,
        UINT64_MAX,
        sign,
        sign - 1,
        UINT64_C(1) << noise % bits,
        noise % 70,
        noise % 18,
        -(noise % 18),
        noise,
        noise >> noise % 64,
        noise & 0x7f7f,
    };
    return values[choice % COUNT_OF(values)] & (2 * sign - 1);
}

static uint64_t edge_float(uint64_t *random, unsigned bits)
{
    unsigned fraction_bits = bits == 64 ? 52 : bits == 32 ? 23 : 10;
    uint64_t top = (UINT64_C(1) << (bits - 1 - fraction_bits)) - 1;
    uint64_t mask = (UINT64_C(1) << fraction_bits) - 1;
    uint64_t noise = next_random(random);
    const uint64_t exponents[] = {0,
                                  1,
                                  top,
                                  top - 1,
                                  top / 2 - 1,
                                  top / 2,
                                  top / 2 + 1,
                                  top / 2 + noise % 12,
                                  top / 2 + noise % 5,
                                  top / 2 + 31,
                                  top / 2 + 63,
                                  noise};
    const uint64_t fractions[] = {
        0, 0, mask, (mask + 1) / 2, noise >> 8, noise >> 8 & ~(mask >> 4)};
    return (noise >> 63) << (bits - 1) |
           (exponents[next_random(random) % COUNT_OF(exponents)] & top) << fraction_bits |
           (fractions[next_random(random) % COUNT_OF(fractions)] & mask);
}

/** Few letters, so that strings match. */
static uint64_t edge_letter(uint64_t *random, unsigned bits)
{
    return next_random(random) % 12 == 0
               ? 0
               : (UINT64_C(1) << (bits - 1)) - 1 + next_random(random) % 3;
}

/** The words of one input are all of one kind, but for its scalar registers. */
static void make_input(struct sweep_state *input, size_t index, uint64_t *random)
{
    static const struct {
        uint64_t (*lane)(uint64_t *random, unsigned bits);
        unsigned bits;
    } kinds[] = {{edge_integer, 64}, {edge_float, 32},  {edge_integer, 16},
                 {edge_float, 64},   {edge_letter, 8},  {edge_integer, 32},
                 {edge_float, 16},   {edge_integer, 8}, {edge_letter, 16}};
    size_t kind = index % COUNT_OF(kinds);
    uint64_t words[WORD_COUNT] = {0};
    for (size_t i = 0; i < WORD_COUNT; i++)
        for (unsigned shift = 0; shift < 64; shift += kinds[kind].bits)
            words[i] |= kinds[kind].lane(random, kinds[kind].bits) << shift;
    memcpy(input, words, sizeof words);
    for (size_t i = 0; i < COUNT_OF(input->scalars); i++)
        input->scalars[i] = next_random(random) % 3 == 0
                                ? input->memory[COUNT_OF(input->memory) / 2]
                            : index % 2 ? edge_integer(random, 64)
                                        : edge_integer(random, 32) | edge_integer(random, 32) << 32;
    input->signal = input->signal_code = 0;
    input->flags = next_random(random);
    input->fp_control = next_random(random);
}

/** Between the host's byte order and the guest's. */
static void swap_words(const struct arch *arch, struct sweep_state *state)
{
    for (uint8_t *word = (uint8_t *)state; arch->big_endian && word < (uint8_t *)(state + 1);
         word += 8)
        store_word(word, 8, false, load_word(word, 8, true));
}

static const char *build_guest(const struct sweep *sweep, const struct sweep_target *target,
                               const struct sweep_state *inputs)
{
    const char *path = scratch_path("cases.s");
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fprintf(file,
            ".section .note.GNU-stack, \"\"\n.globl inputs, cases, case_count, trial_count\n"
            ".data\n.balign 16\ninputs: .incbin \"%s\"\ncase_count: .8byte %zu\n"
            "trial_count: .8byte %u\npointer = %d\n.text\n.balign %d\ncases:\n",
            scratch_write_bytes("inputs", inputs, SWEEP_INPUT_COUNT * sizeof *inputs),
            sweep->cases.count, sweep->effort * TRIALS_FOR_EFFORT, SWEEP_POINTER, SWEEP_CASE_SIZE);
    for (size_t i = 0; i < sweep->cases.count; i++) {
        const struct sweep_case *item = &sweep->cases.items[i];
        fprintf(file, "%s\n", item->setup);
        for (size_t at = 0; at < item->size; at++) {
            if (at && at == item->displacement_offset) {
                fprintf(file, ".long pointer - . - %zu;", item->size - at);
                at += 3;
            } else {
                fprintf(file, ".byte %d;", item->code[at]);
            }
        }
        fprintf(file, "\n%s\n.org cases + %zu\n", target->jump, (i + 1) * SWEEP_CASE_SIZE);
    }
    assert_int_equal(fclose(file), 0);
    return build_bare(sweep->arch,
                      formatted("-no-pie %s tests/programs/sweep.c tests/programs/sweep_trial.S %s",
                                strcmp(sweep->arch, "riscv64") == 0 ? "-mno-relax" : "", path));
}

/** Runs to the guest's next write, and takes what it writes. */
static void run_trial(struct process *process, const struct sweep_case *item,
                      struct sweep_state *state)
{
    struct engine *engine = &process->engine;
    const struct arch_linux *abi = engine->arch->linux_abi;
    struct error error = {0};
    for (bool has_written = false; !has_written;) {
        enum pause pause = engine_run(engine);
        engine_read_registers(engine);
        has_written = pause == PAUSE_SYSCALL &&
                      engine_register(engine, abi->syscall_arguments[2]) == sizeof *state;
        if (has_written)
            assert_true(memory_read(engine->guest->map,
                                    engine_register(engine, abi->syscall_arguments[1]), state,
                                    sizeof *state));
        if (pause == PAUSE_SYSCALL ? !syscall_perform(process, &error)
                                   : !signal_takes_fault(process) ||
                                         !signal_raise(process, signal_for_fault(engine),
                                                       engine->thread->site->pc, 0, &error))
            fail_test("the guest stopped at %s: %s", item->text, error.message);
    }
}

static void print_difference(const struct sweep_case *item, const struct sweep_state *states[3])
{
    fprintf(stderr, "%s (", item->text);
    for (size_t i = 0; i < item->size; i++)
        fprintf(stderr, "%02x", item->code[i]);
    fputs("):", stderr);
    uint64_t words[3][WORD_COUNT];
    for (size_t i = 0; i < 3; i++)
        memcpy(words[i], states[i], sizeof words[i]);
    for (size_t i = 0, shown = 0; i < WORD_COUNT && shown < 2; i++)
        if (words[1][i] != words[2][i] && (i == 0 || !states[1]->signal || i == 1) && ++shown)
            fprintf(stderr, " word %zu was %lx, should be %lx, is %lx;", i, words[0][i],
                    words[1][i], words[2][i]);
    fputc('\n', stderr);
}

/** Mnemonics, each between spaces. */
struct name_list {
    char text[32768];
    size_t count;
};

static bool add_name(struct name_list *list, const char *name)
{
    if (is_listed(name, list->text))
        return false;
    size_t length = strlen(list->text);
    snprintf(list->text + length, sizeof list->text - length, "%s ", name);
    return ++list->count;
}

struct findings {
    struct name_list ran;
    struct name_list wrong;
    /** The witness runs them, and to our machine they are undefined. */
    struct name_list lacking;
};

static void compare_case(const struct sweep *sweep, const struct sweep_target *target, size_t index,
                         const struct sweep_state *inputs, struct process *process, FILE *witness,
                         struct findings *findings)
{
    const struct sweep_case *item = &sweep->cases.items[index];
    const struct arch *arch = process->engine.arch;
    bool has_run = false;
    for (unsigned trial = 0; trial < sweep->effort * TRIALS_FOR_EFFORT; trial++) {
        struct sweep_state input = inputs[sweep_input_of((uint32_t)index, trial)];
        struct sweep_state right;
        struct sweep_state ours;
        if (fread(&right, sizeof right, 1, witness) != 1)
            fail_test("the witness died at %s", item->text);
        run_trial(process, item, &ours);
        swap_words(arch, &input);
        swap_words(arch, &right);
        swap_words(arch, &ours);
        assert_true(ours.case_index == index && right.case_index == index && ours.trial == trial);
        if (ours.signal == GUEST_SIGILL) {
            if (right.signal != GUEST_SIGILL && trial == 0)
                add_name(&findings->lacking, item->mnemonic);
            continue;
        }
        has_run |= !ours.signal;
        target->forgive(item, &input, &right, &ours);
        if (memcmp(&ours, &right, right.signal ? SWEEP_FLAGS : sizeof right) != 0 &&
            add_name(&findings->wrong, item->mnemonic))
            print_difference(item, (const struct sweep_state *[]){&input, &right, &ours});
    }
    if (has_run)
        add_name(&findings->ran, item->mnemonic);
}

static void assert_required_ran(const struct sweep_target *target, const struct findings *findings)
{
    char name[24];
    int length = 0;
    for (const char *rest = target->required; sscanf(rest, "%23s%n", name, &length) == 1;
         rest += length)
        if (!is_listed(name, findings->ran.text))
            fail_test("%s never ran", name);
    assert_in_range(findings->ran.count, target->least_count, SIZE_MAX);
}

void assert_sweep_agrees(const char *arch, const struct sweep_target *target, unsigned effort)
{
    static struct sweep_state inputs[SWEEP_INPUT_COUNT];
    static struct findings findings;
    static struct process process;
    struct sweep sweep = {arch, effort, .random = effort};
    target->enumerate(&sweep);
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        make_input(&inputs[i], i, &sweep.random);
        target->fit_input(&inputs[i]);
        swap_words(arch_by_name(arch), &inputs[i]);
    }
    const char *guest = build_guest(&sweep, target, inputs);

    struct image image;
    struct error error = {0};
    if (!image_load(&image, guest, &error) || !process_init(&process, &image, NULL, &error))
        fail_test("%s", error.message);
    // NOLINTNEXTLINE(cert-env33-c): the output is too long to keep.
    FILE *witness = popen(formatted("ulimit -c 0; ulimit -v 8000000; exec timeout 3000 %s '%s'",
                                    strcmp(arch, "x86_64") == 0 ? "" : qemu_for(arch), guest),
                          "r");
    assert_non_null(witness);
    findings = (struct findings){{" ", 0}, {" ", 0}, {" ", 0}};
    for (size_t i = 0; i < sweep.cases.count; i++)
        compare_case(&sweep, target, i, inputs, &process, witness, &findings);
    assert_int_equal(pclose(witness), 0);
    printf("%s: %zu encodings, %zu mnemonics ran. Undefined here:%s\n", arch, sweep.cases.count,
           findings.ran.count, findings.lacking.text);
    process_deinit(&process);
    image_deinit(&image);
    free(sweep.cases.items);
    assert_int_equal(findings.wrong.count, 0);
    assert_required_ran(target, &findings);
}
