/* DbgHelp's StackWalk64, in a helper under Wine whose callbacks this answers. */
#include "dbghelp/messages.h"
#include "dbghelp/wine.h"
#include "support/alloc.h"
#include "support/file.h"
#include "tables/win64/rows.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <truestack.h>
#include <unistd.h>

static bool receive(const struct wine *wine, void *buffer, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = read(wine->from_helper, (char *)buffer + done, size - done);
        if (count == 0 || (count < 0 && errno != EINTR))
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

/** If the helper has died, so has the unwinder. */
static void require(bool ok)
{
    if (!ok)
        abort();
}

static bool read_memory(void *context, uint64_t address, void *buffer, size_t length)
{
    struct truestack_walk *walk = context;
    return walk->read(walk, address, buffer, length);
}

static struct wire_reply look_up(struct truestack_walk *walk, const struct wire_message *message)
{
    struct wire_reply reply = {0};
    for (size_t i = 0; i < walk->function_table_count; i++) {
        const struct truestack_function_table *found = &walk->function_tables[i];
        if (message->address < found->start || message->address >= found->end)
            continue;
        const struct win64_table table = {found->start, found->address, found->count};
        const struct unwind_memory memory = {.context = walk, .read = read_memory};
        struct win64_entry entry = {0};
        reply.base = table.base;
        reply.is_true = message->kind == MESSAGE_ENTRY &&
                        win64_find_entry(&table, &memory, message->address, &entry) == CFI_FOUND;
        memcpy(reply.entry, &entry, sizeof reply.entry);
    }
    return reply;
}

/** A CONTEXT cannot say that a register is unknown, so those that were are not passed on. */
static bool report(struct truestack_walk *walk, const struct wire_registers *given, uint64_t known)
{
    struct truestack_register registers[WIRE_REGISTER_COUNT];
    struct truestack_frame frame = {.size = sizeof frame,
                                    .pc = given->values[WIRE_RIP][0],
                                    .sp = given->values[WIRE_RSP][0],
                                    .registers = registers};
    for (size_t i = 0; i < walk->target->callee_saved_count; i++) {
        uint32_t number = walk->target->callee_saved[i];
        if (known >> number & 1)
            registers[frame.register_count++] = (struct truestack_register){
                number, given->values[number][0], given->values[number][1]};
    }
    return walk->report(walk, &frame);
}

static void answer(const struct wine *wine, struct truestack_walk *walk,
                   const struct wire_message *message, uint64_t known)
{
    struct {
        struct wire_reply reply;
        uint8_t bytes[WIRE_READ_LIMIT];
    } whole;
    size_t size = sizeof whole.reply;
    whole.reply = (struct wire_reply){0};
    if (message->kind == MESSAGE_FRAME || message->kind == MESSAGE_FRAME_AND_ASK) {
        struct wire_registers registers;
        require(receive(wine, &registers, sizeof registers));
        whole.reply.is_true = report(walk, &registers, known);
    } else if (message->kind == MESSAGE_READ) {
        require(message->size <= sizeof whole.bytes);
        whole.reply.is_true = walk->read(walk, message->address, whole.bytes, message->size);
        size += whole.reply.is_true ? message->size : 0;
    } else {
        whole.reply = look_up(walk, message);
    }
    require(message->kind == MESSAGE_FRAME || write_fully(wine->to_helper, &whole, size));
}

static enum truestack_ending walk_stack(void *state, struct truestack_walk *walk)
{
    const struct wine *wine = state;
    struct wire_registers registers = {0};
    uint64_t known = 0;
    for (uint32_t number = 0; number < WIRE_REGISTER_COUNT; number++) {
        struct truestack_register value = {0};
        known |= (uint64_t)walk->read_register(walk, number, &value) << number;
        registers.values[number][0] = value.low;
        registers.values[number][1] = value.high;
    }
    registers.values[WIRE_RIP][0] = walk->pc;
    registers.values[WIRE_RSP][0] = walk->sp;
    require(write_fully(wine->to_helper, &registers, sizeof registers));
    for (;;) {
        struct wire_message message;
        require(receive(wine, &message, sizeof message));
        // StackWalk64 returns FALSE both at the root and when it fails.
        if (message.kind == MESSAGE_END)
            return TRUESTACK_UNSTATED;
        answer(wine, walk, &message, known);
    }
}

static const char *open_helper(const struct truestack_target *target, const char *options,
                               void **state)
{
    (void)target, (void)options;
    struct wine wine;
    struct wire_message message;
    const char *refusal = wine_start(&wine);
    if (refusal)
        return refusal;
    if (!receive(&wine, &message, sizeof message) || message.kind != MESSAGE_READY) {
        wine_stop(&wine);
        return "Wine did not run the helper; it needs a temporary folder ($TMPDIR) that has room, "
               "and that it may write in and execute from";
    }
    *state = memcpy(allocate(1, sizeof wine), &wine, sizeof wine);
    return NULL;
}

static void close_helper(void *state)
{
    wine_stop(state);
    free(state);
}

const struct truestack_unwinder *truestack_describe(const char *options)
{
    static const struct truestack_unwinder dbghelp = {
        .size = sizeof dbghelp,
        .api_version = TRUESTACK_API_VERSION,
        .name = "dbghelp",
        .about = "StackWalk64 from Wine's dbghelp.dll",
        .version = WINE_VERSION,
        .arches = "x86_64",
        .reads = TRUESTACK_READS_WINDOWS_TABLES,
        .reports = TRUESTACK_REPORTS_SP | TRUESTACK_REPORTS_REGISTERS,
        .open = open_helper,
        .close = close_helper,
        .walk = walk_stack,
    };
    return options[0] == '\0' ? &dbghelp : NULL;
}
