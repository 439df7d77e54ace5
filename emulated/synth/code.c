#include "emulated/synth/code.h"

#include "emulated/synth/frames.h"

#include <stdlib.h>

void code_init(struct code *code, const struct arch *arch, size_t reserved_labels)
{
    *code = (struct code){
        .arch = arch,
        .text.big_endian = arch->big_endian,
        .rules.big_endian = arch->big_endian,
    };
    for (size_t i = 0; i < reserved_labels; i++)
        code_new_label(code);
}

void code_deinit(struct code *code)
{
    bytes_deinit(&code->text);
    bytes_deinit(&code->rules);
    free(code->labels.items);
    free(code->uses.items);
}

struct label code_new_label(struct code *code)
{
    *VECTOR_ADD(&code->labels) = 0;
    return (struct label){code->labels.count - 1};
}

void code_place(struct code *code, struct label label)
{
    code->labels.items[label.id] = code->text.size;
}

void code_refer(struct code *code, struct label label)
{
    *VECTOR_ADD(&code->uses) = (struct label_use){code->text.size, label};
}

void code_link(struct code *code)
{
    for (size_t i = 0; i < code->uses.count; i++) {
        const struct label_use *use = &code->uses.items[i];
        int64_t distance = (int64_t)code->labels.items[use->label.id] - (int64_t)use->instruction;
        code->arch->frames->link(code->text.data + use->instruction, distance);
    }
}
