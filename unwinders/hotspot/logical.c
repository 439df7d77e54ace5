#include "hotspot/logical.h"

#include "hotspot/methods.h"
#include "hotspot/scopes.h"

#include <inttypes.h>

enum {
    /** Tiers 1 to 3 are C1's. */
    C2_LEVEL = 4,
};

uint32_t hs_kind_of(const struct hs_frame *frame)
{
    switch (frame->code) {
    case HS_NATIVE:
        return TRUESTACK_NATIVE;
    case HS_INTERPRETER:
        return TRUESTACK_INTERPRETED;
    case HS_NMETHOD:
        return TRUESTACK_COMPILED;
    case HS_NATIVE_WRAPPER:
        return TRUESTACK_NATIVE_METHOD;
    default:
        return TRUESTACK_STUB;
    }
}

/**
 * Like the two that follow, it reports nothing that rests on a failed read. A host that refuses it
 * refuses the next frame too, which ends the walk.
 */
static void report(struct hs_walk *walk, struct truestack_logical_frame logical)
{
    logical.size = sizeof(logical);
    if (!walk->guest.has_failed)
        walk->guest.host->report_logical(walk->guest.host, &logical);
}

static void report_method(struct hs_walk *walk, const struct hs_method *method,
                          struct truestack_logical_frame logical)
{
    char name[HS_NAME_SIZE];
    hs_name_method(walk, method, name);
    logical.method = name;
    report(walk, logical);
}

static void report_local(struct hs_walk *walk, struct truestack_local local)
{
    local.size = sizeof(local);
    local.is_reference = local.type == 'L';
    if (!walk->guest.has_failed)
        walk->guest.host->report_local(walk->guest.host, &local);
}

static bool is_wide(char type)
{
    return type == 'J' || type == 'D';
}

/** Slots have no tags, so it lists only those that the table of variables describes. */
static void report_interpreted_locals(struct hs_walk *walk, const struct hs_method *method,
                                      int32_t bci, uint64_t locals)
{
    struct hs_variable variable;
    hs_enter_scope(walk, method, bci);
    for (uint32_t slot = 0; slot < method->max_locals; slot++) {
        if (!hs_find_variable(walk, method, slot, &variable))
            continue;
        uint64_t address = locals - (uint64_t)(slot + is_wide(variable.type)) * HS_WORD;
        // An int or a float is stored as four bytes, at the slot's own address.
        size_t size = variable.type == 'I' || variable.type == 'F' ? sizeof(int32_t) : HS_WORD;
        report_local(walk, (struct truestack_local){
                               .slot = slot,
                               .type = variable.type,
                               .is_live = true,
                               .name = variable.name,
                               .value = hs_read(&walk->guest, address, size),
                           });
    }
}

/** The frame's copy of the bytecode pointer is brought up to date only before a call. */
static uint64_t current_bcp(struct hs_walk *walk, const struct hs_frame *frame,
                            const struct hs_method *method, uint64_t saved)
{
    uint64_t live;
    bool is_live = frame->codelet.role != HS_RETURN_ENTRY &&
                   hs_find_register(walk, frame, walk->arch->bcp_register, &live) &&
                   live - method->bytecodes < method->code_size;
    return is_live ? live : saved;
}

static void report_interpreted(struct hs_walk *walk, const struct hs_frame *frame)
{
    struct hs_activation activation = walk->arch->read_activation(walk, frame);
    struct truestack_logical_frame logical = {.bci = TRUESTACK_NO_BCI,
                                              .kind = TRUESTACK_INTERPRETED};
    if (!activation.method && !activation.locals)
        return;
    struct hs_method method = hs_read_method(walk, activation.method);
    if (method.is_native)
        logical.kind = TRUESTACK_NATIVE_METHOD;
    if (method.is_native || !activation.locals) {
        report_method(walk, &method, logical);
        return;
    }

    uint64_t bci = current_bcp(walk, frame, &method, activation.saved_bcp) - method.bytecodes;
    if (bci >= method.code_size)
        hs_fail(&walk->guest, "0x%" PRIx64 " is not in the frame's method", activation.saved_bcp);
    logical.bci = (int32_t)bci;
    report_method(walk, &method, logical);
    report_interpreted_locals(walk, &method, logical.bci, activation.locals);
}

