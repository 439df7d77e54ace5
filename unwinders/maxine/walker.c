#include "maxine/walker.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    SLOT_SIZE = 8,
    REASON_SIZE = 128,
    /** SPARC: the last two registers of a window. */
    WINDOW_FP = 14,
    WINDOW_LINK = 15,
    I7 = 31,
};

/** As in the guest. A pc of 0 marks an entry into Java. */
struct anchor {
    uint64_t previous;
    uint64_t pc;
    uint64_t sp;
    uint64_t fp;
    /** SPARC: the word before the others. */
    uint64_t window_link;
};

static bool fail(struct maxine_cursor *cursor, const char *error)
{
    cursor->error = error;
    return false;
}

static bool move_to(struct maxine_cursor *cursor, struct maxine_frame frame)
{
    cursor->frame = frame;
    return managed_routine_at(cursor->host, &cursor->walker->code_table,
                              frame.pc - !frame.is_interrupted, &cursor->frame.routine) ||
           fail(cursor, "no routine is known at the next pc");
}

static bool take_anchor(struct maxine_cursor *cursor, struct anchor *anchor)
{
    if (managed_is_going_round(&cursor->circuit, cursor->anchor))
        return fail(cursor, "the anchors lead round in a circle");
    struct truestack_walk *host = cursor->host;
    anchor->window_link = 0;
    if (!managed_read_words(host, cursor->anchor, anchor, offsetof(struct anchor, window_link)) ||
        (host->target->stack_bias &&
         !host->read_word(host, cursor->anchor - SLOT_SIZE, &anchor->window_link)))
        return fail(cursor, "cannot read an anchor");
    cursor->anchor = anchor->previous;
    return true;
}

/** SPARC: gives a waiting frame the window at its sp, whether or not that has been spilled. */
static bool load_window(struct maxine_cursor *cursor, struct maxine_frame *frame)
{
    struct truestack_walk *host = cursor->host;
    uint64_t window[CFI_WINDOW_COUNT];
    if (!host->read_window(host, frame->sp, window) &&
        !managed_read_words(host, frame->sp + host->target->stack_bias, window, sizeof window))
        return fail(cursor, "cannot read a register window");
    frame->fp = window[WINDOW_FP];
    frame->window_link = window[WINDOW_LINK];
    return true;
}

static bool move_to_anchor(struct maxine_cursor *cursor, const struct anchor *anchor)
{
    return move_to(cursor, (struct maxine_frame){.pc = anchor->pc,
                                                 .sp = anchor->sp,
                                                 .fp = anchor->fp,
                                                 .window_link = anchor->window_link});
}

/** From an entry frame. C code may have changed stacks, so the order of addresses says nothing. */
static bool pass_native_frames(struct maxine_cursor *cursor)
{
    struct anchor anchor;
    while (cursor->anchor) {
        if (!take_anchor(cursor, &anchor))
            return false;
        if (anchor.pc)
            return move_to_anchor(cursor, &anchor);
    }
    cursor->is_done = true;
    return true;
}

static uint64_t top_register(const struct maxine_cursor *cursor, uint32_t number)
{
    return unwind_set_has(&cursor->top.known, number) ? cursor->top.registers[number] : 0;
}

static bool begin_interrupted(struct maxine_cursor *cursor)
{
    const struct truestack_target *target = cursor->host->target;
    const struct maxine_frame *frame = &cursor->frame;
    struct anchor own;
    if (!move_to(cursor, (struct maxine_frame){.pc = cursor->top.pc,
                                               .sp = top_register(cursor, target->sp_register),
                                               .fp = top_register(cursor, target->fp_register),
                                               .window_link = top_register(cursor, I7),
                                               .is_interrupted = true}))
        return false;
    // Round its call, a native stub holds the newest anchor, which leads only to itself.
    return frame->routine.kind != MAXINE_NATIVE ||
           (target->stack_bias &&
            frame->pc - frame->routine.code.address < frame->routine.built_offset) ||
           cursor->anchor - maxine_lowest_slot(cursor->host, frame) >= frame->routine.frame_size ||
           take_anchor(cursor, &own);
}

