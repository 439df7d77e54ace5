#include "harness/built_in/asgct.h"

#include "emulated/library/asgct_protocol.h"
#include "emulated/library/process_copy.h"
#include "emulated/runtimes/hotspot/live/methods.h"
#include "harness/host/callbacks.h"
#include "harness/host/guest_walk.h"
#include "support/endian.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    WORD_SIZE = 8,
    /** It follows up to 2,048 frames in each of three searches for a method. */
    INSTRUCTIONS_PER_WALK = 10000000,
    INSTRUCTIONS_PER_FRAME = 20000,
};

/** By the negated code, as forte.cpp names them. */
static const char *const code_names[] = {
    "ticks_no_Java_frame",
    "ticks_no_class_load",
    "ticks_GC_active",
    "ticks_unknown_not_Java",
    "ticks_not_walkable_not_Java",
    "ticks_unknown_Java",
    "ticks_not_walkable_Java",
    "ticks_unknown_state",
    "ticks_thread_exit",
    "ticks_deopt",
    "ticks_safepoint",
};

struct sampler {
    /** Of the agent's struct asgct_handlers, or 0 while the guest has not loaded it. */
    uint64_t handlers;
    bool has_started;
    struct process_copy copy;
    /* To name methods. The guest has only the stop's map. */
    struct guest guest;
    struct vm vm;
    struct method_cache methods;
    struct arena arena;
};

static const char *open_sampler(const struct truestack_target *target, const char *options,
                                void **state)
{
    (void)target, (void)options;
    *state = allocate(1, sizeof(struct sampler));
    return NULL;
}

static void close_sampler(void *state)
{
    struct sampler *sampler = state;
    process_copy_deinit(&sampler->copy);
    method_cache_deinit(&sampler->methods);
    arena_deinit(&sampler->arena);
    free(sampler);
}

static bool read_stop(void *walk, uint64_t address, void *buffer, size_t size, bool is_probe)
{
    (void)is_probe;
    return ((struct truestack_walk *)walk)->read(walk, address, buffer, size);
}

static uint64_t find_handlers(const struct image *image)
{
    for (const struct module *module = image->modules;
         module < image->modules + image->module_count; module++) {
        size_t count = 0;
        const struct symbol *symbol = module_symbols(module, "truestack_handlers", &count);
        if (symbol)
            return symbol->address;
    }
    return 0;
}

static bool start(struct sampler *sampler, struct session *session, struct error *error)
{
    const struct image *image = session->view->image;
    const struct module *libjvm = image->modules;
    while (libjvm + 1 < image->modules + image->module_count && !is_libjvm(libjvm))
        libjvm++;
    sampler->guest.arch = image->arch;
    sampler->vm.guest = &sampler->guest;
    sampler->methods = (struct method_cache){.vm = &sampler->vm, .arena = &sampler->arena};
    sampler->copy.mirror = (struct mirror){.read = read_stop, .context = &session->walk};
    sampler->has_started =
        vm_read_layout(&sampler->vm, libjvm, error) &&
        process_copy_init(&sampler->copy, image, sizeof(struct asgct_sample), error);
    return sampler->has_started;
}

static uint64_t result_at(const struct sampler *sampler, size_t offset)
{
    return load_word(sampler->copy.results + offset, WORD_SIZE, sampler->guest.arch->big_endian);
}

static enum truestack_ending give_up_with(struct truestack_walk *walk, int64_t code)
{
    char reason[64];
    snprintf(reason, sizeof reason, "%s (%ld)",
             (uint64_t)-code < COUNT_OF(code_names) ? code_names[-code] : "an unknown code", code);
    return walk->give_up(walk, reason);
}

static enum truestack_ending report_sample(struct sampler *sampler, struct truestack_walk *walk)
{
    int64_t count = (int64_t)result_at(sampler, offsetof(struct asgct_sample, count));
    if (count <= 0)
        return give_up_with(walk, count);
    for (size_t i = 0; i < (size_t)count && i < ASGCT_DEPTH; i++) {
        size_t frame = offsetof(struct asgct_sample, frames) + i * sizeof(struct asgct_frame);
        int32_t line = (int32_t)result_at(sampler, frame + offsetof(struct asgct_frame, line));
        uint64_t id = result_at(sampler, frame + offsetof(struct asgct_frame, method_id));
        if (!id)
            return walk->give_up(walk, "a method has no jmethodID");
        // A jmethodID points to the address of its Method.
        struct truestack_logical_frame method = {
            sizeof method, method_name(&sampler->methods, vm_word(&sampler->vm, id)),
            .bci = line < 0 ? TRUESTACK_NO_BCI : line};
        if (!walk->report_logical(walk, &method))
            break;
    }
    return count < ASGCT_DEPTH ? TRUESTACK_UNSTATED : walk->give_up(walk, "depth limit");
}

static enum truestack_ending take_sample(void *state, struct truestack_walk *walk)
{
    struct sampler *sampler = state;
    struct session *session = session_of(walk);
    const struct stop *stop = session->stop;
    const struct snapshot *snapshot = &stop->snapshot;
    if (!sampler->handlers)
        sampler->handlers = find_handlers(snapshot->image);
    struct registers registers = damaged_registers(stop);
    struct handler_call call = {
        snapshot->map,
        &registers,
        walk->pc,
        snapshot->npc,
        .handler =
            memory_word(snapshot->map, snapshot->arch,
                        sampler->handlers + offsetof(struct asgct_handlers, sample), WORD_SIZE),
        .fault_handler =
            memory_word(snapshot->map, snapshot->arch,
                        sampler->handlers + offsetof(struct asgct_handlers, fault), WORD_SIZE),
        .instruction_limit =
            INSTRUCTIONS_PER_WALK + INSTRUCTIONS_PER_FRAME * stop->truth.frames.count,
    };
    if (!call.handler)
        return walk->give_up(walk, "the VM is not yet initialised");
    walk->read_extra(walk, "thread_pointer", &call.thread_pointer);
    sampler->guest.map = snapshot->map;
    struct error error;
    if (!sampler->has_started && !start(sampler, session, &error))
        walk->die(walk, error.message);
    enum handler_end end = process_copy_call(&sampler->copy, &call, &error);
    if (end == HANDLER_RETURNED)
        return report_sample(sampler, walk);
    if (end == HANDLER_DIED)
        return walk->crash(walk, error.message);
    pass_limit(session->answer, "instructions");
    return TRUESTACK_UNSTATED;
}

const struct truestack_unwinder asgct_descriptor = {
    .size = sizeof asgct_descriptor,
    .api_version = TRUESTACK_API_VERSION,
    .name = "asgct",
    .about = "a real JVM's own AsyncGetCallTrace, entered by a signal",
    .arches = "x86_64 aarch64",
    .runtimes = "hotspot",
    .reports = TRUESTACK_REPORTS_METHODS_ALONE | TRUESTACK_REPORTS_BCI,
    .hides = TRUESTACK_NATIVE | TRUESTACK_STUB,
    .habits = TRUESTACK_UNCHECKED_READS,
    .open = open_sampler,
    .close = close_sampler,
    .walk = take_sample,
};
