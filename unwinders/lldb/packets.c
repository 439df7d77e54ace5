#include "packets.h"

#include "exec/words.h"

#include <stdlib.h>
#include <string.h>

/** An error if there is no such register, or it is unknown. */
static void add_register(struct text *reply, const struct stub *stub, struct truestack_walk *walk,
                         uint64_t index)
{
    const struct register_run *run = stub->layout->runs;
    for (; run->count && index >= run->count; run++)
        index -= run->count;
    size_t start = reply->length;
    if (!run->count ||
        !remote_add_register(reply, run, (uint32_t)index, stub->vector_words, walk)) {
        reply->length = start;
        text_add(reply, "E01");
    }
}

/** With the registers that are known, each of which would otherwise cost a round trip. */
static void add_stop(struct text *reply, const struct stub *stub, struct truestack_walk *walk)
{
    text_add(reply, "T02thread:1;threads:1;");
    uint32_t index = 0;
    for (const struct register_run *run = stub->layout->runs; run->count; run++) {
        for (uint32_t i = 0; i < run->count; i++) {
            size_t start = reply->length;
            text_add(reply, "%02x:", index++);
            if (remote_add_register(reply, run, i, stub->vector_words, walk))
                text_add(reply, ";");
            else
                reply->length = start;
        }
    }
    text_add(reply, "reason:signal;");
}

static void add_process(struct text *reply, const struct truestack_target *target)
{
    const char *system = target->mode_mask ? "-unknown-linux-gnueabihf" : "-unknown-linux-gnu";
    text_add(reply, "pid:1;ptrsize:%u;endian:little;ostype:linux;triple:", target->word_size);
    add_hex(reply, (const uint8_t *)target->arch, strlen(target->arch));
    add_hex(reply, (const uint8_t *)system, strlen(system));
    text_add(reply, ";");
}

/** lldb asks whether a pc outside its modules is code. A gap is a region with no permissions. */
static void add_region(struct text *reply, const struct truestack_walk *walk, uint64_t address)
{
    const struct truestack_mapping *end = walk->mappings + walk->mapping_count;
    const struct truestack_mapping *next = walk->mappings;
    while (next < end && next->end <= address)
        next++;
    if (next == end || address < next->start) {
        text_add(reply, "start:%lx;size:%lx;", address,
                 (next == end ? UINT64_MAX : next->start) - address);
        return;
    }
    text_add(reply, "start:%lx;size:%lx;permissions:%s%s%s;", next->start, next->end - next->start,
             next->access & TRUESTACK_READABLE ? "r" : "",
             next->access & TRUESTACK_WRITABLE ? "w" : "",
             next->access & TRUESTACK_EXECUTABLE ? "x" : "");
}

bool lldb_answer(const struct stub *stub, struct truestack_walk *walk, const char *packet,
                 struct text *reply)
{
    // To continue is to arrive at the stop that is being walked.
    if (strchr("?cC", packet[0]) || starts_with(packet, "qThreadStopInfo"))
        add_stop(reply, stub, walk);
    else if (packet[0] == 'p')
        add_register(reply, stub, walk, strtoul(packet + 1, NULL, 16));
    else if (starts_with(packet, "qMemoryRegionInfo:"))
        add_region(reply, walk, strtoul(strchr(packet, ':') + 1, NULL, 16));
    else if (strcmp(packet, "qProcessInfo") == 0 || strcmp(packet, "qHostInfo") == 0)
        add_process(reply, walk->target);
    else if (strcmp(packet, "qfThreadInfo") == 0)
        text_add(reply, "m1");
    else if (strcmp(packet, "qsThreadInfo") == 0)
        text_add(reply, "l");
    else
        return false;
    return true;
}
