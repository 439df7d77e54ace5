#include "emulated/synth/code.h"

#include "emulated/synth/frames.h"

#include <stdlib.h>

void code_init(struct code *code, const struct arch *arch, size_t reserved_labels)
{
    *code = (struct code){
        .arch = arch,
        .text.big_endian = arch->big_endian,
        .reserved_labels = reserved_labels,
    };
    for (size_t i = 0; i < reserved_labels; i++)
        code_new_label(code);
}

void code_deinit(struct code *code)
{
    bytes_deinit(&code->text);
    free(code->rules.items);
    seh_deinit(&code->seh);
    free(code->labels.items);
    free(code->uses.items);
}

void code_align(struct code *code, size_t alignment)
{
    bytes_pad_to(&code->text, round_up(code->text.size, alignment));
}

void code_set_mode(struct code *code, uint64_t mode)
{
    code->mode = mode;
    if (code->arch->mode_mask)
        code_align(code, code_alignment_of(code->arch, mode));
}

struct label code_new_label(struct code *code)
{
    *VECTOR_ADD(&code->labels) = code->mode;
    return (struct label){code->labels.count - 1};
}

void code_expect_mode(struct code *code, struct label label, uint64_t mode)
{
    code->labels.items[label.id] = mode;
}

struct label code_probe_label(struct code *code)
{
    if (!code->probe.id)
        code->probe = code_new_label(code);
    return code->probe;
}

void code_place(struct code *code, struct label label)
{
    code->labels.items[label.id] = code_address(code) | code->mode;
}

static void add_use(struct code *code, struct label label, enum use_kind kind)
{
    *VECTOR_ADD(&code->uses) = (struct label_use){code->text.size, code_address(code), label, kind};
}

void code_refer(struct code *code, struct label label)
{
    add_use(code, label, USE_AS_NEEDED);
}

void code_refer_to_address(struct code *code, struct label label)
{
    add_use(code, label, USE_ADDRESS);
}

void code_add_address(struct code *code, struct label label)
{
    add_use(code, label, USE_WORD);
    bytes_add_word(&code->text, code->arch->word_size, 0);
}

void code_link(struct code *code)
{
    for (size_t i = 0; i < code->uses.count; i++) {
        const struct label_use *use = &code->uses.items[i];
        uint8_t *instruction = code->text.data + use->offset;
        uint64_t target = code->labels.items[use->label.id];
        if (use->kind == USE_WORD)
            bytes_set_word(&code->text, use->offset, code->arch->word_size, target);
        else if (use->kind == USE_ADDRESS || code_is_far(code, use->label))
            code->arch->frames->link_far(instruction, target);
        else
            code->arch->frames->link(instruction, (int64_t)(target - use->address));
    }
}
