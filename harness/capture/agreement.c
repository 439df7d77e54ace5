#include "harness/capture/agreement.h"

#include "emulated/arch/signal_frame.h"
#include "harness/capture/methods.h"

#include <stdlib.h>

struct panel {
    const struct arch *arch;
    struct arena *arena;
    struct code_index *code_index;
    const struct memory_map *map;
    const struct witness *witnesses;
    size_t count;
    /** For each witness, the index of its next frame; SIZE_MAX once it has no more to say. */
    size_t *next;
    const char *dispute;
};

/** One frame, as the witnesses heard so far have it. */
struct proposal {
    struct capture_frame frame;
    /** The frame's own number, and whether its pc is exact. */
    size_t index;
    bool is_exact;
    /** Who gave the first pc, or NULL. */
    const char *proposer;
    bool is_backed;
    /** Who said that there is no such frame, or NULL. */
    const char *denier;
    /** The first witness is among them. */
    bool is_surely_absent;
    struct name *agreed_by;
};

/** A plug-in's label is a path or a command, which does not belong in a shared file. */
static const char *name_of(const struct witness *witness)
{
    const struct unwinder *unwinder = witness->unwinder;
    return unwinder->is_built_in ? unwinder->label : unwinder->declares.name;
}

static uint64_t lookup_pc(const struct proposal *proposal)
{
    return proposal->frame.pc - !proposal->is_exact;
}

static bool is_in_trampoline(const struct panel *panel, const struct proposal *proposal)
{
    const struct cfi_row *row = NULL;
    if (code_index_row(panel->code_index, panel->map, lookup_pc(proposal), ALL_TABLES, &row) ==
        CFI_FOUND)
        return row->signal_frame;
    const struct arch_signals *signals = panel->arch->signals;
    size_t size = signals->code_size - signals->nop_size;
    uint8_t *code = arena_allocate(panel->arena, size, 1);
    return memory_read(panel->map, proposal->frame.pc, code, size) &&
           memcmp(code, signals->code + signals->nop_size, size) == 0;
}

/** Many unwinders say that a walk is complete wherever they find no way on, so tables decide. */
static bool is_outermost(const struct panel *panel, const struct capture_frame *frame,
                         bool is_exact)
{
    const struct cfi_row *row = NULL;
    return code_index_row(panel->code_index, panel->map, frame->pc - !is_exact, ALL_TABLES, &row) ==
               CFI_FOUND &&
           cfi_row_rule(row, row->return_column).kind == CFI_RULE_UNDEFINED;
}

static uint64_t resume_pc(const struct panel *panel, const struct declaration *declares,
                          uint64_t pc)
{
    const struct arch *arch = panel->arch;
    if (declares->pc_convention != TRUESTACK_PC_CALL_SITE)
        return pc + (declares->pc_convention == TRUESTACK_PC_RESUME_MINUS_1);
    if (arch->return_offset)
        return pc + arch->return_offset;
    uint8_t code[INSTRUCTION_SIZE_LIMIT];
    struct instruction call = {0};
    for (size_t size = 1; !call.size && size <= sizeof code; size++)
        if (memory_read(panel->map, pc, code, size))
            arch->cpu->decode(code, size, &call);
    return pc + call.size;
}

static void dispute(struct panel *panel, const struct proposal *proposal, const char *name,
                    const char *what)
{
    if (!panel->dispute)
        panel->dispute = arena_format(panel->arena, "%s and %s disagree on %s of #%zu",
                                      proposal->proposer, name, what, proposal->index);
}

static void compare(struct panel *panel, struct proposal *proposal, const struct witness *witness,
                    const struct reported_frame *reported)
{
    const struct declaration *declares = &witness->unwinder->declares;
    struct capture_frame *frame = &proposal->frame;
    uint64_t pc = proposal->is_exact ? reported->pc : resume_pc(panel, declares, reported->pc);
    if (!proposal->proposer) {
        proposal->proposer = name_of(witness);
        frame->pc = pc;
    }
    if (pc != frame->pc)
        dispute(panel, proposal, name_of(witness), "the pc");
    if ((declares->reports & TRUESTACK_REPORTS_SP) && reported->sp) {
        bool is_unbiased = declares->habits & TRUESTACK_UNBIASED_SP;
        uint64_t sp = reported->sp - (is_unbiased ? panel->arch->stack_bias : 0);
        if (frame->sp && frame->sp != sp)
            dispute(panel, proposal, name_of(witness), "the sp");
        frame->sp = sp;
    }
    for (uint32_t rest = reported->known & frame->known; rest; rest &= rest - 1) {
        int i = __builtin_ctz(rest);
        if (reported->registers[i] != frame->registers[i])
            dispute(panel, proposal, name_of(witness),
                    panel->arch->registers[panel->arch->callee_saved[i]].name);
    }
    // Later witnesses add no registers: many pass on, unchanged, those that they do not track.
    if (!proposal->is_backed) {
        memcpy(frame->registers, reported->registers, sizeof frame->registers);
        frame->known = reported->known;
    }
}

