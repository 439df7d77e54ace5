#include "hotspot/senders.h"

#include "hotspot/code_cache.h"
#include "hotspot/lookahead.h"
#include "hotspot/scopes.h"

enum {
    RECORD_SIZE = 2 * HS_WORD,
    /** A method has at most 255 arguments, which an adapter may spread over two words each. */
    EXTENSION_LIMIT = 512 * HS_WORD,
};

struct search {
    struct hs_walk *walk;
    const struct hs_frame *frame;
    const struct hs_conventions *conventions;
    uint32_t sp;
    uint32_t fp;
    struct unwind_frame *caller;
    /** The method of an interpreter frame that is still being made, or 0. */
    uint64_t entered_method;
};

/** The caller's registers once the frame is gone. */
struct sender {
    struct hs_term pc;
    struct hs_term sp;
    struct hs_term fp;
};

static bool lies_in(struct hs_term address, uint64_t begin, uint64_t end)
{
    return !address.unknown && address.offset >= begin && address.offset < end;
}

static struct hs_term slot(const struct search *search, const struct hs_path *path,
                           struct hs_term base, int index)
{
    return hs_path_load(search->walk, path, hs_term_plus(base, (int64_t)index * HS_WORD));
}

static enum hs_sighting found(const struct search *search, struct sender sender)
{
    if (sender.pc.unknown || sender.sp.unknown)
        return HS_DEAD_END;
    hs_resume_at(search->walk, search->caller, sender.pc.offset, sender.sp.offset);
    if (!sender.fp.unknown)
        unwind_frame_set(search->caller, search->fp, sender.fp.offset);
    return HS_FOUND;
}

/** As at a function's first instruction or its last. */
static struct sender bare_sender(const struct search *search, const struct hs_path *path)
{
    const struct hs_conventions *conventions = search->conventions;
    struct hs_term sp = path->registers[search->sp];
    return (struct sender){conventions->pushed_by_call ? slot(search, path, sp, 0)
                                                       : path->registers[conventions->link],
                           hs_term_plus(sp, conventions->pushed_by_call),
                           path->registers[search->fp]};
}

/** As at a jump to the caller's exception handler. */
static struct sender throwing_sender(const struct search *search, const struct hs_path *path)
{
    return (struct sender){path->registers[search->conventions->exception_pc],
                           path->registers[search->sp], path->registers[search->fp]};
}

static bool throws(const struct search *search, const struct hs_instruction *instruction)
{
    uint8_t through = instruction->target.base;
    return instruction->flow == HS_JUMP && through < HS_REGISTER_COUNT &&
           search->conventions->handler_registers >> through & 1;
}

/** The frame has its blob's size, under `excess` bytes. */
static enum hs_sighting found_whole(const struct search *search, const struct hs_path *path,
                                    int64_t excess)
{
    struct hs_term sp =
        hs_term_plus(path->registers[search->sp], excess + (int64_t)search->frame->blob.frame_size);
    return found(search,
                 (struct sender){slot(search, path, sp, -1), sp, slot(search, path, sp, -2)});
}

/** A frame is whole wherever the collector can stop it. */
static enum hs_sighting observe_safepoint(const struct search *search, const struct hs_path *path,
                                          const struct hs_instruction *instruction)
{
    uint64_t pc = path->pc + (instruction->flow == HS_CALL ? instruction->size : 0);
    if (hs_is_safepoint(search->walk, search->frame, pc))
        return found_whole(search, path, 0);
    return HS_GO_ON;
}

