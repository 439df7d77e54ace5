#include "harness/scenario/win64.h"

#include "emulated/synth/seh.h"

static const char *const save_words[] = {
    [SAVE_BY_PUSH] = "push", [SAVE_BY_MOVE] = "move", [SAVE_BY_CHAIN] = "chain", NULL};
static const char *const machine_words[] = {[MACHINE_FRAME_NONE] = "false",
                                            [MACHINE_FRAME_PLAIN] = "true",
                                            [MACHINE_FRAME_CODE] = "error_code",
                                            NULL};
static const char *const format_words[] = {"elf", "pe", NULL};

static struct win64_frame *keys_of(void *function)
{
    return &((struct function *)function)->windows;
}

bool read_frame_register(struct reader *reader, const struct node *value, void *target)
{
    return read_name(reader, value, &keys_of(target)->frame_register);
}

bool read_frame_offset(struct reader *reader, const struct node *value, void *target)
{
    uint32_t *offset = &keys_of(target)->frame_offset;
    return read_number(reader, value, SEH_FRAME_OFFSET_LIMIT, offset) &&
           (*offset % SEH_FRAME_OFFSET_UNIT == 0 ||
            FAIL_AT(reader->error, value->place, "'frame_offset' must be a multiple of %d",
                    SEH_FRAME_OFFSET_UNIT));
}

bool read_save_by(struct reader *reader, const struct node *value, void *target)
{
    unsigned index = 0;
    bool ok = read_keyword(reader, value, save_words, &index);
    keys_of(target)->save_by = index;
    return ok;
}

bool read_machine_frame(struct reader *reader, const struct node *value, void *target)
{
    unsigned index = 0;
    bool ok = read_keyword(reader, value, machine_words, &index);
    keys_of(target)->machine_frame = index;
    return ok;
}

bool read_unwind_version(struct reader *reader, const struct node *value, void *target)
{
    return read_either(reader, value, "1", "2", &keys_of(target)->is_version_2);
}

bool read_padding(struct reader *reader, const struct node *value, void *target)
{
    return read_either(reader, value, "true", "false", &keys_of(target)->lacks_padding);
}

bool read_module_format(struct reader *reader, const struct node *value, void *target)
{
    unsigned index = 0;
    bool ok = read_keyword(reader, value, format_words, &index);
    ((struct module_description *)target)->format = MODULE_ELF + index;
    return ok;
}

bool read_registered(struct reader *reader, const struct node *value, void *target)
{
    return read_either(reader, value, "false", "true",
                       &((struct module_description *)target)->is_registered);
}

void write_win64_frame(struct emitter *emitter, const struct win64_frame *keys)
{
    emit_entry(emitter, "frame_register", keys->frame_register.text);
    emit_number_entry(emitter, "frame_offset", keys->frame_offset);
    emit_entry(emitter, "save_by", keys->save_by ? save_words[keys->save_by] : NULL);
    emit_entry(emitter, "machine_frame",
               keys->machine_frame ? machine_words[keys->machine_frame] : NULL);
    emit_number_entry(emitter, "unwind_version", keys->is_version_2 ? 2 : 0);
    emit_entry(emitter, "padding", keys->lacks_padding ? "false" : NULL);
}

void write_win64_module(struct emitter *emitter, const struct module_description *module)
{
    emit_entry(emitter, "format",
               module->format ? format_words[module->format - MODULE_ELF] : NULL);
    emit_entry(emitter, "registered", module->is_registered ? "true" : NULL);
}
