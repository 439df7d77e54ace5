/* Synthesised frames and their unwind rules, against the execution at every instruction. */
#include "helpers/program.h"
#include "helpers/test.h"

#include "emulated/record/record.h"
#include "emulated/synth/synthesise.h"
#include "tables/dwarf/step.h"

#include <inttypes.h>

enum {
    RANDOM_PROGRAMS = 40,
};

struct inspection {
    void (*inspect)(struct inspection *inspection);
    /** Says which program this is, in a failure. */
    const char *title;
    struct cfi_table *table;
    struct snapshot snapshot;
    struct truth truth;
    size_t checks;
};

static enum choice every_instruction(void *context, const struct moment *moment)
{
    return CHOICE_STOP;
}

static void inspect_trace(void *context, struct trace *trace)
{
    struct inspection *inspection = context;
    for (size_t i = 0; i < trace->count; i++) {
        trace_seek(trace, i, &inspection->snapshot);
        truth_collect(&inspection->truth, &inspection->snapshot, CHAIN_OF_CALLS);
        inspection->inspect(inspection);
    }
}

/** Runs `program` on every architecture, and calls `inspect` before each instruction. */
static void inspect_program(const struct program *program, const char *title,
                            void (*inspect)(struct inspection *inspection))
{
    for (const struct arch *const *arch = arches; *arch; arch++) {
        struct error error;
        struct image image;
        assert_true(program_check(program, &error));
        assert_true(synthesise(program, *arch, default_layout_of(*arch), &image, &error));
        const struct section *eh_frame = module_section(image.modules, ".eh_frame");
        struct cfi_sections sections = {
            .eh_frame = {eh_frame->bytes, eh_frame->size, eh_frame->address}};
        struct unwind_abi abi = unwind_abi_of((struct unwind_facts){
            (*arch)->name, (*arch)->big_endian, (*arch)->sp_register, (*arch)->link_register,
            (*arch)->callee_saved, (*arch)->callee_saved_count, (*arch)->word_size});
        struct inspection inspection = {
            .inspect = inspect,
            .title = formatted("%s on %s", title, (*arch)->name),
            .table = cfi_table_create(&abi, &sections),
        };
        struct recording recording = {
            .image = &image,
            .instruction_limit = DEFAULT_INSTRUCTION_LIMIT,
            .choose = every_instruction,
            .consume = inspect_trace,
            .context = &inspection,
        };
        if (!record(&recording, &error))
            fail_test("%s: %s", inspection.title, error.message);
        assert_true(inspection.checks > 0);
        truth_deinit(&inspection.truth);
        cfi_table_destroy(inspection.table);
        image_deinit(&image);
    }
}

static void require(struct inspection *inspection, bool holds, const char *what)
{
    inspection->checks++;
    if (holds)
        return;
    uint64_t pc = inspection->snapshot.pc;
    const struct function_note *note = snapshot_note_at(&inspection->snapshot, pc);
    fail_test("%s, at %s+0x%" PRIx64 ": expected %s", inspection->title, note->name,
              pc - note->start, what);
}

static bool read_guest(void *context, uint64_t address, void *buffer, size_t length)
{
    const struct snapshot *snapshot = context;
    return memory_read(snapshot->map, address, buffer, length);
}

static bool holds(const struct unwind_frame *frame, uint32_t reg, uint64_t value)
{
    return unwind_set_has(&frame->known, reg) && frame->registers[reg] == value;
}

static void require_true_frame(struct inspection *inspection, const struct unwind_frame *frame,
                               const struct true_frame *truth)
{
    const struct arch *arch = inspection->snapshot.arch;
    require(inspection, frame->pc == truth->pc, "the true pc");
    require(inspection, holds(frame, arch->sp_register, truth->sp), "the true sp");
    for (size_t i = 0; i < arch->callee_saved_count; i++)
        require(inspection, holds(frame, arch->callee_saved[i], truth->registers[i]),
                "the true registers");
}

