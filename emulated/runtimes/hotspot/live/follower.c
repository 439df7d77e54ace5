/* Sorts the transfers of HotSpot's generated code, by the roles of the code at both ends. */
#include "emulated/runtimes/hotspot/live/follower.h"

#include "emulated/runtimes/hotspot/live/activation.h"
#include "emulated/truth/transfer.h"

#include <stdlib.h>

enum {
    /** The stub that catches an exception for the call stub follows it this closely. */
    CATCH_ENTRY_REACH = 512,
};

static const struct interpreter_registers interpreters[] = {
    {"x86_64", .method = 3, .bytecode_pointer = 13},
    {"aarch64", .method = 12, .bytecode_pointer = 22},
};

static void *open_follower(struct chain *chain, const struct module *module,
                           const struct runtime_host *host, struct error *error)
{
    if (!is_libjvm(module))
        return NULL;
    const struct arch *arch = chain->guest->arch;
    struct follower *follower = allocate(1, sizeof *follower);
    *follower = (struct follower){
        .chain = chain,
        .error = error,
        .host = host,
        .libjvm = module,
        .vm.guest = chain->guest,
        .cache = {.methods = {.vm = &follower->vm, .arena = &host->image->arena},
                  .names = &host->image->generated},
    };
    for (size_t i = 0; i < COUNT_OF(interpreters); i++)
        if (strcmp(interpreters[i].arch, arch->name) == 0)
            follower->registers = &interpreters[i];
    while (arch->callee_saved[follower->fp_index] != arch->fp_register)
        follower->fp_index++;
    host->image->generated.symbols.count = 0;
    host->name_thread(host->context, "launcher");
    return follower;
}

static void close_follower(void *context)
{
    struct follower *follower = context;
    method_cache_deinit(&follower->cache.methods);
    free(follower);
}

/** `near` may be NULL. */
static struct arrival arrival_at(struct follower *follower, uint64_t pc, const struct code *near)
{
    const struct guest *guest = follower->chain->guest;
    thread_update_registers(guest->thread, follower->chain->frame_registers |
                                               1UL << follower->registers->method |
                                               1UL << follower->registers->bytecode_pointer);
    uint64_t sp = guest_register(guest, guest->arch->sp_register);
    return (struct arrival){pc,
                            near && code_covers(near, pc) ? near : code_at(&follower->cache, pc),
                            sp, sp + pushed_by_call(guest->arch)};
}

/** The site's `function` remembers its code for the instruction after. */
static struct arrival present_arrival(struct follower *follower, const struct code *near)
{
    struct site *site = follower->chain->guest->thread->site;
    struct arrival arrival = arrival_at(follower, site->pc, near);
    if (!site->module)
        site->function = arrival.code ? &arrival.code->symbol : NULL;
    return arrival;
}

static bool is_entry(const struct arrival *to)
{
    return to->code->role == CODE_METHOD_ENTRY ||
           (to->code->role == CODE_NMETHOD &&
            (to->pc <= to->code->verified_entry || to->pc == to->code->osr_entry));
}

/** The interpreter calls by a jump, with one of its return entries as the return address. */
static bool is_invoke(struct follower *follower, const struct code *from, const struct arrival *to,
                      uint64_t resume)
{
    if (from->role != CODE_INVOKE || (to->code && is_codelet(to->code) && !is_entry(to)))
        return false;
    const struct code *code = code_at(&follower->cache, resume);
    return code && code->role == CODE_RETURN_ENTRY;
}

/** True if it goes on in the middle of some older activation. */
static bool is_landing(const struct follower *follower, const struct code *from,
                       enum transfer transfer, const struct arrival *to)
{
    const struct true_frame *top = follower->chain->top;
    const struct code *code = to->code;
    if (top && to->pc == top->pc && (transfer == TRANSFER_RETURN || from->role != CODE_NMETHOD))
        return true;
    if (is_entry(to) && (transfer != TRANSFER_RETURN || !is_codelet(code)))
        return false;
    if (code->role == CODE_NMETHOD)
        return code != from || transfer == TRANSFER_RETURN;
    if (is_codelet(code))
        return !is_codelet(from) || code->role == CODE_RETURN_ENTRY ||
               (code->role == CODE_EXCEPTION_HANDLING && transfer == TRANSFER_INDIRECT_JUMP &&
                !has_interpreted_frame(follower));
    return top && top->pc == vm_word(&follower->vm, follower->vm.at.call_stub_return) &&
           to->pc - top->pc < CATCH_ENTRY_REACH;
}