static void report_value(struct hs_walk *walk, const struct hs_method *method, uint32_t slot,
                         struct hs_value value)
{
    struct hs_variable variable;
    bool is_named = hs_find_variable(walk, method, slot, &variable);
    if (is_named && !value.type)
        value.type = variable.type;
    if (value.state == HS_VALUE_DEAD || value.state == HS_VALUE_KNOWN)
        report_local(walk, (struct truestack_local){.slot = slot,
                                                    .type = value.type,
                                                    .is_live = value.state == HS_VALUE_KNOWN,
                                                    .name = is_named ? variable.name : NULL,
                                                    .value = value.bits});
}

/** A long or a double has its value in its second slot, so this looks one slot ahead. */
static void report_compiled_locals(struct hs_walk *walk, const struct hs_frame *frame,
                                   const struct hs_method *method, const struct hs_scope *scope)
{
    struct hs_values values = hs_begin_values(walk, scope);
    struct hs_value value = hs_next_value(walk, frame, &values);
    hs_enter_scope(walk, method, scope->bci);
    for (uint32_t slot = 0; slot < method->max_locals; slot++) {
        struct hs_value next = hs_next_value(walk, frame, &values);
        bool is_pair = is_wide(next.type);
        report_value(walk, method, slot, is_pair ? next : value);
        value = is_pair ? (struct hs_value){.state = HS_VALUE_LOST} : next;
    }
}

static struct hs_method method_of_blob(struct hs_walk *walk, const struct hs_blob *blob)
{
    return hs_read_method(walk,
                          hs_word(&walk->guest, blob->address + walk->structs->nmethod.method));
}

static void report_compiled(struct hs_walk *walk, const struct hs_frame *frame)
{
    const struct hs_blob *blob = &frame->blob;
    bool is_waiting = !frame->state.interrupted;
    // A PcDesc describes the instructions that end at its pc.
    uint64_t pc = frame->original_pc ? frame->original_pc : frame->state.pc + !is_waiting;
    struct hs_pc_desc desc = hs_find_pc_desc(walk, frame, pc);
    bool is_at_safepoint = (is_waiting || frame->original_pc) && desc.is_exact;
    uint64_t level =
        hs_read(&walk->guest, blob->address + walk->structs->nmethod.level,
                walk->structs->version >= HS_NARROW_LEVEL ? sizeof(int8_t) : sizeof(int32_t));
    struct truestack_logical_frame logical = {
        .bci = TRUESTACK_NO_BCI,
        .kind = TRUESTACK_COMPILED,
        .compiler = level == C2_LEVEL ? "c2" : "c1",
        .flags = is_at_safepoint || walk->structs->describes_every_pc ? 0 : TRUESTACK_FRAME_GUESS,
    };
    if (!desc.scope) {
        struct hs_method method = method_of_blob(walk, blob);
        report_method(walk, &method, logical);
    }
    for (uint32_t offset = desc.scope; offset && !walk->guest.has_failed;) {
        struct hs_scope scope = hs_read_scope(walk, frame, offset);
        struct hs_method method = hs_read_method(walk, scope.method);
        logical.bci = scope.bci;
        report_method(walk, &method, logical);
        if (is_waiting && is_at_safepoint && scope.locals)
            report_compiled_locals(walk, frame, &method, &scope);
        offset = scope.parent;
    }
}

void hs_report_methods(struct hs_walk *walk, const struct hs_frame *frame)
{
    struct truestack_logical_frame logical = {
        .method = frame->blob.name, .bci = TRUESTACK_NO_BCI, .kind = hs_kind_of(frame)};
    if (frame->code == HS_INTERPRETER) {
        report_interpreted(walk, frame);
    } else if (frame->code == HS_NMETHOD) {
        report_compiled(walk, frame);
    } else if (frame->code == HS_NATIVE_WRAPPER) {
        struct hs_method method = method_of_blob(walk, &frame->blob);
        report_method(walk, &method, logical);
    } else if (frame->code != HS_NATIVE) {
        report(walk, logical);
    }
}
