#include "harness/capture/agreement.h"

#include "emulated/arch/signal_frame.h"
#include "harness/capture/methods.h"
#include "harness/stored/memory.h"

#define RECORDS REFERENCE_UNWINDER " (continued by frame pointers)"

/** How far a witness has been heard. */
struct progress {
    /** The index of its next frame; SIZE_MAX once it has no more to say. */
    size_t next;
    /** It has passed a frame for which it lacks the table, so it can no longer dispute. */
    bool lacks_table;
};

struct agreement {
    const struct arch *arch;
    struct arena *arena;
    struct code_index *code_index;
    const struct memory_map *map;
    const struct witness *witnesses;
    size_t count;
    struct progress *progress;
    /** NULL once it can add nothing. */
    struct record_walk *records;
    struct text *notes;
    const char *dispute;
};

/** One frame, as the witnesses heard so far have it. */
struct proposal {
    struct capture_frame frame;
    /** The frame's own number, and whether its pc is exact. */
    size_t index;
    bool is_exact;
    /* Who first gave each of these, or NULL. */
    const char *pc_by;
    const char *sp_by;
    /** Who said that there is no such frame, or NULL. */
    const char *denier;
    /** The first witness is among them. */
    bool is_surely_absent;
    struct name *agreed_by;
    struct name *methods_by;
};

const char *voucher_name(const struct unwinder *unwinder)
{
    return unwinder->is_built_in ? unwinder->label : unwinder->declares.name;
}

static uint64_t lookup_pc(const struct proposal *proposal)
{
    return proposal->frame.pc - !proposal->is_exact;
}

static bool is_in_trampoline(const struct agreement *agreement, const struct proposal *proposal)
{
    const struct cfi_row *row = NULL;
    if (code_index_row(agreement->code_index, agreement->map, lookup_pc(proposal), ALL_TABLES,
                       &row) == CFI_FOUND &&
        !row->is_implied)
        return row->signal_frame;
    const struct arch_signals *signals = agreement->arch->signals;
    size_t size = signals->code_size - signals->nop_size;
    uint8_t *code = arena_allocate(agreement->arena, size, 1);
    return memory_read(agreement->map, proposal->frame.pc, code, size) &&
           memcmp(code, signals->code + signals->nop_size, size) == 0;
}

/** Many unwinders say that a walk is complete wherever they find no way on, so tables decide. */
static bool is_outermost(const struct agreement *agreement, const struct capture_frame *frame,
                         bool is_exact)
{
    const struct cfi_row *row = NULL;
    return code_index_row(agreement->code_index, agreement->map, frame->pc - !is_exact, ALL_TABLES,
                          &row) == CFI_FOUND &&
           !row->is_implied && cfi_row_rule(row, row->return_column).kind == CFI_RULE_UNDEFINED;
}

static uint64_t resume_pc(const struct agreement *agreement, const struct declaration *declares,
                          uint64_t pc)
{
    const struct arch *arch = agreement->arch;
    if (declares->pc_convention != TRUESTACK_PC_CALL_SITE)
        return pc + (declares->pc_convention == TRUESTACK_PC_RESUME_MINUS_1);
    if (arch->return_offset)
        return pc + arch->return_offset;
    uint8_t code[INSTRUCTION_SIZE_LIMIT];
    struct instruction call = {0};
    const struct arch_decoder *decoder = stored_decoder_at(agreement->map, arch, pc);
    for (size_t size = 1; !call.size && size <= sizeof code; size++)
        if (memory_read(agreement->map, pc, code, size))
            decoder->decode(code, size, &call);
    return pc + call.size;
}

/** What a witness differs on, and who gave the other value. Zero if it agrees. */
struct objection {
    const char *what;
    const char *opponent;
};

static void dispute(struct agreement *agreement, const struct proposal *proposal, const char *name,
                    struct objection objection)
{
    if (!agreement->dispute)
        agreement->dispute =
            arena_format(agreement->arena, "%s and %s disagree on %s of #%zu", objection.opponent,
                         name, objection.what, proposal->index);
}

