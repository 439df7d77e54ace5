/* One module while it is being built: its functions laid out in an ELF file, not yet linked. */
#pragma once

#include "emulated/synth/elf_writer.h"
#include "emulated/synth/emit.h"

/** A function that the module calls through its PLT. */
struct plt_import {
    size_t function;
    struct label entry;
    struct label unbound;
};

struct unit {
    const struct plan *plan;
    /** Among the program's modules. */
    size_t index;
    /** Sets of table_word(): all that it has, and those of a routine that names none. */
    uint64_t tables;
    uint64_t default_tables;
    struct code code;
    struct elf_writer elf;
    /** In order of address. */
    VECTOR(struct routine) routines;
    VECTOR(struct plt_import) imports;
};

/** `room` is how many bytes the file may take. `unit` must not move. Deinit it either way. */
bool unit_init(struct unit *unit, const struct plan *plan, size_t index, struct module_place place,
               size_t room, struct arena *arena, struct error *error);
void unit_deinit(struct unit *unit);

/** Adds a routine that has just been written, and its symbol. */
void unit_add_routine(struct unit *unit, struct routine routine);

/** Copies a section of an object to the end of the open section. */
void unit_place(struct unit *unit, struct object_section *section);

/** For a routine that is a function, or a part of one. */
static inline const struct object *unit_object_of(const struct unit *unit,
                                                  const struct routine *routine)
{
    return &unit->plan->objects[routine->frame->function - unit->plan->program->functions];
}

/** Whether a function is in this module. */
static inline bool unit_holds(const struct unit *unit, size_t function)
{
    return unit->plan->homes[function] == unit->index;
}
