#include "jikes/walker.h"

#include "jikes/methods.h"

#include <string.h>

enum {
    WORD_SIZE = 8,
    STACK_ALIGNMENT = 16,
    SENTINEL_FP = -2,
    INVISIBLE_ID = -1,
    THREAD_FP = 0x10,

    /* From a frame pointer. */
    RETURN_ADDRESS = 8,
    CALLER_SP = 16,
    METHOD_ID = 8,
    /** A Java-to-C stub aligns its sp from here. */
    JNI_FRAME_DEPTH = 48,

    OP_RET_POPPING = 0xc2,
    OP_RET = 0xc3,
};

/** push qword [rsi + framePointer], and mov [rsi + framePointer], rsp. */
static const uint8_t push_field[] = {0xff, 0x76, THREAD_FP};
static const uint8_t set_field[] = {0x48, 0x89, 0x66, THREAD_FP};

static bool is_sentinel(uint64_t fp)
{
    return fp == (uint64_t)SENTINEL_FP;
}

/** A trap frame has only the low half. */
static int64_t method_id(uint64_t word)
{
    return (int32_t)word;
}

/** Fills in the frame at `fp`, which waits in a call, but for its pc and sp. */
static bool read_header(const struct jikes_browser *browser, uint64_t fp, struct jikes_frame *frame)
{
    struct truestack_walk *host = browser->host;
    uint64_t word = 0;
    *frame = (struct jikes_frame){.fp = fp};
    if (!host->read_word(host, fp, &frame->link) || !host->read_word(host, fp - METHOD_ID, &word))
        return false;
    int64_t id = browser->steps->method_id(word);
    frame->is_invisible = id == INVISIBLE_ID;
    return frame->is_invisible ||
           jikes_compiled_method(host, browser->walker->code_table, id, &frame->method);
}

static bool owns_return_address(const struct jikes_frame *frame)
{
    return frame->is_invisible ||
           frame->pc - frame->method.code.address - 1 < frame->method.code.count;
}

/** Only a stub calls C code, and its size says where that call left its return address. */
static enum jikes_step frame_under_c(const struct jikes_browser *browser, uint64_t fp,
                                     struct jikes_frame *frame)
{
    if (!read_header(browser, fp, frame))
        return STEP_FAILED;
    if (frame->is_invisible && is_sentinel(frame->link))
        return STEP_END;
    frame->sp = (fp - JNI_FRAME_DEPTH) & ~(uint64_t)(STACK_ALIGNMENT - 1);
    return !frame->is_invisible && frame->method.type == JIKES_JNI &&
                   browser->host->read_word(browser->host, frame->sp - WORD_SIZE, &frame->pc) &&
                   owns_return_address(frame)
               ? STEP_FOUND
               : STEP_FAILED;
}

static enum jikes_step step_up(struct jikes_browser *browser, const struct jikes_frame *frame,
                               struct jikes_frame *caller)
{
    if (is_sentinel(frame->link))
        return STEP_END;
    if (frame->link <= frame->fp && browser->descents-- == 0)
        return STEP_FAILED;
    if (!frame->is_invisible && frame->method.is_bridge)
        return frame_under_c(browser, frame->link, caller);
    if (!read_header(browser, frame->link, caller))
        return STEP_FAILED;
    caller->sp = frame->fp + CALLER_SP;
    if (caller->is_invisible && is_sentinel(caller->link))
        return STEP_END;
    return browser->host->read_word(browser->host, frame->fp + RETURN_ADDRESS, &caller->pc) &&
                   owns_return_address(caller)
               ? STEP_FOUND
               : STEP_FAILED;
}

static bool is_hidden(const struct jikes_frame *frame)
{
    return frame->is_invisible;
}

static enum jikes_step skip_hidden(struct jikes_browser *browser, enum jikes_step step,
                                   struct jikes_frame *frame)
{
    while (step == STEP_FOUND && browser->steps->is_hidden(frame)) {
        struct jikes_frame invisible = *frame;
        step = step_up(browser, &invisible, frame);
    }
    return step;
}

enum jikes_step jikes_step_up(struct jikes_browser *browser, struct jikes_frame *frame)
{
    struct jikes_frame callee = *frame;
    return skip_hidden(browser, step_up(browser, &callee, frame), frame);
}

/** Says whether the field names this frame yet, or still. If not, it names the caller. */
static bool place_frame(const struct jikes_browser *browser, int64_t id, struct jikes_frame *frame)
{
    struct truestack_walk *host = browser->host;
    uint8_t code[sizeof set_field];
    uint64_t word = 0;
    bool is_named = true;
    frame->fp = browser->field;
    if (frame->method.is_bridge) {
        // A bridge does not call itself, and its caller's frame is found without its own.
        if (!host->read_word(host, browser->field - METHOD_ID, &word))
            return false;
        is_named = (int32_t)word == id;
        frame->fp = is_named ? frame->fp : 0;
    } else {
        if (!host->read(host, frame->pc, code, sizeof code))
            return false;
        bool has_only_return_address = memcmp(code, push_field, sizeof push_field) == 0 ||
                                       code[0] == OP_RET || code[0] == OP_RET_POPPING;
        is_named = !has_only_return_address && memcmp(code, set_field, sizeof set_field) != 0;
        if (!is_named)
            frame->fp = frame->sp - (has_only_return_address ? WORD_SIZE : 0);
    }
    frame->link = browser->field;
    return !is_named || host->read_word(host, frame->fp, &frame->link);
}

