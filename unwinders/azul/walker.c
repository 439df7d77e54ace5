#include "azul/walker.h"

#include "azul/methods.h"

enum {
    ENTRY_WRAPPER_POINTER = 64,
    WRAPPER_ANCHOR = 32,
    OP_RET = 0xc3,
};

/** As in the guest, where the thread begins with one. An sp of 0 says that it names no frame. */
struct anchor {
    uint64_t sp;
    uint64_t pc;
};

static bool fail(struct azul_cursor *cursor, const char *error)
{
    cursor->error = error;
    return false;
}

/** A frame is only its return address before its first instruction, and again at its `ret`. */
static void measure(struct azul_frame *frame, uint8_t opcode)
{
    uint64_t offset = frame->pc - frame->routine.code.address;
    bool is_bare = opcode == OP_RET || offset < frame->routine.built_offset;
    frame->size = is_bare ? AZUL_WORD_SIZE : frame->routine.frame_size;
    frame->is_filled = opcode != OP_RET && offset >= frame->routine.filled_offset;
}

static bool move_to(struct azul_cursor *cursor, struct azul_frame next)
{
    struct truestack_walk *host = cursor->host;
    struct azul_frame *frame = &cursor->frame;
    uint8_t opcode = 0;
    *frame = next;
    if (!managed_routine_at(host, &cursor->walker->code_table, frame->pc - !frame->is_interrupted,
                            &frame->routine))
        return fail(cursor, "no routine is known at the next pc");
    if (frame->is_interrupted && !host->read(host, frame->pc, &opcode, sizeof opcode))
        return fail(cursor, "cannot read the code");
    cursor->steps->measure(frame, opcode);
    return frame->size >= AZUL_WORD_SIZE || fail(cursor, "a routine has no frame size");
}

static bool follow_anchor(struct azul_cursor *cursor, uint64_t address)
{
    struct anchor anchor;
    if (!cursor->host->read(cursor->host, address, &anchor, sizeof anchor))
        return fail(cursor, "cannot read an anchor");
    cursor->is_done = anchor.sp == 0;
    if (cursor->is_done)
        return true;
    if (managed_is_going_round(&cursor->circuit, anchor.sp))
        return fail(cursor, "the anchors lead round in a circle");
    return move_to(cursor, (struct azul_frame){.pc = anchor.pc, .sp = anchor.sp});
}

static uint64_t top_sp(const struct azul_cursor *cursor)
{
    return cursor->top.registers[cursor->host->target->sp_register];
}

static bool begin(struct azul_cursor *cursor)
{
    if (!cursor->walker->module)
        return fail(cursor, "no module is Azul's");
    enum managed_top top =
        managed_find_top(cursor->walker->native, &cursor->walker->code, cursor->host, &cursor->top);
    if (top == MANAGED_TOP_INTERRUPTED)
        return move_to(cursor, (struct azul_frame){.pc = cursor->top.pc,
                                                   .sp = top_sp(cursor),
                                                   .is_interrupted = true});
    if (!follow_anchor(cursor, cursor->walker->thread.address))
        return false;
    if (cursor->is_done)
        return top == MANAGED_TOP_ABSENT ||
               fail(cursor, "neither unwind tables nor an anchor lead out of the native frames");
    cursor->frame.is_guess = top != MANAGED_TOP_WAITING || cursor->top.pc != cursor->frame.pc ||
                             top_sp(cursor) != cursor->frame.sp;
    return true;
}

/** The thread has the anchor until the call wrapper does, and again once the frame is popped. */
static bool pass_native_frames(struct azul_cursor *cursor)
{
    uint64_t wrapper = 0;
    if (!cursor->frame.is_filled)
        return follow_anchor(cursor, cursor->walker->thread.address);
    if (!cursor->host->read_word(cursor->host, cursor->frame.sp + ENTRY_WRAPPER_POINTER, &wrapper))
        return fail(cursor, "cannot read the stack");
    return follow_anchor(cursor, wrapper + WRAPPER_ANCHOR);
}

static bool advance(struct azul_cursor *cursor)
{
    const struct azul_frame *frame = &cursor->frame;
    if (frame->routine.kind == AZUL_ENTRY)
        return pass_native_frames(cursor);
    struct azul_frame sender = {
        .sp = frame->sp + frame->size,
        .has_saved_registers = frame->routine.kind == AZUL_REGISTER_STUB && frame->is_filled,
    };
    if (sender.sp <= frame->sp ||
        !cursor->host->read_word(cursor->host, sender.sp - AZUL_WORD_SIZE, &sender.pc))
        return fail(cursor, "cannot read the stack");
    return move_to(cursor, sender);
}

static bool report(struct azul_cursor *cursor)
{
    const struct azul_frame *frame = &cursor->frame;
    const struct truestack_frame answer = {
        .size = sizeof answer,
        .pc = frame->pc,
        .sp = frame->sp,
        .flags = frame->is_guess ? TRUESTACK_FRAME_GUESS : 0,
        .identity = frame->sp + frame->size,
    };
    return (cursor->host->report(cursor->host, &answer) && azul_report_methods(cursor)) ||
           fail(cursor, "cannot read a method's tables or locals");
}

const struct azul_steps azul_steps = {
    .measure = measure,
    .advance = advance,
    .report_tagged = azul_report_tagged,
    .is_in_scope = managed_is_in_scope,
    .read_location = azul_read_location,
};

static enum truestack_ending walk_stack(void *state, struct truestack_walk *host)
{
    const struct managed_walker *walker = state;
    struct azul_cursor cursor = {.walker = walker, .steps = walker->steps, .host = host};
    uint64_t count = 0;
    for (bool ok = begin(&cursor); ok && !cursor.is_done; count++)
        ok = (count >= walker->limit || report(&cursor)) && cursor.steps->advance(&cursor);
    if (cursor.error)
        return host->give_up(host, cursor.error);
    return count > walker->limit ? host->leave_out(host, count - walker->limit)
                                 : TRUESTACK_COMPLETE;
}

const char *azul_walker_open(const struct truestack_target *target, const struct azul_steps *steps,
                             uint64_t limit, void **state)
{
    static const struct managed_symbols symbols = {"javaThread", "codeTable", NULL};
    return managed_open(target, (struct managed_walker){&symbols, steps, .limit = limit}, state);
}

static const char *open_reference(const struct truestack_target *target, const char *options,
                                  void **state)
{
    uint64_t limit = 0;
    return managed_parse_limit(options, &limit)
               ? azul_walker_open(target, &azul_steps, limit, state)
               : "its only option is limit=N";
}

const struct truestack_unwinder azul_unwinder = {
    .size = sizeof azul_unwinder,
    .api_version = TRUESTACK_API_VERSION,
    .name = "azul",
    .about = "the reference for Azul's JVM: its frames, with tagged and compiled locals",
    .arches = "x86_64",
    .reads = MANAGED_NATIVE_TABLES,
    .reports = TRUESTACK_REPORTS_SP | TRUESTACK_REPORTS_LOGICAL_FRAMES | TRUESTACK_REPORTS_LOCALS |
               TRUESTACK_REPORTS_IDENTITY,
    .open = open_reference,
    .close = managed_close,
    .module_loaded = managed_module_loaded,
    .module_unloaded = managed_module_unloaded,
    .walk = walk_stack,
    .runtimes = "azul",
    .hides = TRUESTACK_NATIVE,
};
