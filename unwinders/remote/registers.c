#include "remote/registers.h"

#include "exec/words.h"
#include "support/endian.h"

#include <string.h>

enum {
    CPSR_USER = 0x10,
    CPSR_THUMB = 0x20,
    SHORTEST_VG = 2,
    REGISTER_SIZE_LIMIT = 256,
};

static bool read_value(struct truestack_walk *walk, const struct register_run *run, uint32_t index,
                       struct truestack_register *value)
{
    if (run->source == FROM_REGISTER)
        return walk->read_register(walk, run->number + index, value);
    if (run->source == FROM_EXTRA)
        return walk->read_extra(walk, run->extra, &value->low);
    if (run->source == FROM_MODE) {
        bool is_known = walk->read_extra(walk, "mode", &value->low);
        value->low = CPSR_USER | (value->low ? CPSR_THUMB : 0);
        return is_known;
    }
    value->low = run->source == FROM_PC ? walk->pc : 0;
    return true;
}

uint32_t remote_vector_words(struct truestack_walk *walk)
{
    struct truestack_register vg;
    bool is_sound = walk->read_register(walk, AARCH64_VG, &vg) && vg.low >= SHORTEST_VG &&
                    vg.low <= REGISTER_SIZE_LIMIT / sizeof vg.low && vg.low % SHORTEST_VG == 0;
    return is_sound ? (uint32_t)vg.low : SHORTEST_VG;
}

static uint32_t size_of(const struct register_run *run, uint32_t vector_words)
{
    return run->is_scalable ? run->size * vector_words : run->size;
}

bool remote_add_register(struct text *reply, const struct register_run *run, uint32_t index,
                         uint32_t vector_words, struct truestack_walk *walk)
{
    size_t size = size_of(run, vector_words);
    struct truestack_register value = {0};
    uint8_t bytes[REGISTER_SIZE_LIMIT] = {0};
    bool is_known = read_value(walk, run, index, &value);
    store_word(bytes, sizeof value.low, walk->target->big_endian, value.low);
    store_word(bytes + sizeof value.low, sizeof value.high, false, value.high);
    add_hex(reply, bytes, size);
    if (!is_known)
        memset(reply->bytes + reply->length - 2 * size, 'x', 2 * size);
    return is_known;
}

void remote_add_description(struct text *xml, const struct register_layout *layout,
                            uint32_t vector_words)
{
    text_add(xml, "<target><architecture>%s</architecture>", layout->remote_arch);
    for (const struct register_run *run = layout->runs; run->count; run++) {
        if (run->feature)
            text_add(xml,
                     "%s<feature name='org.gnu.gdb.%s'>"
                     "<vector id='words' type='uint64' count='%u'/>"
                     "<vector id='bytes' type='uint8' count='%u'/>",
                     run == layout->runs ? "" : "</feature>", run->feature, vector_words,
                     vector_words);
        for (uint32_t i = 0; i < run->count; i++) {
            text_add(xml, "<reg name='%s", run->name);
            if (run->count > 1)
                text_add(xml, "%u", run->first_index + i);
            if (run->source == FROM_REGISTER || run->number)
                text_add(xml, "' dwarf_regnum='%u' ehframe_regnum='%u", run->number + i,
                         run->number + i);
            if (run->generic)
                text_add(xml, "' generic='%s", run->generic);
            text_add(xml, "' bitsize='%u' type='%s'/>", 8 * size_of(run, vector_words),
                     run->type ? run->type : "int");
        }
    }
    text_add(xml, "</feature></target>");
}
