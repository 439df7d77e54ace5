#include "emulated/runtimes/hotspot/live/activation.h"

enum {
    /* An interpreted frame, in bytes from its frame pointer. */
    RETURN_ADDRESS = 8,
    SENDER_SP = -8,
    METHOD = -24,
    REBUILT_LIMIT = 256,
    /** An adapter of method handles pops its return address and one argument. */
    POPPED_LIMIT = 16,
};

static const struct source_note stub_source = {.kind = KIND_STUB};

static void set_source(struct chain *chain, const struct source_note *source)
{
    if (chain->origin.source != source)
        JOURNAL_SET_POINTER(&chain->guest->journal, chain->origin.source, source);
}

static const struct method_notes *running_method(const struct chain *chain)
{
    return chain->origin.source ? chain->origin.source->details : NULL;
}

static uint64_t present_fp(const struct follower *follower)
{
    return guest_register(follower->chain->guest, follower->chain->guest->arch->fp_register);
}

bool has_interpreted_frame(const struct follower *follower)
{
    const struct true_frame *top = follower->chain->top;
    const struct guest *guest = follower->chain->guest;
    // AArch64 raises the sp above the frame's slots before it restores the frame pointer.
    return (!top || top->registers[follower->fp_index] != present_fp(follower)) &&
           guest_register(guest, guest->arch->sp_register) < present_fp(follower);
}

/** That of an activation which begins there. */
static const struct source_note *source_at_entry(struct follower *follower,
                                                 const struct arrival *to)
{
    const struct code *code = to->code;
    if (!code)
        return NULL;
    if (code->role == CODE_METHOD_ENTRY)
        return interpreted_method(
                   &follower->cache.methods,
                   guest_register(follower->chain->guest, follower->registers->method))
            ->at_edge;
    // The intrinsics of method handles are nmethods that only dispatch.
    bool makes_frame = code->role == CODE_NMETHOD && to->pc < code->stubs &&
                       code->frame_size >= 2 * sizeof(uint64_t);
    return makes_frame ? code->method->at_edge : &stub_source;
}

bool activation_call(struct follower *follower, const struct code *from, uint64_t call_pc,
                     uint64_t resume, uint64_t sp, const struct arrival *to)
{
    struct chain *chain = follower->chain;
    const struct method_notes *method = running_method(chain);
    struct true_frame *frame = chain_new_frame(chain, resume, sp);
    frame->call_pc = call_pc;
    if (method && method == from->method) {
        frame->origin.source =
            note_at_call(&follower->cache.methods, method, resume - from->symbol.address);
        frame->redirected_pc = from->deopt_handler;
    } else if (method && chain->origin.source == method->at_edge &&
               has_interpreted_frame(follower)) {
        frame->origin.source = method->in_body;
    }
    if (!chain_push(chain, frame, to->pc, follower->error))
        return false;
    set_source(chain, source_at_entry(follower, to));
    return true;
}

void activation_replace(struct follower *follower, const struct arrival *to)
{
    struct chain *chain = follower->chain;
    if (chain->origin.source == &unknown_source)
        return;
    // An adapter has made room for the interpreter's arguments, which the callee will pop.
    bool is_interpreted = to->code && is_codelet(to->code);
    uint64_t entry_sp = is_interpreted ? chain->entry_sp : to->entry_sp;
    if (chain->top)
        journal_set(&chain->guest->journal, &chain->top->sp_at_tail_call,
                    entry_sp == chain->top->sp ? 0 : entry_sp);
    chain_enter(chain, (struct origin){to->pc, to->pc, source_at_entry(follower, to)}, entry_sp);
}

static bool waits_there(struct follower *follower, const struct true_frame *frame,
                        const struct arrival *to)
{
    if (frame->interrupted)
        return false;
    if (to->code->role == CODE_NMETHOD)
        return code_covers(to->code, frame->call_pc) && frame->sp == to->sp;
    bool has_same_fp = frame->registers[follower->fp_index] == present_fp(follower);
    if (!is_codelet(to->code))
        return frame->pc == to->pc ? has_same_fp || frame->sp == to->sp
                                   : has_same_fp && code_covers(to->code, frame->call_pc);
    const struct code *own = code_at(&follower->cache, frame->call_pc);
    return has_same_fp && own && is_codelet(own);
}