/** In the scenario's terms, and without methods. */
static struct capture_frame frame_of(const struct agreement *agreement,
                                     const struct proposal *proposal, const struct witness *witness,
                                     size_t index)
{
    const struct declaration *declares = &witness->unwinder->declares;
    const struct reported_frame *reported = &witness->answer->frames[index];
    struct capture_frame frame = {
        .pc = proposal->is_exact ? reported->pc : resume_pc(agreement, declares, reported->pc),
        .is_interrupted = proposal->frame.is_interrupted,
        .known = reported->known,
    };
    if ((declares->reports & TRUESTACK_REPORTS_SP) && reported->sp)
        frame.sp = reported->sp -
                   (declares->habits & TRUESTACK_UNBIASED_SP ? agreement->arch->stack_bias : 0);
    memcpy(frame.registers, reported->registers, sizeof frame.registers);
    return frame;
}

static struct objection compare(const struct agreement *agreement, const struct proposal *proposal,
                                const struct witness *witness, size_t index)
{
    const struct capture_frame *frame = &proposal->frame;
    struct capture_frame given = frame_of(agreement, proposal, witness, index);
    if (given.pc != frame->pc)
        return (struct objection){"the pc", proposal->pc_by};
    if (given.sp && frame->sp && given.sp != frame->sp)
        return (struct objection){"the sp", proposal->sp_by};
    for (uint32_t rest = given.known & frame->known; rest; rest &= rest - 1) {
        int i = __builtin_ctz(rest);
        if (given.registers[i] != frame->registers[i])
            return (struct objection){
                agreement->arch->registers[agreement->arch->callee_saved[i]].name, proposal->pc_by};
    }
    if (frame->method_count && gives_methods(witness->answer, index) &&
        !has_same_methods(frame, witness->answer, index))
        return (struct objection){"the methods", proposal->methods_by->text};
    return (struct objection){0};
}

static bool is_reference(const struct witness *witness)
{
    return strcmp(witness->unwinder->label, REFERENCE_UNWINDER) == 0;
}

/** Later witnesses add no registers: many pass on, unchanged, those that they do not track. */
static void take(struct agreement *agreement, struct proposal *proposal,
                 const struct witness *witness, size_t index)
{
    const char *name = voucher_name(witness->unwinder);
    struct capture_frame *frame = &proposal->frame;
    if (!proposal->pc_by) {
        *frame = frame_of(agreement, proposal, witness, index);
        frame->found_by = is_reference(witness) ? FOUND_BY_TABLES : FOUND_BY_UNWINDER;
        proposal->pc_by = proposal->sp_by = name;
    }
    proposal->agreed_by[frame->agreed_count++].text = name;
    if (!gives_methods(witness->answer, index))
        return;
    if (!frame->method_count)
        take_methods(frame, agreement->arena, witness->answer, index);
    proposal->methods_by[frame->methods_by_count++].text = name;
}

static void note_silence(const struct agreement *agreement, const struct proposal *proposal,
                         const struct witness *witness, const char *what, const char *why)
{
    if (witness->is_named)
        text_add(agreement->notes, "   At #%zu %s %s%s%s\n", proposal->index,
                 voucher_name(witness->unwinder), what, *why ? ": " : "", printable_name(why).text);
}

/** The witness has no more frames, or only guesses. */
static void hear_end(struct agreement *agreement, struct proposal *proposal, size_t index,
                     bool may_deny)
{
    const struct witness *witness = &agreement->witnesses[index];
    const struct answer *answer = witness->answer;
    if (agreement->progress[index].next < answer->frame_count) {
        note_silence(agreement, proposal, witness, "guessed", "");
    } else if (answer->abort_reason != ABORT_NONE || answer->ending == TRUESTACK_GAVE_UP) {
        note_silence(agreement, proposal, witness,
                     answer->abort_reason == ABORT_NONE ? "gave up" : "failed", answer->reason);
    } else if (answer->ending == TRUESTACK_COMPLETE && may_deny) {
        proposal->denier = voucher_name(witness->unwinder);
        proposal->is_surely_absent |= index == 0;
    }
}

