#include "jikes/methods.h"

enum {
    OP_CALL = 0xe8,
    CALL_SIZE = 5,
    WORD_SIZE = 8,
    BASELINE_LOCALS = -32,
    BRIDGE_LOCALS = -72,
};

struct visit {
    const struct jikes_browser *browser;
    struct truestack_walk *host;
    const struct jikes_frame *frame;
    /** Of the pc, in the method's code. */
    uint64_t offset;
    /** The last one reported. */
    struct jikes_method method;
};

static bool report_method(struct visit *visit, uint64_t id, int32_t bci, uint32_t flags)
{
    uint64_t type = visit->frame->method.type;
    char name[JIKES_NAME_SIZE];
    const struct truestack_logical_frame logical = {
        .size = sizeof logical,
        .method = name,
        .bci = bci,
        .kind = type == JIKES_TRAP  ? TRUESTACK_STUB
                : type == JIKES_JNI ? TRUESTACK_NATIVE_METHOD
                                    : TRUESTACK_COMPILED,
        .compiler = type == JIKES_BASELINE ? "baseline"
                    : type == JIKES_OPT    ? "opt"
                                           : NULL,
        .flags = flags,
    };
    return jikes_method(visit->host, visit->browser->walker->methods, id, &visit->method) &&
           jikes_string(visit->host, visit->method.name, name) &&
           visit->host->report_logical(visit->host, &logical);
}

/** A long or a double is in the second of its slots. */
uint64_t jikes_local_address(const struct jikes_frame *frame, const struct jikes_variable *variable)
{
    bool is_wide = variable->type == 'J' || variable->type == 'D';
    int64_t first = frame->method.is_bridge ? BRIDGE_LOCALS : BASELINE_LOCALS;
    return frame->fp + (uint64_t)first - (variable->slot + is_wide) * WORD_SIZE;
}

static bool report_local(const struct visit *visit, uint64_t index)
{
    struct truestack_walk *host = visit->host;
    struct jikes_variable variable;
    char name[JIKES_NAME_SIZE];
    if (!jikes_element(host, visit->method.locals, index, &variable, sizeof variable) ||
        !jikes_string(host, variable.name, name))
        return false;
    struct truestack_local local = {
        .size = sizeof local,
        .slot = (uint32_t)variable.slot,
        .type = (char)variable.type,
        .is_reference = variable.type == 'L',
        .is_live = variable.is_live,
        .name = *name ? name : NULL,
    };
    uint64_t address = visit->browser->steps->local_address(visit->frame, &variable);
    return (!local.is_live || host->read_word(host, address, &local.value)) &&
           host->report_local(host, &local);
}

static bool report_baseline(struct visit *visit)
{
    const struct jikes_frame *frame = visit->frame;
    // A return address is past the instruction that it belongs to, and an exact pc is not.
    uint64_t offset = visit->offset + frame->is_interrupted;
    int32_t bci = 0;
    bool is_returning = false;
    if (!jikes_baseline_bci(visit->host, &frame->method, offset, &bci, &is_returning) ||
        !report_method(visit, frame->method.method, bci, 0))
        return false;
    for (uint64_t i = 0; bci >= 0 && !is_returning && i < visit->method.locals.count; i++)
        if (!report_local(visit, i))
            return false;
    return true;
}

bool jikes_next_inlining(const struct jikes_browser *browser, const struct jikes_frame *frame,
                         struct jikes_inlining *inlining)
{
    return jikes_inlining(browser->host, &frame->method, inlining->parent, inlining);
}

static bool report_optimised(struct visit *visit)
{
    const struct jikes_frame *frame = visit->frame;
    struct jikes_map_entry entry;
    uint8_t opcode = 0;
    // The map has only return addresses, but a call is as good as the place that it returns to.
    if ((frame->is_interrupted && !visit->host->read(visit->host, frame->pc, &opcode, 1)) ||
        !jikes_map_entry(visit->host, &frame->method,
                         visit->offset + (opcode == OP_CALL ? CALL_SIZE : 0), &entry))
        return false;
    if (entry.index < 0)
        return report_method(visit, frame->method.method, TRUESTACK_NO_BCI, TRUESTACK_FRAME_GUESS);

    struct jikes_inlining inlining = {.call_site = entry.bci, .parent = entry.index};
    do {
        int32_t bci = inlining.call_site;
        if (!visit->browser->steps->next_inlining(visit->browser, frame, &inlining) ||
            !report_method(visit, (uint64_t)inlining.method, bci, 0))
            return false;
    } while (inlining.parent >= 0);
    return true;
}

bool jikes_report_methods(const struct jikes_browser *browser, const struct jikes_frame *frame)
{
    struct visit visit = {browser, browser->host, frame,
                          .offset = frame->pc - frame->method.code.address};
    if (frame->method.type == JIKES_BASELINE)
        return report_baseline(&visit);
    if (frame->method.type == JIKES_OPT)
        return report_optimised(&visit);
    return report_method(&visit, frame->method.method, TRUESTACK_NO_BCI, 0);
}
