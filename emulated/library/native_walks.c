#include "emulated/library/native_walks.h"

#include "emulated/guest/filler.h"

#include <errno.h>

enum {
    /* More than any processor does in one tick of its time stamp counter. */
    INSTRUCTIONS_PER_TICK = 12,
    READS_PER_TICK = 5,
    /** A slow walk may only have been pre-empted. */
    TRY_LIMIT = 3,
    FIRST_WIDTH = 16,
};

void native_walks_stop(struct native_walks *native)
{
    sandbox_stop(&native->sandbox);
    native->batch.count = native->batch.taken = 0;
}

/** Returns false. Emulation takes over, so what the host lacked is no error. */
static bool give_up(struct native_walks *native)
{
    native_walks_stop(native);
    native->program = NULL;
    errno = 0;
    return false;
}

/** A walk that took no longer cannot have passed a limit that emulation would have counted. */
static uint64_t tick_limit(const struct in_guest_walk *walk)
{
    uint64_t by_instructions = walk->instruction_limit / INSTRUCTIONS_PER_TICK;
    uint64_t by_reads = walk->read_limit / READS_PER_TICK;
    return by_instructions < by_reads ? by_instructions : by_reads;
}

/** Writing code behind Unicorn's back would leave it with stale translations. */
static bool copy_own_page(struct native_walks *native, uint64_t address)
{
    const unsigned changing_code = ACCESS_WRITE | ACCESS_EXECUTE;
    const struct mapping *mapping = memory_find(native->driver->process.guest.map, address);
    return is_in_driver(native->driver, address) && mapping && (mapping->access & ACCESS_READ) &&
           (mapping->access & changing_code) != changing_code &&
           sandbox_copy_page(&native->sandbox, mapping, address, mapping->access);
}

/** The driver's pages are the same for every walk of the batch, so they are supplied at once. */
static bool run(struct native_walks *native, enum sandbox_order order)
{
    struct native_batch *batch = &native->batch;
    const volatile struct sandbox_memory *shared = native->sandbox.shared;
    do {
        if (!sandbox_order(&native->sandbox, order))
            return give_up(native);
        order = ORDER_MAP;
        batch->reply = (enum sandbox_reply)shared->reply;
        batch->done = shared->done_count;
        batch->address = shared->address;
    } while (batch->reply == REPLY_NEEDS_PAGE && copy_own_page(native, batch->address));
    return batch->done <= batch->count || give_up(native);
}

/** The batch has no changes for a new page of the snapshot, so it ends with this walk. */
static bool supply_snapshot(struct native_walks *native, const struct memory_map *map)
{
    struct native_batch *batch = &native->batch;
    while (batch->done == batch->taken && batch->reply == REPLY_NEEDS_PAGE) {
        const struct mapping *mapping = memory_find(map, batch->address);
        if (is_in_driver(native->driver, batch->address) || !mapping ||
            !(mapping->access & ACCESS_READ) ||
            !sandbox_copy_page(&native->sandbox, mapping, batch->address, ACCESS_READ))
            return false;
        native->sandbox.shared->walk_count = batch->count = batch->taken + 1;
        if (!run(native, ORDER_MAP))
            return false;
    }
    return batch->done > batch->taken;
}

static bool take_next(struct native_walks *native, const struct in_guest_walk *walk,
                      struct native_result *result)
{
    struct native_batch *batch = &native->batch;
    if (!supply_snapshot(native, walk->map))
        return false;
    struct sandbox_walk done = native->sandbox.shared->walks[batch->taken];
    if (done.ticks > tick_limit(walk)) {
        batch->reply = REPLY_SLOW;
        return false;
    }
    size_t words = done.frame_count * native->driver->frame_size;
    if (done.frame_count >= batch->frame_limit || done.frame_count >= walk->frame_limit ||
        batch->taken_words + words > SANDBOX_WORD_LIMIT)
        return false;
    *result = (struct native_result){(int32_t)done.result, done.frame_count,
                                     (uint8_t *)&native->sandbox.shared->words[batch->taken_words]};
    batch->taken++;
    batch->taken_words += words;
    return true;
}