/** Returns false if the witness has no more to say. */
static bool hear_frame(struct agreement *agreement, struct proposal *proposal, size_t index)
{
    const struct witness *witness = &agreement->witnesses[index];
    const struct progress *progress = &agreement->progress[index];
    bool may_add = witness->is_named && !why_it_only_confirms(witness->unwinder);
    const char *name = voucher_name(witness->unwinder);
    if (progress->next >= witness->answer->frame_count ||
        witness->answer->frames[progress->next].is_guess) {
        hear_end(agreement, proposal, index,
                 !progress->lacks_table && (proposal->pc_by || may_add));
        return false;
    }
    if (!proposal->pc_by && !may_add) {
        if (proposal->denier && !progress->lacks_table)
            dispute(agreement, proposal, name,
                    (struct objection){"the existence", proposal->denier});
        return false;
    }
    struct objection objection = proposal->pc_by
                                     ? compare(agreement, proposal, witness, progress->next)
                                     : (struct objection){0};
    if (!objection.what)
        take(agreement, proposal, witness, progress->next);
    else if (progress->lacks_table)
        note_silence(agreement, proposal, witness, "differs",
                     "it does not read the table that decides");
    else
        dispute(agreement, proposal, name, objection);
    return !objection.what;
}

static void hear(struct agreement *agreement, struct proposal *proposal, size_t index)
{
    size_t *next = &agreement->progress[index].next;
    if (*next != SIZE_MAX)
        *next = hear_frame(agreement, proposal, index) ? *next + 1 : SIZE_MAX;
}

/** A frame that the witness leaves out is passed over. It cannot tell what lies beyond the others'.
 */
static void hear_hider(struct agreement *agreement, struct proposal *proposal, size_t index)
{
    const struct witness *witness = &agreement->witnesses[index];
    const struct answer *answer = witness->answer;
    size_t *next = &agreement->progress[index].next;
    while (*next < answer->frame_count && answer->frames[*next].is_hidden)
        ++*next;
    if (!proposal->pc_by || *next >= answer->frame_count)
        return;
    bool has_methods = proposal->frame.method_count > 0;
    bool is_claimed = !has_methods && !compare(agreement, proposal, witness, *next).what;
    uint32_t kind = has_methods ? proposal->frame.kind : TRUESTACK_NATIVE;
    if (!is_claimed && !has_methods && !memory_module_at(agreement->map, lookup_pc(proposal)))
        *next = SIZE_MAX;
    else if (is_claimed || !(witness->unwinder->declares.hides & kind))
        hear(agreement, proposal, index);
}

static bool hides_trampolines(const struct witness *witness)
{
    return witness->unwinder->declares.habits & TRUESTACK_HIDES_TRAMPOLINES;
}

const char *why_it_only_confirms(const struct unwinder *unwinder)
{
    if (!(unwinder->declares.reports & TRUESTACK_REPORTS_SP))
        return "reports no sp";
    if (unwinder->declares.hides)
        return "hides frames";
    return unwinder->declares.habits & TRUESTACK_HIDES_TRAMPOLINES ? "hides signal trampolines"
                                                                   : NULL;
}

/** A walker that declares no tables has means of its own, so it keeps its say. */
static void note_unread_tables(struct agreement *agreement, uint64_t pc)
{
    const struct cfi_row *row = NULL;
    bool has_table =
        code_index_row(agreement->code_index, agreement->map, pc, ALL_TABLES, &row) == CFI_FOUND &&
        !row->is_implied;
    for (size_t i = 0; i < agreement->count; i++) {
        uint32_t reads = agreement->witnesses[i].unwinder->declares.reads;
        if (!agreement->witnesses[i].is_named || (has_table && (reads & ALL_TABLES)))
            agreement->progress[i].lacks_table |=
                code_index_row(agreement->code_index, agreement->map, pc, reads, &row) != CFI_FOUND;
    }
}

static void follow_records(struct agreement *agreement, struct proposal *proposal,
                           const struct capture_frame *callee)
{
    enum record_step step =
        record_walk_step(agreement->records, callee, proposal->index == 1, &proposal->frame);
    proposal->is_surely_absent = step == RECORD_OUTERMOST;
    if (step == RECORD_FOUND)
        proposal->pc_by = proposal->sp_by = RECORDS;
    else
        agreement->records = NULL;
}

