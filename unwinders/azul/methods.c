#include "azul/methods.h"

#define MARKER_TAG 0xfffffffeU

enum {
    BLOCK_SIZE = 2 << 20,
    /** By its DWARF number. It has an interpreted method while the frame does not. */
    METHOD_REGISTER = 10,
    /** Below a compiled frame's sp. Register r is 8r further down. */
    FIRST_SAVED_REGISTER = 0x18,
};

/** As in the guest. */
struct interpreted_frame {
    uint64_t constant_pool_cache;
    uint64_t method;
    uint32_t locals;
    uint32_t stack_top;
    uint16_t bci;
    uint16_t lock_count;
};

const uint8_t azul_dwarf_numbers[AZUL_REGISTER_COUNT] = {0, 2, 1,  3,  7,  6,  4,  5,
                                                         8, 9, 10, 11, 12, 13, 14, 15};

static bool read_top_register(const struct azul_cursor *cursor, uint32_t number, uint64_t *word)
{
    *word = cursor->top.registers[number];
    return unwind_set_has(&cursor->top.known, number);
}

/** The first locations are registers, in the processor's numbering. Then come the slots. */
bool azul_read_location(const void *context, uint32_t location, uint64_t *word)
{
    const struct azul_cursor *cursor = context;
    struct truestack_walk *host = cursor->host;
    uint64_t sp = cursor->frame.sp;
    if (location >= AZUL_REGISTER_COUNT)
        return host->read_word(
            host, sp + (uint64_t)(location - AZUL_REGISTER_COUNT) * AZUL_WORD_SIZE, word);
    if (!cursor->frame.has_saved_registers)
        return read_top_register(cursor, azul_dwarf_numbers[location], word);
    return host->read_word(host, sp - FIRST_SAVED_REGISTER - (uint64_t)location * AZUL_WORD_SIZE,
                           word);
}

/** The tag cannot tell null from zero, so there the method's types decide. */
bool azul_report_tagged(struct managed_visit *visit, struct truestack_local local, bool is_wide)
{
    uint32_t tag = (uint32_t)(local.value >> 32);
    if (!is_wide)
        local.is_reference = local.value ? tag != 0 && tag != UINT32_MAX : local.type == 'L';
    return managed_report_local(visit, local);
}

/** A long or a double has a marker in its first slot, and its bits in the second. */
static bool report_slot(const struct azul_cursor *cursor, struct managed_visit *visit,
                        uint64_t locals, uint32_t slot)
{
    struct truestack_walk *host = cursor->host;
    uint64_t address = locals + (uint64_t)slot * AZUL_WORD_SIZE;
    struct truestack_local local = {.slot = slot, .type = visit->types[slot], .is_live = true};
    if (!host->read_word(host, address, &local.value))
        return false;
    bool is_wide = local.value >> 32 == MARKER_TAG;
    return (!is_wide || host->read_word(host, address + AZUL_WORD_SIZE, &local.value)) &&
           cursor->steps->report_tagged(visit, local, is_wide);
}

static bool report_interpreted(const struct azul_cursor *cursor, struct managed_visit *visit)
{
    const struct azul_frame *frame = &cursor->frame;
    struct interpreted_frame words;
    if (!frame->is_filled)
        return read_top_register(cursor, METHOD_REGISTER, &words.method) &&
               managed_report_method(visit, words.method, TRUESTACK_NO_BCI, 0);
    if (!cursor->host->read(cursor->host, frame->sp, &words, sizeof words) ||
        !managed_report_method(visit, words.method, words.bci, 0))
        return false;
    uint64_t locals = (frame->sp & ~(uint64_t)(BLOCK_SIZE - 1)) | words.locals;
    for (uint32_t slot = 0; slot < visit->method.types.count; slot++)
        if (visit->types[slot] != MANAGED_NO_TYPE && !report_slot(cursor, visit, locals, slot))
            return false;
    return true;
}

bool azul_report_methods(const struct azul_cursor *cursor)
{
    const struct azul_frame *frame = &cursor->frame;
    uint64_t kind = frame->routine.kind;
    struct managed_visit visit = {
        .host = cursor->host,
        .kind = kind == AZUL_NATIVE ? TRUESTACK_NATIVE_METHOD : TRUESTACK_STUB,
        .is_in_scope = cursor->steps->is_in_scope,
        .read_location = cursor->steps->read_location,
        .context = cursor,
    };
    if (kind == AZUL_INTERPRETED) {
        visit.kind = TRUESTACK_INTERPRETED;
        return report_interpreted(cursor, &visit);
    }
    if (kind == AZUL_C1 || kind == AZUL_C2) {
        visit.kind = TRUESTACK_COMPILED;
        visit.compiler = kind == AZUL_C1 ? "c1" : "c2";
    }
    return managed_report_point(&visit, &frame->routine,
                                frame->pc - !frame->is_interrupted - frame->routine.code.address,
                                visit.compiler ? TRUESTACK_FRAME_GUESS : 0);
}