static bool begin(struct maxine_cursor *cursor)
{
    struct truestack_walk *host = cursor->host;
    struct anchor anchor;
    if (!cursor->walker->module)
        return fail(cursor, "no module is Maxine's");
    if (!host->read_word(host, cursor->walker->thread.address, &cursor->anchor))
        return fail(cursor, "cannot read the thread's anchor");
    enum managed_top top =
        managed_find_top(cursor->walker->native, &cursor->walker->code, host, &cursor->top);
    if (top == MANAGED_TOP_INTERRUPTED)
        return begin_interrupted(cursor);
    cursor->is_done = top == MANAGED_TOP_ABSENT && !cursor->anchor;
    if (cursor->is_done)
        return true;
    if (!cursor->anchor || !take_anchor(cursor, &anchor) || !anchor.pc)
        return fail(cursor, "neither unwind tables nor an anchor lead out of the native frames");
    if (!move_to_anchor(cursor, &anchor))
        return false;
    cursor->frame.is_guess = top != MANAGED_TOP_WAITING || cursor->top.pc != anchor.pc ||
                             top_register(cursor, host->target->sp_register) != anchor.sp;
    return true;
}

static bool advance_by_window(struct maxine_cursor *cursor, const struct maxine_exit *exit,
                              struct maxine_frame caller)
{
    const struct truestack_target *target = cursor->host->target;
    caller.window_link = cursor->frame.window_link;
    caller.pc =
        (exit->has_window ? caller.window_link : top_register(cursor, target->link_register)) +
        target->return_offset;
    return (!exit->has_window || load_window(cursor, &caller)) && move_to(cursor, caller);
}

static bool advance(struct maxine_cursor *cursor, const struct maxine_exit *exit)
{
    struct truestack_walk *host = cursor->host;
    const struct maxine_frame *frame = &cursor->frame;
    if (frame->routine.kind == MAXINE_ENTRY)
        return pass_native_frames(cursor);
    struct maxine_frame caller = {.sp = exit->caller_sp, .fp = frame->fp};
    if (!frame->is_interrupted && caller.sp <= frame->sp)
        return fail(cursor, "the next frame is not above this one");
    if (host->target->stack_bias)
        return advance_by_window(cursor, exit, caller);
    if (!exit->return_slot)
        caller.pc = frame->is_interrupted ? top_register(cursor, host->target->link_register) : 0;
    if ((exit->return_slot && !host->read_word(host, exit->return_slot, &caller.pc)) ||
        (exit->fp_slot && !host->read_word(host, exit->fp_slot, &caller.fp)))
        return fail(cursor, "cannot read the stack");
    return move_to(cursor, caller);
}

/** A location is a bit of the reference map, which begins at the frame's lowest slot. */
static bool read_location(const void *context, uint32_t location, uint64_t *word)
{
    const struct maxine_cursor *cursor = context;
    uint64_t lowest = maxine_lowest_slot(cursor->host, &cursor->frame);
    return cursor->host->read_word(cursor->host, lowest + (uint64_t)location * SLOT_SIZE, word);
}