static enum jikes_step interrupted_frame(const struct jikes_browser *browser, uint64_t pc,
                                         uint64_t sp, struct jikes_frame *frame)
{
    struct truestack_span table = browser->walker->code_table;
    int64_t id = 0;
    *frame = (struct jikes_frame){.pc = pc, .sp = sp, .is_interrupted = true};
    if (!jikes_id_at(browser->host, table, pc, &id))
        return STEP_FAILED;
    frame->is_invisible = id == 0;
    return (frame->is_invisible ||
            jikes_compiled_method(browser->host, table, id, &frame->method)) &&
                   browser->steps->place_frame(browser, id, frame)
               ? STEP_FOUND
               : STEP_FAILED;
}

/**
 * In C code the field names the stub that called it. But the C code may be a signal handler, and
 * then only its own tables lead to the Java frame that was running.
 */
static enum jikes_step newest_frame(const struct jikes_browser *browser, struct jikes_frame *frame)
{
    struct unwind_frame top;
    enum managed_top found =
        managed_find_top(browser->walker->native, &browser->walker->code, browser->host, &top);
    const uint64_t *sp = &top.registers[browser->host->target->sp_register];
    if (found == MANAGED_TOP_INTERRUPTED)
        return interrupted_frame(browser, top.pc, *sp, frame);
    enum jikes_step step = frame_under_c(browser, browser->field, frame);
    frame->is_guess = found != MANAGED_TOP_WAITING || frame->pc != top.pc || frame->sp != *sp;
    return step == STEP_END && found != MANAGED_TOP_ABSENT ? STEP_FAILED : step;
}

static bool report_frame(const struct jikes_browser *browser, const struct jikes_frame *frame)
{
    const struct truestack_frame answer = {
        .size = sizeof answer,
        .pc = frame->pc,
        .sp = frame->sp,
        .flags = frame->is_guess ? TRUESTACK_FRAME_GUESS : 0,
        // Its own frame pointer is not known all through a bridge, but its caller's is.
        .identity = frame->link,
    };
    return browser->host->report(browser->host, &answer);
}

static enum truestack_ending finish(const struct jikes_browser *browser, uint64_t count)
{
    uint64_t limit = browser->walker->limit;
    return count > limit ? browser->host->leave_out(browser->host, count - limit)
                         : TRUESTACK_COMPLETE;
}

const struct jikes_steps jikes_steps = {
    .method_id = method_id,
    .place_frame = place_frame,
    .is_hidden = is_hidden,
    .report_frame = report_frame,
    .report_methods = jikes_report_methods,
    .next_inlining = jikes_next_inlining,
    .local_address = jikes_local_address,
    .finish = finish,
};

static enum truestack_ending walk_stack(void *state, struct truestack_walk *host)
{
    const struct managed_walker *walker = state;
    const struct jikes_steps *steps = walker->steps;
    struct jikes_browser browser = {.walker = walker, .steps = steps, .host = host};
    if (!walker->module)
        return host->give_up(host, "no module is a boot image");
    if (!host->read_word(host, walker->thread.address + THREAD_FP, &browser.field))
        return host->give_up(host, "cannot read the thread");
    browser.descents = walker->code_table.length / sizeof(struct jikes_compiled_method);

    struct jikes_frame frame;
    uint64_t count = 0;
    enum jikes_step step = skip_hidden(&browser, newest_frame(&browser, &frame), &frame);
    for (; step == STEP_FOUND; step = jikes_step_up(&browser, &frame))
        if (count++ < walker->limit &&
            !(steps->report_frame(&browser, &frame) && steps->report_methods(&browser, &frame)))
            return host->give_up(host, "cannot read a method's tables or locals");
    if (step == STEP_FAILED)
        return host->give_up(host, "the next frame cannot be read, or is not a Java frame");
    return steps->finish(&browser, count);
}

const char *jikes_walker_open(const struct truestack_target *target,
                              const struct jikes_steps *steps, uint64_t limit, void **state)
{
    static const struct managed_symbols symbols = {"mainThread", "compiledMethods", "methods"};
    return managed_open(target, (struct managed_walker){&symbols, steps, .limit = limit}, state);
}

static const char *open_reference(const struct truestack_target *target, const char *options,
                                  void **state)
{
    uint64_t limit = 0;
    return managed_parse_limit(options, &limit)
               ? jikes_walker_open(target, &jikes_steps, limit, state)
               : "its only option is limit=N";
}

const struct truestack_unwinder jikes_unwinder = {
    .size = sizeof jikes_unwinder,
    .api_version = TRUESTACK_API_VERSION,
    .name = "jikes",
    .about = "the reference for Jikes RVM: its Java frames, with inlining and locals",
    .arches = "x86_64",
    .reads = MANAGED_NATIVE_TABLES,
    .reports = TRUESTACK_REPORTS_SP | TRUESTACK_REPORTS_LOGICAL_FRAMES | TRUESTACK_REPORTS_LOCALS |
               TRUESTACK_REPORTS_IDENTITY,
    .open = open_reference,
    .close = managed_close,
    .module_loaded = managed_module_loaded,
    .module_unloaded = managed_module_unloaded,
    .walk = walk_stack,
    .runtimes = "jikes",
    .hides = TRUESTACK_NATIVE | TRUESTACK_INVISIBLE,
};