static enum hs_sighting observe_nmethod(void *context, const struct hs_path *path,
                                        const struct hs_instruction *instruction,
                                        struct hs_term target)
{
    const struct search *search = context;
    const struct hs_nmethod *nmethod = &search->frame->nmethod;
    bool is_call = instruction->flow == HS_CALL;
    // A deopt handler makes itself the return address, and then jumps.
    if (path->pc >= nmethod->deopt_handler)
        return found_whole(search, path, is_call ? 0 : search->conventions->pushed_by_call);
    if (path->pc >= nmethod->exception_handler)
        return found_whole(search, path, 0);
    if (is_call || instruction->flow == HS_POLL)
        return observe_safepoint(search, path, instruction);
    // Only a switch jumps within the method by way of a register or a table.
    const struct hs_blob *blob = &search->frame->blob;
    if (instruction->flow != HS_RETURN &&
        (target.unknown || lies_in(target, blob->code_begin, blob->code_end)))
        return found_whole(search, path, 0);
    // On AArch64, C1 calls some stubs by a jump. No caller's return address is like theirs.
    struct sender sender = bare_sender(search, path);
    if (instruction->flow != HS_RETURN && lies_in(sender.pc, blob->code_begin, nmethod->stubs) &&
        !hs_is_safepoint(search->walk, search->frame, sender.pc.offset))
        return found_whole(search, path, 0);
    return found(search, sender);
}

/** Code that is called as C is called gives back C's registers. */
static enum hs_sighting found_return(const struct search *search, const struct hs_path *path)
{
    if (found(search, bare_sender(search, path)) != HS_FOUND)
        return HS_DEAD_END;
    for (uint32_t i = 0; i < search->conventions->register_count; i++) {
        if (search->frame->code == HS_ROUTINES && i != search->sp && !path->registers[i].unknown &&
            search->conventions->preserved >> i & 1)
            unwind_frame_set(search->caller, hs_dwarf_number(i), path->registers[i].offset);
    }
    return HS_FOUND;
}

/** The interpreter is told its sender's sp, since an adapter may have made room for arguments. */
static enum hs_sighting found_extended(const struct search *search, const struct hs_path *path)
{
    struct sender sender = bare_sender(search, path);
    struct hs_term told = path->registers[search->conventions->sender_sp];
    if (!told.unknown && (sender.sp.unknown || told.offset - sender.sp.offset <= EXTENSION_LIMIT))
        sender.sp = told;
    return found(search, sender);
}

static enum hs_sighting found_by_record(const struct search *search, const struct hs_path *path,
                                        struct hs_term sp)
{
    struct hs_term fp = path->registers[search->fp];
    return found(search, (struct sender){slot(search, path, fp, 1), sp, slot(search, path, fp, 0)});
}

/** The jump with which a RuntimeStub or a native wrapper ends. */
static enum hs_sighting observe_exit(const struct search *search, const struct hs_path *path,
                                     struct hs_term target)
{
    struct hs_frame next = {.state = {.pc = target.offset, .interrupted = true}};
    if (!target.unknown)
        hs_find_code(search->walk, &next);
    // It has popped its return address, and goes to the handler that it has looked up for that.
    if (target.unknown || next.code == HS_NMETHOD || next.code == HS_INTERPRETER) {
        struct sender sender = throwing_sender(search, path);
        if (search->conventions->pushed_by_call || sender.pc.unknown)
            sender.pc = slot(search, path, sender.sp, -1);
        return found(search, sender);
    }
    // C1's stubs leave their frame to the one that forwards exceptions.
    if (next.code == HS_STUB && search->frame->code == HS_STUB)
        return found_by_record(search, path,
                               hs_term_plus(path->registers[search->fp], RECORD_SIZE));
    return found(search, bare_sender(search, path));
}

static enum hs_sighting observe_stub(void *context, const struct hs_path *path,
                                     const struct hs_instruction *instruction,
                                     struct hs_term target)
{
    const struct search *search = context;
    const struct hs_blob *blob = &search->frame->blob;
    enum hs_code code = search->frame->code;
    if (instruction->flow == HS_POLL)
        return HS_GO_ON;
    if (instruction->flow == HS_CALL)
        return observe_safepoint(search, path, instruction);
    if (code == HS_DEOPTIMISER)
        return HS_DEAD_END;
    if (instruction->flow == HS_RETURN)
        return found_return(search, path);
    if (code == HS_ADAPTER && instruction->target.base != HS_ZERO)
        return found_extended(search, path);
    if (code == HS_ADAPTER || code == HS_DISPATCHER || code == HS_HANDLE_ADAPTER)
        return found(search, bare_sender(search, path));
    if (throws(search, instruction))
        return found(search, throwing_sender(search, path));
    if (lies_in(target, blob->code_begin, blob->code_end))
        return HS_GO_ON;
    return code != HS_STUB && target.unknown ? HS_DEAD_END : observe_exit(search, path, target);
}