static void hear(struct panel *panel, struct proposal *proposal, size_t index)
{
    const struct witness *witness = &panel->witnesses[index];
    const struct answer *answer = witness->answer;
    size_t *next = &panel->next[index];
    if (*next == answer->frame_count && answer->ending == TRUESTACK_COMPLETE &&
        answer->abort_reason == ABORT_NONE && (proposal->is_backed || !witness->only_confirms)) {
        proposal->denier = name_of(witness);
        proposal->is_surely_absent |= index == 0;
    }
    if (*next >= answer->frame_count || answer->frames[*next].is_guess ||
        (witness->only_confirms && !proposal->is_backed && !proposal->denier)) {
        *next = SIZE_MAX;
        return;
    }
    compare(panel, proposal, witness, &answer->frames[*next]);
    if (!agree_on_methods(&proposal->frame, panel->arena, answer, (*next)++))
        dispute(panel, proposal, name_of(witness), "the methods");
    proposal->is_backed = true;
    proposal->agreed_by[proposal->frame.agreed_count++].text = name_of(witness);
}

static bool hides_trampolines(const struct witness *witness)
{
    return witness->unwinder->declares.habits & TRUESTACK_HIDES_TRAMPOLINES;
}

const char *why_it_only_confirms(const struct unwinder *unwinder)
{
    if (!(unwinder->declares.reports & TRUESTACK_REPORTS_SP))
        return "reports no sp";
    return unwinder->declares.habits & TRUESTACK_HIDES_TRAMPOLINES ? "hides signal trampolines"
                                                                   : NULL;
}

static void hear_all(struct panel *panel, struct proposal *proposal)
{
    proposal->agreed_by = arena_allocate(panel->arena, panel->count, sizeof *proposal->agreed_by);
    proposal->frame.agreed_by = proposal->agreed_by;
    for (size_t i = 0; i < panel->count; i++)
        if (!hides_trampolines(&panel->witnesses[i]))
            hear(panel, proposal, i);
    for (size_t i = 0; i < panel->count; i++)
        if (hides_trampolines(&panel->witnesses[i]) &&
            !(proposal->index > 0 && proposal->proposer && is_in_trampoline(panel, proposal)))
            hear(panel, proposal, i);
    if (proposal->proposer && proposal->denier)
        dispute(panel, proposal, proposal->denier, "the existence");
}

static const char *function_of(const struct panel *panel, const struct proposal *proposal)
{
    struct function_id function;
    if (!code_index_function_at(panel->code_index, panel->map, lookup_pc(proposal), &function))
        return NULL;
    return arena_string(panel->arena, function_offset(&function, proposal->frame.pc).text);
}

const char *agree_on_frames(struct capture *capture, struct arena *arena,
                            struct code_index *code_index, const struct memory_map *map,
                            const struct witness *witnesses, size_t count)
{
    struct panel panel = {capture->arch, arena, code_index, map, witnesses, count, .dispute = NULL};
    panel.next = arena_allocate(arena, count, sizeof *panel.next);
    struct capture_frame *frames = arena_allocate(arena, CAPTURE_FRAME_LIMIT, sizeof *frames);
    struct proposal proposal = {
        .frame = {.pc = capture->frames->pc, .sp = capture->frames->sp},
        .is_exact = true,
        .proposer = "the core",
        .is_backed = true,
    };
    hear_all(&panel, &proposal);
    frames[0] = panel.dispute || !proposal.frame.method_count ? *capture->frames : proposal.frame;
    frames[0].function = function_of(&panel, &proposal);
    capture->frames = frames;
    for (capture->frame_count = 1; capture->frame_count < CAPTURE_FRAME_LIMIT && !panel.dispute;) {
        bool is_interrupted = is_in_trampoline(&panel, &proposal);
        proposal = (struct proposal){.frame.is_interrupted = is_interrupted,
                                     .index = capture->frame_count,
                                     .is_exact = is_interrupted};
        hear_all(&panel, &proposal);
        if (panel.dispute || !proposal.frame.sp)
            break;
        proposal.frame.function = function_of(&panel, &proposal);
        frames[capture->frame_count++] = proposal.frame;
    }
    const struct capture_frame *last = &frames[capture->frame_count - 1];
    bool is_root =
        proposal.is_surely_absent ||
        (proposal.denier && is_outermost(&panel, last, last == frames || last->is_interrupted));
    capture->end = panel.dispute ? END_DISPUTED : is_root ? END_ROOT : END_UNKNOWN;
    return panel.dispute;
}