static bool report(struct maxine_cursor *cursor, const struct maxine_exit *exit)
{
    const struct maxine_frame *frame = &cursor->frame;
    uint64_t kind = frame->routine.kind;
    const struct truestack_frame answer = {
        .size = sizeof answer,
        .pc = frame->pc,
        .sp = frame->sp,
        .flags = frame->is_guess ? TRUESTACK_FRAME_GUESS : 0,
        .identity = exit->caller_sp,
    };
    struct managed_visit visit = {
        .host = cursor->host,
        .kind = kind == MAXINE_NATIVE ? TRUESTACK_NATIVE_METHOD : TRUESTACK_STUB,
        .is_in_scope = managed_is_in_scope,
        .read_location = read_location,
        .context = cursor,
    };
    if (kind == MAXINE_BASELINE || kind == MAXINE_OPT) {
        visit.kind = TRUESTACK_COMPILED;
        visit.compiler = kind == MAXINE_OPT ? "opt" : "baseline";
    }
    uint64_t offset = frame->pc - !frame->is_interrupted - frame->routine.code.address;
    return (cursor->host->report(cursor->host, &answer) &&
            managed_report_point(&visit, &frame->routine, offset,
                                 kind == MAXINE_OPT ? TRUESTACK_FRAME_GUESS : 0)) ||
           fail(cursor, "cannot read a method's tables or locals");
}

enum truestack_ending maxine_truncate(struct truestack_walk *host, uint64_t omitted)
{
    char reason[REASON_SIZE];
    host->leave_out(host, omitted);
    snprintf(reason, sizeof reason, "<truncated: omitted %" PRIu64 " frames>", omitted);
    return host->give_up(host, reason);
}

static enum truestack_ending finish(const struct maxine_cursor *cursor, uint64_t count)
{
    uint64_t limit = cursor->walker->limit;
    return count > limit ? maxine_truncate(cursor->host, count - limit) : TRUESTACK_COMPLETE;
}

const struct maxine_steps maxine_steps = {maxine_find_exit, report, advance, finish};

static enum truestack_ending walk_stack(void *state, struct truestack_walk *host)
{
    const struct managed_walker *walker = state;
    const struct maxine_steps *steps = walker->steps;
    struct maxine_cursor cursor = {.walker = walker, .host = host};
    uint64_t count = 0;
    for (bool ok = begin(&cursor); ok && !cursor.is_done; count++) {
        struct maxine_exit exit;
        ok = (steps->find_exit(host, &cursor.frame, &exit) ||
              fail(&cursor, "a frame's code or frame pointer is unknown")) &&
             (count >= walker->limit || steps->report(&cursor, &exit)) &&
             steps->advance(&cursor, &exit);
    }
    if (!cursor.error)
        return steps->finish(&cursor, count);
    // The Inspector shows an error in this form.
    char reason[REASON_SIZE];
    snprintf(reason, sizeof reason, "<error: %s>", cursor.error);
    return host->give_up(host, reason);
}

const char *maxine_walker_open(const struct truestack_target *target,
                               const struct maxine_steps *steps, uint64_t limit, void **state)
{
    static const struct managed_symbols symbols = {"lastJavaFrameAnchor", "codeTable", NULL};
    return managed_open(target, (struct managed_walker){&symbols, steps, .limit = limit}, state);
}

static const char *open_reference(const struct truestack_target *target, const char *options,
                                  void **state)
{
    uint64_t limit = 0;
    return managed_parse_limit(options, &limit)
               ? maxine_walker_open(target, &maxine_steps, limit, state)
               : "its only option is limit=N";
}

const struct truestack_unwinder maxine_unwinder = {
    .size = sizeof maxine_unwinder,
    .api_version = TRUESTACK_API_VERSION,
    .name = "maxine",
    .about = "the reference for the Maxine VM: its methods, adapters and locals",
    .arches = "x86_64 aarch64 sparcv9",
    .reads = MANAGED_NATIVE_TABLES,
    .reports = TRUESTACK_REPORTS_SP | TRUESTACK_REPORTS_LOGICAL_FRAMES | TRUESTACK_REPORTS_LOCALS |
               TRUESTACK_REPORTS_IDENTITY,
    .open = open_reference,
    .close = managed_close,
    .module_loaded = managed_module_loaded,
    .module_unloaded = managed_module_unloaded,
    .walk = walk_stack,
    .runtimes = "maxine",
    .hides = TRUESTACK_NATIVE,
};