/** `callee` is NULL for frame 0. */
static void hear_all(struct agreement *agreement, struct proposal *proposal,
                     const struct capture_frame *callee)
{
    proposal->agreed_by =
        arena_allocate(agreement->arena, agreement->count, sizeof *proposal->agreed_by);
    proposal->methods_by =
        arena_allocate(agreement->arena, agreement->count, sizeof *proposal->methods_by);
    for (size_t i = 0; i < agreement->count; i++) {
        if (!hides_trampolines(&agreement->witnesses[i]) &&
            !agreement->witnesses[i].unwinder->declares.hides)
            hear(agreement, proposal, i);
        if (i == 0 && callee && agreement->records && !proposal->pc_by && !proposal->denier)
            follow_records(agreement, proposal, callee);
    }
    for (size_t i = 0; i < agreement->count; i++) {
        const struct witness *witness = &agreement->witnesses[i];
        if (hides_trampolines(witness) && callee && proposal->pc_by &&
            is_in_trampoline(agreement, proposal))
            continue;
        if (witness->unwinder->declares.hides)
            hear_hider(agreement, proposal, i);
        else if (hides_trampolines(witness))
            hear(agreement, proposal, i);
    }
    if (proposal->pc_by && proposal->denier)
        dispute(agreement, proposal, proposal->denier,
                (struct objection){"the existence", proposal->pc_by});
    proposal->frame.agreed_by = proposal->agreed_by;
    proposal->frame.methods_by = proposal->methods_by;
}

static const char *function_of(const struct agreement *agreement, const struct proposal *proposal)
{
    struct function_id function;
    if (!code_index_function_at(agreement->code_index, agreement->map, lookup_pc(proposal),
                                &function))
        return NULL;
    return arena_string(agreement->arena, function_offset(&function, proposal->frame.pc).text);
}

const char *agree_on_frames(struct capture *capture, struct record_walk *records,
                            const struct witness *witnesses, size_t count, struct text *notes)
{
    struct arena *arena = records->inventory->arena;
    struct agreement agreement = {
        .arch = capture->arch,
        .arena = arena,
        .code_index = records->code_index,
        .map = records->snapshot->map,
        .witnesses = witnesses,
        .count = count,
        .progress = arena_allocate(arena, count, sizeof *agreement.progress),
        .records = is_reference(witnesses) ? records : NULL,
        .notes = notes,
    };
    struct capture_frame *frames = arena_allocate(arena, CAPTURE_FRAME_LIMIT, sizeof *frames);
    struct proposal proposal = {
        .frame = *capture->frames, .is_exact = true, .pc_by = "the core", .sp_by = "the core"};
    hear_all(&agreement, &proposal, NULL);
    struct capture_frame *last = frames;
    *last = agreement.dispute ? *capture->frames : proposal.frame;
    last->function = function_of(&agreement, &proposal);
    last->agreed_count = 0;
    // In a module that is missing, an unwinder can only guess.
    while (last + 1 < frames + CAPTURE_FRAME_LIMIT && !agreement.dispute &&
           !inventory_absent_at(records->inventory, lookup_pc(&proposal))) {
        bool is_interrupted = is_in_trampoline(&agreement, &proposal);
        note_unread_tables(&agreement, lookup_pc(&proposal));
        proposal = (struct proposal){.frame.is_interrupted = is_interrupted,
                                     .index = proposal.index + 1,
                                     .is_exact = is_interrupted};
        hear_all(&agreement, &proposal, last);
        if (agreement.dispute || !proposal.pc_by)
            break;
        *++last = proposal.frame;
        last->function = function_of(&agreement, &proposal);
    }
    bool is_root =
        proposal.is_surely_absent ||
        (proposal.denier && is_outermost(&agreement, last, last == frames || last->is_interrupted));
    capture->frames = frames;
    capture->frame_count = (size_t)(last - frames) + 1;
    capture->end = agreement.dispute ? END_DISPUTED : is_root ? END_ROOT : END_UNKNOWN;
    return agreement.dispute;
}
