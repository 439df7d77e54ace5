#include "harness/scenario/capture_frames.h"

#include "harness/scenario/keys.h"
#include "harness/scenario/word.h"

#include <limits.h>

static bool read_register(struct reader *reader, const struct node *key, const struct node *value,
                          const struct arch *arch, struct core_thread *thread)
{
    if (keyword_equal(key->text, "pc"))
        return read_wide_number(reader, value, &thread->pc);
    if (keyword_equal(key->text, "npc"))
        return read_wide_number(reader, value, &thread->npc);
    if (keyword_equal(key->text, "mode") && arch->mode_mask)
        return read_wide_number(reader, value, &thread->mode) &&
               (!(thread->mode & ~arch->mode_mask) ||
                FAIL_AT(reader->error, value->place, "'mode' must be 0 or %lu", arch->mode_mask));
    if (keyword_equal(key->text, "thread_pointer"))
        return read_wide_number(reader, value, &thread->registers.thread_pointer);
    if (keyword_equal(key->text, "signing_mask") && arch->signing_mask)
        return read_wide_number(reader, value, &thread->signing_mask);
    uint32_t number = arch_register_by_name(arch, key->text);
    if (number == NO_REGISTER)
        return FAIL_AT(reader->error, key->place, "%s has no register '%.80s'", arch->name,
                       key->text);
    if (thread->has_register[number])
        return FAIL_AT(reader->error, key->place, "'%s' is given twice", key->text);
    thread->has_register[number] = true;
    return read_wide_number(reader, value, &thread->registers.value[number].low);
}

static bool read_registers(struct reader *reader, const struct node *value, const struct arch *arch,
                           struct core_thread *thread)
{
    if (!require_mapping(reader, value))
        return false;
    for (size_t i = 0; i < value->count; i += 2)
        if (!read_register(reader, value->items[i], value->items[i + 1], arch, thread))
            return false;
    return true;
}

bool read_capture_thread(struct reader *reader, const struct node *value, void *target)
{
    struct capture *capture = target;
    return read_registers(reader, value, capture->arch, &capture->thread);
}

void write_capture_thread(struct emitter *emitter, const char *key, const void *target)
{
    const struct capture *capture = target;
    const struct core_thread *thread = &capture->thread;
    emit_text(emitter, key);
    emit_mapping(emitter, STYLE_FLOW);
    emit_hex(emitter, "pc", thread->pc);
    emit_address_entry(emitter, "npc", thread->npc);
    emit_address_entry(emitter, "mode", thread->mode);
    emit_address_entry(emitter, "thread_pointer", thread->registers.thread_pointer);
    emit_address_entry(emitter, "signing_mask", thread->signing_mask);
    for (uint32_t number = 0; number < REGISTER_LIMIT; number++)
        if (thread->has_register[number])
            emit_hex(emitter, capture->arch->registers[number].name,
                     thread->registers.value[number].low);
    emit_mapping_end(emitter);
}

/** An item of `frames`. */
struct frame_item {
    struct capture_frame frame;
    const struct arch *arch;
};

static bool read_callee_saved(struct reader *reader, const struct node *value, void *target)
{
    const struct arch *arch = ((struct frame_item *)target)->arch;
    struct capture_frame *frame = &((struct frame_item *)target)->frame;
    struct core_thread given = {0};
    if (!read_registers(reader, value, arch, &given))
        return false;
    for (size_t i = 0; i < arch->callee_saved_count; i++) {
        frame->known |= (uint32_t)given.has_register[arch->callee_saved[i]] << i;
        frame->registers[i] = given.registers.value[arch->callee_saved[i]].low;
    }
    return (size_t)__builtin_popcount(frame->known) == value->count / 2 ||
           FAIL_AT(reader->error, value->place, "a frame can have only callee-saved registers");
}

static void write_callee_saved(struct emitter *emitter, const char *key, const void *target)
{
    const struct frame_item *item = target;
    const struct arch *arch = item->arch;
    if (!item->frame.known)
        return;
    emit_text(emitter, key);
    emit_mapping(emitter, STYLE_FLOW);
    for (size_t i = 0; i < arch->callee_saved_count; i++)
        if (item->frame.known & (1U << i))
            emit_hex(emitter, arch->registers[arch->callee_saved[i]].name,
                     item->frame.registers[i]);
    emit_mapping_end(emitter);
}

static const char *kind_word(size_t bit)
{
    return frame_kind_name(1U << bit);
}

static bool read_kind(struct reader *reader, const struct node *value, void *target)
{
    const char *names[CHAR_BIT * sizeof(uint32_t) + 1] = {0};
    for (size_t bit = 0; kind_word(bit); bit++)
        names[bit] = kind_word(bit);
    unsigned bit = 0;
    bool ok = read_keyword(reader, value, names, &bit);
    ((struct frame_item *)target)->frame.kind = (enum frame_kind)(1U << bit);
    return ok;
}

static void write_kind(struct emitter *emitter, const char *key, const void *target)
{
    const struct frame_item *item = target;
    if (item->frame.method_count)
        emit_entry(emitter, key, frame_kind_name(item->frame.kind));
}

static void write_compiler(struct emitter *emitter, const char *key, const void *target)
{
    const struct frame_item *item = target;
    if (item->frame.method_count)
        emit_entry(emitter, key, item->frame.compiler);
}