/** A jump to other code is a tail call, unless the frame that makes it still stands. */
static bool follow_jump(struct follower *follower, const struct code *from, uint64_t from_pc,
                        const struct arrival *to)
{
    const struct chain *chain = follower->chain;
    if (to->code == from && !(from_pc >= from->stubs && from->role == CODE_NMETHOD && is_entry(to)))
        return true;
    if (to->code && is_codelet(from) && is_codelet(to->code) && !is_entry(to))
        return true;
    uint64_t resume = guest_resume_address(chain->guest);
    if (is_codelet(from) && code_covers(from, resume))
        return activation_call(follower, from, resume, resume, to->entry_sp, to);
    if (from->role == CODE_NMETHOD && to->entry_sp < chain->entry_sp) {
        // On AArch64, C1 calls some stubs by a jump, with another return address than the next.
        if (from_pc < from->stubs && to->code && to->code->role == CODE_STUB &&
            code_covers(from, resume))
            return activation_call(follower, from, from_pc, resume, to->entry_sp, to);
        // A handler passes on the pc at which its frame last waited.
        resume = from_pc >= from->stubs ? chain->origin.landing : from_pc;
        return activation_call(follower, from, resume, resume, chain->entry_sp - from->frame_size,
                               to);
    }
    activation_replace(follower, to);
    return true;
}

static bool follow_call(struct follower *follower, const struct code *from, uint64_t from_pc,
                        const struct arrival *to)
{
    uint64_t resume = guest_resume_address(follower->chain->guest);
    // Such a call only gets a pc onto the stack.
    if (resume == to->pc || (to->code == from && is_codelet(from)))
        return true;
    return activation_call(follower, from, from_pc, resume, to->entry_sp, to);
}

static bool follow_generated(struct follower *follower, const struct site *site,
                             const struct arrival *to)
{
    const struct code *from = (const struct code *)site->function;
    enum transfer transfer = site->instruction.transfer;
    if (transfer == TRANSFER_NONE)
        return true;
    if (transfer == TRANSFER_CALL)
        return follow_call(follower, from, site->pc, to);
    if (transfer < TRANSFER_INDIRECT_JUMP)
        return follow_jump(follower, from, site->pc, to);
    if (!to->code && transfer == TRANSFER_RETURN)
        return follow_transfer(follower->chain, site, follower->error);
    uint64_t resume = from->role == CODE_INVOKE ? guest_resume_address(follower->chain->guest) : 0;
    if (is_invoke(follower, from, to, resume))
        return activation_call(follower, from, resume, resume, to->entry_sp, to);
    if (to->code && from->role == CODE_DEOPTIMISER && is_codelet(to->code))
        return activation_rebuild(follower, to);
    if (!to->code || !is_landing(follower, from, transfer, to))
        return follow_jump(follower, from, site->pc, to);
    activation_land(follower, to);
    return true;
}

static bool arrive(void *context, const struct site *from)
{
    struct follower *follower = context;
    if (!follower->vm.version) {
        if (!follower->registers)
            return FAIL(follower->error, "the true stack of HotSpot cannot be followed on %s",
                        follower->chain->guest->arch->name);
        if (!vm_read_layout(&follower->vm, follower->libjvm, follower->error))
            return false;
        // The thread that makes the VM is Java's main one.
        follower->host->name_thread(follower->host->context, "main");
    }
    struct arrival to = present_arrival(follower, NULL);
    activation_update(follower,
                      from && from->instruction.transfer == TRANSFER_RETURN ? BY_RETURN_FROM_C
                                                                            : BY_OTHER_WAY,
                      &to);
    return true;
}

static bool follow(void *context, const struct site *site)
{
    struct follower *follower = context;
    const struct code *from = (const struct code *)site->function;
    if (!from)
        return site->instruction.transfer == TRANSFER_NONE ||
               follow_transfer(follower->chain, site, follower->error);
    struct site *next = follower->chain->guest->thread->site;
    if (site->instruction.transfer <= TRANSFER_JUMP && code_covers(from, next->pc) &&
        !(site->instruction.transfer == TRANSFER_JUMP && from->role == CODE_NMETHOD &&
          site->pc >= from->stubs)) {
        next->function = site->function;
        return true;
    }
    struct arrival to = present_arrival(follower, from);
    if (!follow_generated(follower, site, &to))
        return false;
    bool is_indirect = site->instruction.transfer == TRANSFER_INDIRECT_JUMP;
    activation_update(follower, is_indirect ? BY_INDIRECT_JUMP : BY_OTHER_WAY, &to);
    return true;
}

static bool redirect(void *context, uint64_t pc, uint64_t target)
{
    struct follower *follower = context;
    const struct code *from = follower->vm.version ? code_at(&follower->cache, pc) : NULL;
    if (!from)
        return true;
    struct arrival to = arrival_at(follower, target, from);
    return follow_jump(follower, from, pc, &to);
}

const struct live_runtime live_hotspot = {"hotspot", open_follower, close_follower,
                                          follow,    arrive,        redirect};
