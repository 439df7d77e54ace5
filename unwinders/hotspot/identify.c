/* Telling what code a frame is in, and where it truly is. */
#include "hotspot/code_cache.h"
#include "hotspot/scopes.h"
#include "hotspot/walker.h"

#include <inttypes.h>

bool hs_has_vm(struct hs_walk *walk)
{
    struct hs_vm *vm = walk->vm;
    if (vm->libjvm && !vm->is_read) {
        hs_read_structs(&walk->guest, vm->libjvm, &vm->structs);
        vm->is_read = !walk->guest.has_failed;
    }
    walk->guest.avoids_zeros = vm->structs.version >= HS_NO_ZEROS;
    return vm->is_read;
}

static bool is_at_deopt_handler(struct hs_walk *walk, const struct hs_frame *frame)
{
    uint64_t pc = frame->state.pc;
    uint64_t reach = frame->state.interrupted ? walk->arch->quiet_deopt_bytes : 1;
    return pc - frame->nmethod.deopt_handler < reach ||
           pc - frame->nmethod.handle_deopt_handler < reach;
}

/** The callee's return address has been replaced, and the frame keeps the one that it had. */
static void find_original_pc(struct hs_walk *walk, struct hs_frame *frame)
{
    struct hs_guest *guest = &walk->guest;
    const struct hs_blob *blob = &frame->blob;
    uint64_t sp = hs_sp(walk, frame) + guest->host->target->stack_bias;
    int32_t offset = hs_int(guest, blob->address + walk->structs->nmethod.original_pc);
    frame->original_pc = hs_word(guest, sp + (uint64_t)offset);
    if (frame->original_pc <= blob->code_begin || frame->original_pc > blob->code_end)
        hs_fail(guest, "the deoptimised frame's pc, 0x%" PRIx64 ", is not in its method",
                frame->original_pc);
    if (!frame->state.interrupted)
        frame->state.pc = frame->original_pc;
}

static void identify_in_nmethod(struct hs_walk *walk, struct hs_frame *frame)
{
    uint64_t pc = frame->state.pc;
    if (is_at_deopt_handler(walk, frame)) {
        find_original_pc(walk, frame);
        frame->is_whole = true;
    } else if (!frame->state.interrupted) {
        frame->is_whole |= pc > frame->nmethod.exception_handler;
    } else if (pc >= frame->nmethod.stubs && pc < frame->nmethod.exception_handler) {
        frame->code = HS_FRAMELESS;
    }
}

void hs_identify(struct hs_walk *walk, struct hs_frame *frame)
{
    const struct cfi_row *row;
    frame->code = HS_NATIVE;
    frame->original_pc = 0;
    bool has_row = cfi_walk_row(walk->native, unwind_lookup_pc(&frame->state), &row) == CFI_FOUND;
    frame->is_trampoline = has_row && row->signal_frame;
    if (has_row || !hs_has_vm(walk))
        return;
    hs_find_code(walk, frame);
    bool is_waiting = frame->code != HS_NATIVE && !frame->state.interrupted;
    if (is_waiting && walk->arch->unextend)
        walk->arch->unextend(walk, frame);
    frame->is_whole = is_waiting && hs_is_safepoint(walk, frame, frame->state.pc);
    if (frame->code == HS_NMETHOD)
        identify_in_nmethod(walk, frame);
}