static enum hs_sighting found_interpreted(struct search *search, const struct hs_path *path)
{
    struct hs_term fp = path->registers[search->fp];
    struct hs_term last = hs_term_plus(fp, (int64_t)search->conventions->last_made_slot * HS_WORD);
    if (search->frame->codelet.role == HS_METHOD_ENTRY &&
        hs_path_has_pushed(search->walk, path, last)) {
        struct hs_term method = slot(search, path, fp, HS_METHOD_SLOT);
        if (method.unknown)
            return HS_DEAD_END;
        search->entered_method = method.offset;
    }
    return found_by_record(search, path, slot(search, path, fp, HS_SENDER_SP_SLOT));
}

static enum hs_sighting observe_interpreter(void *context, const struct hs_path *path,
                                            const struct hs_instruction *instruction,
                                            struct hs_term target)
{
    struct search *search = context;
    const struct hs_frame *frame = search->frame;
    enum hs_codelet_role role = frame->codelet.role;
    enum hs_flow flow = instruction->flow;
    bool calls_without_frame = role == HS_INTRINSIC_ENTRY || role == HS_EXCEPTION_HANDLING;
    if (flow == HS_POLL || (flow == HS_CALL && calls_without_frame))
        return HS_GO_ON;
    if (flow == HS_CALL || flow == HS_DISPATCH)
        return found_interpreted(search, path);

    bool is_indirect = flow == HS_JUMP && instruction->target.base != HS_ZERO;
    if (role == HS_EXCEPTION_HANDLING && is_indirect)
        return throws(search, instruction) ? found(search, throwing_sender(search, path))
                                           : found_interpreted(search, path);
    if (is_indirect && !target.unknown &&
        (search->conventions->pushed_by_call || role == HS_INTRINSIC_ENTRY))
        return found(search, (struct sender){target, path->registers[search->sp],
                                             path->registers[search->fp]});
    if (flow != HS_RETURN && lies_in(target, frame->blob.code_begin, frame->blob.code_end))
        return role == HS_INTRINSIC_ENTRY ? found_extended(search, path)
                                          : found_interpreted(search, path);
    // Only a branch's jump to compiled code has a target that the path cannot know.
    if (is_indirect && target.unknown && role != HS_REMOVAL)
        return HS_DEAD_END;
    // The interpreter reaches the VM through a subroutine within the codelet.
    struct sender sender = bare_sender(search, path);
    if (lies_in(sender.pc, frame->codelet.begin, frame->codelet.end))
        return found_interpreted(search, path);
    return found(search, sender);
}

static bool has_whole_interpreter_frame(const struct hs_frame *frame)
{
    switch (frame->codelet.role) {
    case HS_BYTECODE:
    case HS_RETURN_ENTRY:
        return true;
    case HS_METHOD_ENTRY:
    case HS_REMOVAL:
        return !frame->state.interrupted;
    default:
        return false;
    }
}

static struct search look_ahead(struct hs_walk *walk, const struct hs_frame *frame,
                                hs_observer *observe, struct unwind_frame *caller)
{
    const struct truestack_target *target = walk->guest.host->target;
    struct search search = {
        walk, frame, walk->arch->conventions, target->sp_register, target->fp_register, caller, 0};
    if (!hs_look_ahead(walk, frame, observe, &search))
        hs_cannot_tell(walk, frame);
    return search;
}

static void leave_frameless(struct hs_walk *walk, const struct hs_frame *frame,
                            struct unwind_frame *caller)
{
    const struct hs_conventions *conventions = walk->arch->conventions;
    uint64_t sp = hs_sp(walk, frame);
    hs_resume_at(walk, caller,
                 conventions->pushed_by_call ? hs_word(&walk->guest, sp)
                                             : hs_register(walk, frame, conventions->link),
                 sp + conventions->pushed_by_call);
    hs_pass_register(frame, caller, walk->guest.host->target->fp_register);
}