static const struct key method_keys[] = {
    {"method", KEY_TEXT, FIELD(struct logical_frame, method), .help = "The method's name."},
    {"bci", KEY_NUMBER, FIELD(struct logical_frame, bci), "Its bytecode index.", .fallback = "None",
     .initial = (uint32_t)NO_BCI, .most = INT32_MAX},
    {0},
};

static bool read_methods(struct reader *reader, const struct node *value, void *target)
{
    struct capture_frame *frame = &((struct frame_item *)target)->frame;
    struct list list;
    if (!read_nonempty_list(reader, value, &list))
        return false;
    struct logical_frame *methods = arena_allocate(reader->arena, list.count, sizeof *methods);
    frame->methods = methods;
    frame->method_count = list.count;
    for (size_t i = 0; i < list.count; i++)
        if (!read_keys(reader, list.items[i], method_keys, &methods[i]))
            return false;
    return true;
}

static void write_methods(struct emitter *emitter, const char *key, const void *target)
{
    const struct frame_item *item = target;
    if (item->frame.method_count)
        write_items(emitter, key, STYLE_FLOW, method_keys, item->frame.methods,
                    item->frame.method_count, sizeof *item->frame.methods);
}

#define AT(member) FIELD(struct frame_item, frame.member)

const struct key capture_frame_keys[] = {
    {"in", KEY_TEXT, AT(function), .help = "Its function, for people to read."},
    {"pc", KEY_ADDRESS, AT(pc), "Where it resumes.", .is_required = true},
    {"sp", KEY_ADDRESS, AT(sp), "The raw stack pointer register.", .fallback = "Not judged"},
    {"interrupted", KEY_WORD, AT(is_interrupted), "A signal interrupted it, so its pc is exact.",
     .words = WORDS("false", "true")},
    {"found_by", KEY_WORD, AT(found_by),
     "How it was found: `leaf` means that its callee had no frame, and `unwinder` that only those "
     "of `agreed_by` know.",
     .words = frame_evidence_names,
     .values = (const unsigned[]){FOUND_BY_TABLES, FOUND_BY_FRAME_POINTER, FOUND_BY_LEAF,
                                  FOUND_BY_UNWINDER}},
    {"agreed_by", KEY_NAME, LIST_FIELD(struct frame_item, frame.agreed_by, frame.agreed_count),
     "The unwinders that vouch for it.", .form = FORM_NONEMPTY_LIST},
    {"stated_by", KEY_TEXT, AT(stated_by), "The person who vouches for it.",
     .excludes = "agreed_by"},
    {"kind",
     KEY_WORD,
     {0},
     "Its kind, in a runtime's terms.",
     .word_at = kind_word,
     .needs = "methods",
     .read = read_kind,
     .write = write_kind},
    {"compiler", KEY_TEXT, AT(compiler), "What compiled it.", .needs = "methods",
     .write = write_compiler},
    {"methods",
     KEY_MAPPING,
     {0},
     "Its logical frames, innermost first. Locals are not stored.",
     .fallback = "Not judged",
     .form = FORM_NONEMPTY_LIST,
     .keys = method_keys,
     .needs = "kind",
     .read = read_methods,
     .write = write_methods},
    {"methods_by", KEY_NAME,
     LIST_FIELD(struct frame_item, frame.methods_by, frame.methods_by_count),
     "The unwinders that gave those.", .form = FORM_NONEMPTY_LIST, .needs = "methods"},
    {"registers",
     KEY_ADDRESS,
     {0},
     "Its callee-saved registers.",
     .fallback = "Not judged",
     .form = FORM_BY_NAME,
     .read = read_callee_saved,
     .write = write_callee_saved},
    {0},
};

static bool check_innermost(struct reader *reader, const struct node *node,
                            const struct capture *capture)
{
    uint32_t sp = capture->arch->sp_register;
    return (capture->frames->pc == capture->thread.pc && capture->thread.has_register[sp] &&
            capture->frames->sp == capture->thread.registers.value[sp].low) ||
           FAIL_AT(reader->error, node->place,
                   "the first frame must have the pc and the sp that 'registers' gives");
}

bool read_capture_frames(struct reader *reader, const struct node *value, void *target)
{
    struct capture *capture = target;
    struct list list;
    if (!read_nonempty_list(reader, value, &list))
        return false;
    if (list.count > CAPTURE_FRAME_LIMIT)
        return FAIL_AT(reader->error, value->place, "more than %d frames", CAPTURE_FRAME_LIMIT);
    struct capture_frame *frames = arena_allocate(reader->arena, list.count, sizeof *frames);
    capture->frames = frames;
    capture->frame_count = list.count;
    for (size_t i = 0; i < list.count; i++) {
        struct frame_item item = {.arch = capture->arch};
        if (!read_keys(reader, list.items[i], capture_frame_keys, &item))
            return false;
        frames[i] = item.frame;
        if (i > 0 && !frames[i].agreed_count && !frames[i].stated_by && !frames[i].found_by)
            return FAIL_AT(reader->error, list.items[i]->place,
                           "say who vouches for this frame, with 'stated_by' or 'agreed_by'");
    }
    return check_innermost(reader, list.items[0], capture);
}

void write_capture_frames(struct emitter *emitter, const char *key, const void *target)
{
    const struct capture *capture = target;
    emit_text(emitter, key);
    emit_list(emitter, STYLE_BLOCK);
    for (size_t i = 0; i < capture->frame_count; i++)
        write_keys(emitter, STYLE_FLOW, capture_frame_keys,
                   &(struct frame_item){capture->frames[i], capture->arch});
    emit_list_end(emitter);
}