bool native_walks_take(struct native_walks *native, const struct in_guest_walk *walk,
                       struct native_result *result)
{
    const struct native_batch *batch = &native->batch;
    return batch->taken < batch->count && walk->guest &&
           walk->registers == &walk->guest->thread->registers &&
           batch->instants[batch->taken].moment == walk->moment &&
           batch->instants[batch->taken].pc == walk->pc && take_next(native, walk, result);
}

void native_walks_settle(struct native_walks *native)
{
    struct native_batch *batch = &native->batch;
    if (batch->count == 0)
        return;
    bool is_exact = batch->done == batch->taken && batch->reply == REPLY_DONE;
    native->width = !is_exact                                ? batch->taken / 2 + 1
                    : 2 * native->width < SANDBOX_WALK_LIMIT ? 2 * native->width
                                                             : SANDBOX_WALK_LIMIT;
    if (!is_exact && batch->taken > 0) {
        sandbox_give_variables(&native->sandbox);
        native->sandbox.shared->walk_count = batch->taken;
        native->sandbox.shared->tick_limit = UINT64_MAX;
        if (run(native, ORDER_WALK_AGAIN) && batch->done != batch->taken)
            give_up(native);
    }
    if (batch->taken > 0)
        sandbox_take_variables(&native->sandbox);
    batch->count = batch->taken = 0;
}

void native_walks_take_back(struct native_walks *native)
{
    native->batch.taken -= native->batch.taken > 0;
    native_walks_settle(native);
}

static uint32_t offset_of_value(const struct sandbox_memory *shared, size_t size, uint64_t value)
{
    for (size_t i = 0; i < size / sizeof value; i++)
        if (shared->signal_frame[i] == value)
            return (uint32_t)(offsetof(struct sandbox_memory, signal_frame) + i * sizeof value);
    return 0;
}

/** Has the engine deliver the signal, with values that show where its frame keeps each. */
static bool learn_signal_frame(struct native_walks *native)
{
    struct process *process = &native->driver->process;
    const struct arch *arch = process->engine.arch;
    struct sandbox_memory *shared = native->sandbox.shared;
    uint64_t marks[COUNT_OF(native->register_offsets)];
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        marks[i] = filler_word(arch, FILLER_REGISTER, i);
    struct registers registers;
    struct function_call call = native->driver->call;
    call.registers = memcpy(&registers, marks, sizeof registers);
    call.signal.pc = filler_word(arch, FILLER_STACK, 0);
    struct error error;
    if (!process_begin_call(process, &call, &error))
        return false;
    uint64_t sp = engine_register(&process->engine, arch->sp_register);
    size_t size = call.signal.stack.end - sp;
    if (size > sizeof shared->signal_frame ||
        !memory_read(process->guest.map, sp, shared->signal_frame, size))
        return false;
    shared->handler = call.signal.handler;
    shared->signal_frame_address = sp;
    shared->signal_frame_size = size;
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        native->register_offsets[i] = offset_of_value(shared, size, marks[i]);
    native->pc_offset = offset_of_value(shared, size, call.signal.pc);
    return true;
}

static bool start(struct native_walks *native)
{
    native->width = FIRST_WIDTH;
    native->own_serial = 0;
    return sandbox_start(&native->sandbox, native->program, native->driver->call.thread_pointer) &&
           learn_signal_frame(native);
}

static void list_ranges(struct driver *driver, const struct memory_map *map)
{
    size_t count = map->count < DRIVER_RANGE_LIMIT ? map->count : DRIVER_RANGE_LIMIT;
    DRIVER_SET(driver, range_count, count);
    for (size_t i = 0; i < count; i++) {
        DRIVER_SET(driver, ranges[i].start, map->mappings[i].start);
        DRIVER_SET(driver, ranges[i].end, map->mappings[i + 1 < count ? i : map->count - 1].end);
    }
}

