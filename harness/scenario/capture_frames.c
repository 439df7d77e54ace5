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
    if (keyword_equal(key->text, "thread_pointer"))
        return read_wide_number(reader, value, &thread->registers.thread_pointer);
    if (keyword_equal(key->text, "signing_mask") && arch->cpu->signing_mask)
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

bool read_registers(struct reader *reader, const struct node *value, const struct arch *arch,
                    struct core_thread *thread)
{
    if (!require_mapping(reader, value))
        return false;
    for (size_t i = 0; i < value->count; i += 2)
        if (!read_register(reader, value->items[i], value->items[i + 1], arch, thread))
            return false;
    return true;
}

struct target {
    const struct arch *arch;
    struct capture_frame *frame;
};

static struct capture_frame *frame_of(void *target)
{
    return ((struct target *)target)->frame;
}

static bool read_function(struct reader *reader, const struct node *value, void *target)
{
    return read_text(reader, value, &frame_of(target)->function);
}

static bool read_pc(struct reader *reader, const struct node *value, void *target)
{
    return read_wide_number(reader, value, &frame_of(target)->pc);
}

static bool read_sp(struct reader *reader, const struct node *value, void *target)
{
    return read_wide_number(reader, value, &frame_of(target)->sp);
}

static bool read_interrupted(struct reader *reader, const struct node *value, void *target)
{
    return read_either(reader, value, "false", "true", &frame_of(target)->is_interrupted);
}

static bool read_agreed_by(struct reader *reader, const struct node *value, void *target)
{
    struct list list;
    return read_nonempty_list(reader, value, &list) &&
           read_names(reader, list, &frame_of(target)->agreed_by, &frame_of(target)->agreed_count);
}

static bool read_methods_by(struct reader *reader, const struct node *value, void *target)
{
    struct list list;
    return read_nonempty_list(reader, value, &list) &&
           read_names(reader, list, &frame_of(target)->methods_by,
                      &frame_of(target)->methods_by_count);
}

static bool read_found_by(struct reader *reader, const struct node *value, void *target)
{
    unsigned index = 0;
    bool ok = read_keyword(reader, value, frame_evidence_names, &index);
    frame_of(target)->found_by = (enum frame_evidence)(FOUND_BY_TABLES + index);
    return ok;
}

static bool read_stated_by(struct reader *reader, const struct node *value, void *target)
{
    return read_text(reader, value, &frame_of(target)->stated_by);
}

static bool read_callee_saved(struct reader *reader, const struct node *value, void *target)
{
    const struct arch *arch = ((struct target *)target)->arch;
    struct capture_frame *frame = frame_of(target);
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

static bool read_kind(struct reader *reader, const struct node *value, void *target)
{
    const char *names[CHAR_BIT * sizeof(uint32_t) + 1] = {0};
    for (unsigned bit = 0; frame_kind_name(1U << bit); bit++)
        names[bit] = frame_kind_name(1U << bit);
    unsigned bit = 0;
    bool ok = read_keyword(reader, value, names, &bit);
    frame_of(target)->kind = (enum frame_kind)(1U << bit);
    return ok;
}

static bool read_compiler(struct reader *reader, const struct node *value, void *target)
{
    return read_text(reader, value, &frame_of(target)->compiler);
}

static bool read_method_name(struct reader *reader, const struct node *value, void *target)
{
    return read_text(reader, value, &((struct logical_frame *)target)->method);
}

static bool read_bci(struct reader *reader, const struct node *value, void *target)
{
    uint32_t bci = 0;
    bool ok = read_number(reader, value, INT32_MAX, &bci);
    ((struct logical_frame *)target)->bci = (int32_t)bci;
    return ok;
}

static bool read_methods(struct reader *reader, const struct node *value, void *target)
{
    static const struct key keys[] = {
        {.name = "method", .read = read_method_name}, {.name = "bci", .read = read_bci}, {0}};
    struct list list;
    if (!read_nonempty_list(reader, value, &list))
        return false;
    struct logical_frame *methods = arena_allocate(reader->arena, list.count, sizeof *methods);
    frame_of(target)->methods = methods;
    frame_of(target)->method_count = list.count;
    for (size_t i = 0; i < list.count; i++) {
        methods[i].bci = NO_BCI;
        if (!read_keys(reader, list.items[i], keys, &methods[i]))
            return false;
    }
    return true;
}

static bool check_innermost(struct reader *reader, const struct node *node,
                            const struct capture *capture)
{
    uint32_t sp = capture->arch->sp_register;
    return (capture->frames->pc == capture->thread.pc && capture->thread.has_register[sp] &&
            capture->frames->sp == capture->thread.registers.value[sp].low) ||
           FAIL_AT(reader->error, node->place,
                   "the first frame must have the pc and the sp that 'registers' gives");
}

bool read_capture_frames(struct reader *reader, const struct node *value, struct capture *capture)
{
    static const struct key keys[] = {
        {.name = "in", .read = read_function},
        {.name = "pc", .read = read_pc, .is_required = true},
        {.name = "sp", .read = read_sp},
        {.name = "found_by", .read = read_found_by},
        {.name = "interrupted", .read = read_interrupted},
        {.name = "agreed_by", .read = read_agreed_by},
        {.name = "stated_by", .read = read_stated_by, .excludes = "agreed_by"},
        {.name = "kind", .read = read_kind, .needs = "methods"},
        {.name = "compiler", .read = read_compiler, .needs = "methods"},
        {.name = "methods", .read = read_methods, .needs = "kind"},
        {.name = "methods_by", .read = read_methods_by, .needs = "methods"},
        {.name = "registers", .read = read_callee_saved},
        {0},
    };
    struct list list;
    if (!read_nonempty_list(reader, value, &list))
        return false;
    if (list.count > CAPTURE_FRAME_LIMIT)
        return FAIL_AT(reader->error, value->place, "more than %d frames", CAPTURE_FRAME_LIMIT);
    struct capture_frame *frames = arena_allocate(reader->arena, list.count, sizeof *frames);
    capture->frames = frames;
    capture->frame_count = list.count;
    for (size_t i = 0; i < list.count; i++) {
        if (!read_keys(reader, list.items[i], keys, &(struct target){capture->arch, &frames[i]}))
            return false;
        if (i > 0 && !frames[i].agreed_count && !frames[i].stated_by && !frames[i].found_by)
            return FAIL_AT(reader->error, list.items[i]->place,
                           "say who vouches for this frame, with 'stated_by' or 'agreed_by'");
    }
    return check_innermost(reader, list.items[0], capture);
}
