/* The keys for Windows's frames and modules, read and written. */
#pragma once

#include "harness/scenario/emitter.h"
#include "harness/scenario/value.h"

typedef bool key_reader(struct reader *reader, const struct node *value, void *target);

/* Their target is a function. */
key_reader read_frame_register, read_frame_offset, read_save_by, read_machine_frame,
    read_unwind_version, read_padding;
/* Their target is a module's description. */
key_reader read_module_format, read_registered;

void write_win64_frame(struct emitter *emitter, const struct win64_frame *keys);
void write_win64_module(struct emitter *emitter, const struct module_description *module);