/**
 * At a poll in a loop there was no call. The handler fills in its own return address, and in the
 * end moves that past the poll.
 */
static void return_to_poll(struct hs_walk *walk, const struct hs_frame *frame,
                           struct unwind_frame *caller)
{
    uint64_t field = walk->structs->thread.poll_pc;
    if (!field)
        return;
    uint64_t thread = hs_register(walk, frame, walk->arch->conventions->thread);
    struct hs_frame poll = {.state = {.pc = hs_word(&walk->guest, thread + field)}};
    hs_find_code(walk, &poll);
    if (poll.code == HS_NMETHOD && hs_is_safepoint(walk, &poll, poll.state.pc))
        caller->pc = poll.state.pc;
}

void hs_leave_generated(struct hs_walk *walk, const struct hs_frame *frame,
                        struct unwind_frame *caller)
{
    const struct truestack_target *target = walk->guest.host->target;
    // An anchor need not give the fp, but it names only whole frames.
    bool is_from_anchor = !unwind_set_has(&frame->state.known, target->fp_register) &&
                          !frame->state.interrupted && frame->blob.frame_size;
    if (frame->code == HS_FRAMELESS) {
        leave_frameless(walk, frame, caller);
    } else if (frame->code == HS_INTERPRETER && has_whole_interpreter_frame(frame)) {
        uint64_t fp = hs_register(walk, frame, target->fp_register);
        hs_leave_by_record(walk, fp, hs_slot(walk, fp, HS_SENDER_SP_SLOT), caller);
    } else if (frame->code == HS_INTERPRETER) {
        look_ahead(walk, frame, observe_interpreter, caller);
    } else if (frame->is_whole || is_from_anchor) {
        uint64_t sp = hs_sp(walk, frame) + frame->blob.frame_size;
        hs_leave_by_record(walk, sp - RECORD_SIZE, sp, caller);
    } else {
        look_ahead(walk, frame, frame->code == HS_NMETHOD ? observe_nmethod : observe_stub, caller);
    }
    if (frame->code == HS_SAFEPOINT_HANDLER && frame->state.interrupted)
        return_to_poll(walk, frame, caller);
    // A frame that has given up its return address lies no higher than its caller's sp.
    if (!walk->reached && !frame->state.interrupted && !walk->guest.has_failed)
        walk->reached = caller->registers[target->sp_register] - 1;
}

/** Says whether the frame pointer is the frame's own, with its slots still above the sp. */
static bool stands(struct hs_walk *walk, const struct hs_frame *frame,
                   const struct unwind_frame *caller)
{
    uint32_t number = walk->guest.host->target->fp_register;
    uint64_t fp = hs_register(walk, frame, number);
    return fp > hs_sp(walk, frame) &&
           !(unwind_set_has(&caller->known, number) && caller->registers[number] == fp);
}

struct hs_activation hs_read_activation(struct hs_walk *walk, const struct hs_frame *frame)
{
    const struct hs_conventions *conventions = walk->arch->conventions;
    if (!has_whole_interpreter_frame(frame)) {
        struct unwind_frame caller;
        uint64_t method = look_ahead(walk, frame, observe_interpreter, &caller).entered_method;
        if (method || walk->guest.has_failed || !stands(walk, frame, &caller))
            return (struct hs_activation){.method = method};
    }
    uint64_t fp = hs_register(walk, frame, walk->guest.host->target->fp_register);
    uint64_t locals = hs_slot(walk, fp, conventions->locals_slot);
    return (struct hs_activation){
        hs_slot(walk, fp, HS_METHOD_SLOT), hs_slot(walk, fp, conventions->locals_slot - 1),
        walk->structs->version >= HS_RELATIVE_LOCALS ? fp + locals * HS_WORD : locals};
}