/** Brings the sandbox's pages to the walk's moment, or else takes them away. */
static bool catch_up(struct native_walks *native, const struct in_guest_walk *walk)
{
    const struct journal *journal = &walk->guest->journal;
    uint64_t own_serial = native->driver->process.guest.map->serial;
    uint64_t first = native->earliest < walk->moment ? native->earliest : walk->moment;
    uint64_t end = native->latest > walk->moment ? native->latest : walk->moment;
    native->earliest = native->latest = walk->moment;
    if (native->own_serial != own_serial || native->map_serial != walk->map->serial ||
        first < journal->forgotten) {
        native->own_serial = own_serial;
        native->map_serial = walk->map->serial;
        list_ranges(native->driver, walk->map);
        return sandbox_unmap_all(&native->sandbox);
    }
    for (uint64_t moment = first; moment < end; moment++) {
        const void *word = journal->changes.items[moment - journal->forgotten].word;
        uint8_t *copy = sandbox_copy_of(&native->sandbox, word);
        if (copy)
            memcpy(copy, word, sizeof(uint64_t));
    }
    return true;
}

static void show_registers(struct native_walks *native, const struct in_guest_walk *walk)
{
    uint8_t *shared = (uint8_t *)native->sandbox.shared;
    for (size_t i = 0; i < COUNT_OF(native->register_offsets); i++)
        if (native->register_offsets[i])
            memcpy(shared + native->register_offsets[i],
                   (const uint8_t *)walk->registers + i * sizeof(uint64_t), sizeof(uint64_t));
    memcpy(shared + native->pc_offset, &walk->pc, sizeof walk->pc);
}

/** Adds the changes that lead to a later instant. Fails if the map is among them. */
static bool add_changes(struct native_walks *native, const struct guest *guest,
                        struct instant instant, size_t *total)
{
    struct sandbox_memory *shared = native->sandbox.shared;
    const struct change *changes = guest->journal.changes.items;
    uint64_t first = native->batch.instants[native->batch.count - 1].moment;
    size_t count = *total;
    if (instant.moment < first || instant.moment - first >= SANDBOX_CHANGE_LIMIT - count)
        return false;
    for (const struct change *change = changes + (first - guest->journal.forgotten);
         change < changes + (instant.moment - guest->journal.forgotten); change++) {
        if (change->word == (const void *)&guest->map)
            return false;
        size_t place = (uintptr_t)change->word - (uintptr_t)&guest->thread->registers;
        const uint8_t *copy = NULL;
        size_t offset = 0;
        if (place < sizeof(struct registers))
            offset = native->register_offsets[place / sizeof(uint64_t)];
        else if ((copy = sandbox_copy_of(&native->sandbox, change->word)))
            offset = (size_t)(copy - (uint8_t *)shared);
        if (offset)
            shared->changes[count++] = (struct sandbox_change){offset, change->other};
    }
    shared->changes[count++] = (struct sandbox_change){native->pc_offset, instant.pc};
    *total = count;
    return true;
}

static void plan_batch(struct native_walks *native, const struct in_guest_walk *walk)
{
    struct native_batch *batch = &native->batch;
    struct sandbox_memory *shared = native->sandbox.shared;
    struct instant instant = {walk->moment, walk->pc};
    size_t width = walk->registers == &walk->guest->thread->registers ? native->width : 1;
    size_t change_count = 0;
    do {
        shared->walks[batch->count].change_count = change_count;
        batch->instants[batch->count++] = instant;
        native->latest = instant.moment;
    } while (batch->count < width && walk->foresee(walk->context, batch->count, &instant) &&
             add_changes(native, walk->guest, instant, &change_count));
    batch->taken_words = 0;
    shared->walk_count = batch->count;
    shared->frame_limit = batch->frame_limit = walk->frame_limit;
    shared->frame_size = native->driver->frame_size;
    shared->tick_limit = tick_limit(walk);
}

bool native_walks_begin(struct native_walks *native, const struct in_guest_walk *walk,
                        struct native_result *result)
{
    if (!native->program || !walk->guest)
        return false;
    if (!native->sandbox.shared && !start(native))
        return give_up(native);
    DRIVER_SET(native->driver, is_native, true);
    bool is_slow = true;
    for (size_t tries = 0; is_slow && tries < TRY_LIMIT && native->program; tries++) {
        if (!catch_up(native, walk))
            return give_up(native);
        sandbox_give_variables(&native->sandbox);
        show_registers(native, walk);
        plan_batch(native, walk);
        if (run(native, ORDER_WALK) && take_next(native, walk, result))
            return true;
        is_slow = native->batch.reply == REPLY_SLOW;
        native_walks_settle(native);
    }
    return false;
}