static void follow_the_rules(struct inspection *inspection)
{
    struct snapshot *snapshot = &inspection->snapshot;
    struct unwind_memory memory = {.context = snapshot, .read = read_guest};
    struct unwind_frame frame = {.pc = snapshot->pc, .interrupted = true};
    for (uint32_t reg = 0; reg < REGISTER_LIMIT; reg++)
        unwind_frame_set(&frame, reg, snapshot->registers->value[reg].low);

    size_t depth = inspection->truth.frames.count;
    for (size_t i = 0; i < depth; i++) {
        require_true_frame(inspection, &frame, inspection->truth.frames.items[i].frame);
        const struct cfi_row *row = NULL;
        enum cfi_lookup lookup = cfi_table_row(inspection->table, unwind_lookup_pc(&frame), &row);
        require(inspection, lookup == CFI_FOUND, "a rule");
        struct unwind_frame caller;
        struct cfi_trail trail;
        enum cfi_status status = cfi_step(row, &frame, &memory, &caller, &trail).status;
        require(inspection, status == (i + 1 < depth ? CFI_OK : CFI_OUTERMOST), "the true depth");
        frame = caller;
    }
}

static void the_rules_give_the_true_stack_at_every_instruction(void **state)
{
    for (uint64_t seed = 0; seed < RANDOM_PROGRAMS; seed++) {
        struct function functions[RANDOM_FUNCTIONS];
        random_functions(seed, functions);
        inspect_program(
            &(struct program){.functions = functions, .function_count = RANDOM_FUNCTIONS},
            formatted("seed %" PRIu64, seed), follow_the_rules);
    }
}

static bool is_entering_last_function(const struct snapshot *snapshot)
{
    return snapshot->pc == snapshot->image->notes[snapshot->image->note_count - 1].start;
}

static void compare_callers_registers(struct inspection *inspection)
{
    if (!is_entering_last_function(&inspection->snapshot))
        return;
    const struct truth_entry *callers = inspection->truth.frames.items + 1;
    size_t per_frame = inspection->snapshot.arch->callee_saved_count;
    size_t count = (inspection->truth.frames.count - 2) * per_frame; // Without `_start`.
    for (size_t a = 0; a < count; a++) {
        uint64_t value = callers[a / per_frame].frame->registers[a % per_frame];
        // A window also holds its return address, which a recursion repeats.
        if (snapshot_note_at(&inspection->snapshot, value))
            continue;
        require(inspection, value >> 4 * inspection->snapshot.arch->word_size, "full-width values");
        for (size_t b = 0; b < a; b++)
            require(inspection, value != callers[b / per_frame].frame->registers[b % per_frame],
                    "distinct values");
    }
}

static void saved_registers_differ_by_function_register_and_depth(void **state)
{
    inspect_program(
        PROGRAM({NAME("f"), SHAPE_SP, .save_count = 99, .recurse = 2, CALLS(NAME("g"))},
                {NAME("g"), SHAPE_SP, .save_count = 99, .recurse = 2, CALLS(NAME("last"))},
                {.name = NAME("last")}),
        "recursion", compare_callers_registers);
}

static void check_callers_alignment(struct inspection *inspection)
{
    const struct snapshot *snapshot = &inspection->snapshot;
    if (is_entering_last_function(snapshot)) {
        uint64_t sp = inspection->truth.frames.items[1].frame->sp;
        require(inspection, (sp + snapshot->arch->stack_bias) % 64 == 0, "an aligned sp");
    }
}

static void realign_aligns_the_stack_to_64_bytes(void **state)
{
    for (uint32_t size = 0; size < 64; size += 16)
        inspect_program(PROGRAM({NAME("f"), .size = size, CALLS(NAME("g"))},
                                {NAME("g"), SHAPE_REALIGN, .size = 24, CALLS(NAME("last"))},
                                {.name = NAME("last")}),
                        "realign", check_callers_alignment);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_rules_give_the_true_stack_at_every_instruction),
        cmocka_unit_test(saved_registers_differ_by_function_register_and_depth),
        cmocka_unit_test(realign_aligns_the_stack_to_64_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