void activation_land(struct follower *follower, const struct arrival *to)
{
    struct chain *chain = follower->chain;
    struct true_frame *frame = chain->top;
    while (frame && frame->origin.source && !waits_there(follower, frame, to))
        frame = frame->caller;
    if (frame && frame->origin.source) {
        uint64_t waited_at = frame->pc;
        frame->returned = true;
        frame->changed = UINT32_MAX;
        chain_unwind_to(chain, frame);
        journal_set(&chain->guest->journal, &chain->origin.landing, waited_at);
        return;
    }
    while (chain->top && chain->top->origin.source && chain->top->sp <= to->sp)
        chain_unwind_to(chain, chain->top);
    set_source(chain, &unknown_source);
}

/** Only the VM's own words in the new frames say what they are. */
bool activation_rebuild(struct follower *follower, const struct arrival *to)
{
    struct chain *chain = follower->chain;
    const struct vm *vm = &follower->vm;
    if (!chain->top || chain->top->is_unknown)
        return true;
    chain_unwind_to(chain, chain->top);
    uint64_t fps[REBUILT_LIMIT] = {present_fp(follower)};
    size_t oldest = 0;
    while (vm_word(vm, fps[oldest] + (uint64_t)SENDER_SP) < chain->entry_sp) {
        if (++oldest == REBUILT_LIMIT) {
            set_source(chain, &unknown_source);
            return true;
        }
        fps[oldest] = vm_word(vm, fps[oldest - 1]);
    }
    for (size_t i = oldest + 1; i-- > 0;) {
        uint64_t method = vm_word(vm, fps[i] + (uint64_t)METHOD);
        set_source(chain, interpreted_method(&follower->cache.methods, method)->in_body);
        if (i == 0)
            break;
        uint64_t resume = vm_word(vm, fps[i - 1] + RETURN_ADDRESS);
        struct true_frame *frame =
            chain_new_frame(chain, resume, vm_word(vm, fps[i - 1] + (uint64_t)SENDER_SP));
        frame->call_pc = resume;
        frame->lacks_sp = true;
        frame->registers[follower->fp_index] = fps[i];
        if (!chain_push(chain, frame, to->pc, follower->error))
            return false;
    }
    return true;
}

static const struct source_note *interpreted_source(struct follower *follower,
                                                    const struct method_notes *method,
                                                    enum way_in way, const struct code *code)
{
    const struct chain *chain = follower->chain;
    if (code->role != CODE_INVOKE)
        return code->role != CODE_METHOD_ENTRY && has_interpreted_frame(follower) ? method->in_body
                                                                                  : method->at_edge;
    uint64_t bci =
        guest_register(chain->guest, follower->registers->bytecode_pointer) - method->bytecodes;
    if (way != BY_INDIRECT_JUMP)
        return chain->origin.source;
    // The bytecode pointer is a second witness of the method.
    return bci < method->bytecode_count
               ? note_at_bytecode(&follower->cache.methods, method, (uint32_t)bci)
               : &unknown_source;
}

void activation_update(struct follower *follower, enum way_in way, const struct arrival *to)
{
    struct chain *chain = follower->chain;
    const struct method_notes *method = running_method(chain);
    const struct code *code = to->code;
    if (!code || chain->origin.source == &unknown_source)
        return;
    bool has_left_frames = !is_codelet(code) && chain->top &&
                           to->sp > chain->entry_sp + POPPED_LIMIT &&
                           to->sp > chain->top->sp + POPPED_LIMIT;
    // After its first call, a deoptimiser takes the stack apart.
    if (has_left_frames || (code->role == CODE_DEOPTIMISER && way == BY_RETURN_FROM_C))
        set_source(chain, &unknown_source);
    else if (!method)
        set_source(chain, &stub_source);
    else if (is_codelet(code))
        set_source(chain, interpreted_source(follower, method, way, code));
    else
        set_source(chain, chain->entry_sp - to->sp >= code->frame_size ? method->in_body
                                                                       : method->at_edge);
}
