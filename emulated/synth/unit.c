#include "emulated/synth/unit.h"

#include "emulated/synth/cfi_entries.h"
#include "emulated/synth/compose.h"
#include "emulated/synth/debug_info.h"
#include "emulated/synth/jit.h"
#include "emulated/synth/pe_writer.h"
#include "emulated/synth/plt.h"
#include "emulated/synth/routine_dialect.h"
#include "emulated/synth/runtime_builder.h"
#include "emulated/synth/synthesise.h"
#include "emulated/synth/table_writer.h"
#include "emulated/synth/win64.h"
#include "support/map.h"

#include <stdlib.h>
#include <string.h>

/** What laying out a unit needs, beyond what the unit keeps. */
struct builder {
    struct unit *unit;
    const struct plan *plan;
    size_t room;
    /** The segment in hand, counting from 0. */
    uint32_t segment;
    struct arena *arena;
    struct error *error;
    /** Its functions whose distant parts are yet to come. */
    VECTOR(struct composition) unfinished;
};

void unit_add_routine(struct unit *unit, struct routine routine)
{
    if (!module_has_tables(module_description(unit->plan->program, unit->index)))
        routine.fde = FDE_NONE;
    routine_choose_tables(unit, &routine);
    routine.dialect = routine_dialect(unit, &routine);
    if (unit->elf.place.is_win64)
        pe_end_routine(unit, &routine);
    *VECTOR_ADD(&unit->routines) = routine;
    elf_add_symbol(&unit->elf, routine.name, routine.start, routine.end - routine.start);
    // An assembler has marked its own code, and the data in it.
    const struct arch *arch = unit->code.arch;
    if (arch->mode_mask && !(routine.frame && routine.frame->function->assembly.count))
        elf_add_symbol(&unit->elf, arch->mode_symbols[unit->code.mode != 0], routine.start, 0);
}

void unit_place(struct unit *unit, struct object_section *section)
{
    struct bytes *file = &unit->code.text;
    section->address = code_address(&unit->code);
    section->file_offset = file->size;
    section->output_section = elf_open_section(&unit->elf);
    if (section->bytes)
        bytes_add(file, section->bytes, section->size);
    else
        bytes_pad_to(file, file->size + section->size);
}

static bool is_in_hand(const struct builder *builder, size_t function)
{
    return unit_holds(builder->unit, function) &&
           builder->plan->program->functions[function].segment == builder->segment;
}

static bool check_room(const struct builder *builder, size_t function)
{
    return builder->unit->code.text.size <= builder->room ||
           FAIL_AT(builder->error, builder->plan->program->functions[function].name.place,
                   "the program's code passes the limit of %d MiB", CODE_SIZE_LIMIT >> 20);
}

/** As gcc names them: the part of f that is in .text.cold is f.cold. */
static const char *fragment_name(struct arena *arena, const char *function, const char *section)
{
    static const char prefix[] = ".text.";
    if (strncmp(section, prefix, strlen(prefix)) == 0)
        section += strlen(prefix);
    return arena_format(arena, "%s.%s", function, section + (*section == '.'));
}

static void add_code_section(const struct builder *builder, size_t function,
                             struct object_section *section)
{
    struct unit *unit = builder->unit;
    const struct frame *frame = &builder->plan->frames[function];
    const char *name = frame->function->name.text;
    bool is_fragment = section->role == ROLE_FRAGMENT;
    code_set_mode(&unit->code, section->mode);
    code_align(&unit->code, section->alignment);
    if (!is_fragment)
        code_place(&unit->code, (struct label){function});
    unit_place(unit, section);
    code_align(&unit->code, unit->code.arch->frames->code_alignment);
    struct routine routine = emit_hand_written(&unit->code, frame, section->address);
    unit->code.mode = section->mode;
    if (is_fragment) {
        routine.name = fragment_name(builder->arena, name, section->name);
        routine.fde = FDE_NONE;
    }
    if (section->size)
        unit_add_routine(unit, routine);
}

static bool add_synthesised(struct builder *builder, size_t function)
{
    struct composition composition;
    if (!compose_function(&composition, builder->unit, function, builder->arena, builder->error))
        return false;
    if (has_distant_parts(composition.frame.function) || composition.has_veneer)
        *VECTOR_ADD(&builder->unfinished) = composition;
    return true;
}

static bool add_functions(struct builder *builder)
{
    const struct plan *plan = builder->plan;
    builder_fill(plan->builder, builder->unit, false);
    for (size_t i = 0; i < plan->program->function_count; i++) {
        if (!is_in_hand(builder, i))
            continue;
        if (is_hand_written(&plan->program->functions[i]))
            add_code_section(builder, i, plan->objects[i].text);
        else if (!plan->program->functions[i].managed && !add_synthesised(builder, i))
            return false;
        if (!check_room(builder, i))
            return false;
    }
    for (size_t i = 0; i < builder->unfinished.count; i++) {
        compose_distant_parts(&builder->unfinished.items[i], builder->arena);
        if (!check_room(builder, builder->unfinished.items[i].position))
            return false;
    }
    builder->unfinished.count = 0;
    return true;
}

/** Adds the fragments of the segment in hand, or the data of the whole module. */
static bool add_sections(const struct builder *builder, enum section_role role)
{
    struct unit *unit = builder->unit;
    for (size_t i = 0; i < builder->plan->program->function_count; i++) {
        const struct object *object = &builder->plan->objects[i];
        bool is_wanted = role == ROLE_DATA ? unit_holds(unit, i) : is_in_hand(builder, i);
        for (size_t j = 0; is_wanted && j < object->section_count; j++) {
            struct object_section *section = &object->sections[j];
            if (section->role != role)
                continue;
            if (role == ROLE_DATA) {
                code_align(&unit->code, round_up(section->alignment, STACK_ALIGNMENT));
                unit_place(unit, section);
            } else {
                add_code_section(builder, i, section);
            }
            if (!check_room(builder, i))
                return false;
        }
    }
    return true;
}

/** `stubs` leads from a function and a mode to the first relocation that needed a stub for it. */
static void add_stub(const struct builder *builder, struct object_relocation *relocation,
                     struct map *stubs)
{
    struct unit *unit = builder->unit;
    const char *name = relocation->symbol->name;
    const struct relocation_kind *kind = relocation->kind;
    size_t target = 0;
    if (!(kind->flags & IS_BRANCH) || !relocation->symbol->is_undefined ||
        relocation->addend !=
            unit->code.arch->frames->assembly->branch_addends[is_in_second_mode(kind)] ||
        !call_graph_find(&builder->plan->graph, name, &target) ||
        (unit_holds(unit, target) && relocation_reaches(kind, builder->plan->frames[target].mode)))
        return;
    size_t key = 2 * target + is_in_second_mode(kind);
    const struct object_relocation *earlier = map_get(stubs, key);
    if (earlier) {
        relocation->stub = earlier->stub;
        return;
    }
    name = arena_format(builder->arena, "%s@%s", name, unit_holds(unit, target) ? "veneer" : "plt");
    uint64_t mode = is_in_second_mode(kind) ? unit->code.arch->mode_mask : 0;
    struct routine stub = emit_stub(&unit->code, mode, name, (struct label){target});
    relocation->stub = stub.start | mode;
    unit_add_routine(unit, stub);
    map_put(stubs, key, relocation);
}

/** Hand-written branches cannot reach other modules, and some not other modes, by themselves. */
static void add_stubs(const struct builder *builder)
{
    struct map stubs = {0};
    for (size_t i = 0; i < builder->plan->program->function_count; i++) {
        const struct object *object = &builder->plan->objects[i];
        for (size_t j = 0; is_in_hand(builder, i) && j < object->relocation_count; j++)
            add_stub(builder, &object->relocations[j], &stubs);
    }
    map_deinit(&stubs);
}

static void add_trampoline(struct unit *unit, const struct trampoline *trampoline)
{
    bytes_pad_to(&unit->code.text, unit->code.text.size + trampoline->gap);
    struct routine routine = emit_trampoline(&unit->code, trampoline);
    unit_add_routine(unit, routine);
    // Debuggers know a trampoline by this name.
    uint64_t entry = routine.start + trampoline->nop_size;
    elf_add_symbol(&unit->elf, trampoline->linux_name, entry, routine.end - entry);
}

/** `segments` is a set of their numbers. */
static bool add_code(struct builder *builder, uint32_t segments)
{
    struct unit *unit = builder->unit;
    const struct trampoline *trampoline = builder->plan->program->trampoline;
    for (bool is_first = true; segments; is_first = false) {
        builder->segment = (uint32_t)__builtin_ctz(segments);
        segments &= segments - 1;
        if (!is_first)
            elf_begin_segment(&unit->elf, false);
        elf_begin_section(
            &unit->elf, SECTION_TEXT,
            is_first ? NULL : arena_format(builder->arena, ".text.%u", builder->segment + 1));
        if (is_first && unit->index == 0)
            unit_add_routine(unit, emit_start(&unit->code));
        if (!add_functions(builder) || !add_sections(builder, ROLE_FRAGMENT))
            return false;
        add_stubs(builder);
        if (!segments && unit->code.probe.id)
            unit_add_routine(unit, emit_probe(&unit->code));
        if (!segments && jit_is_described_in(unit))
            jit_add_hook(unit);
        if (!segments && unit->index == 0 && trampoline)
            add_trampoline(unit, trampoline);
        elf_end_section(&unit->elf);
    }
    plt_write(unit);
    return true;
}

static bool add_data(const struct builder *builder)
{
    struct elf_writer *elf = &builder->unit->elf;
    elf_begin_segment(elf, true);
    elf_begin_section(elf, SECTION_DATA, NULL);
    builder_fill(builder->plan->builder, builder->unit, true);
    if (jit_is_described_in(builder->unit))
        jit_add_descriptor(builder->unit);
    bool ok = add_sections(builder, ROLE_DATA);
    elf_end_section(elf);
    return ok;
}

static bool has_data(const struct object *object)
{
    for (size_t i = 0; i < object->section_count; i++)
        if (object->sections[i].role == ROLE_DATA && object->sections[i].size)
            return true;
    return false;
}

static void add_labels(struct unit *unit, size_t function, struct arena *arena)
{
    const struct object *object = &unit->plan->objects[function];
    const char *owner = unit->plan->program->functions[function].name.text;
    for (size_t i = 0; i < object->symbol_count; i++) {
        const struct object_symbol *symbol = &object->symbols[i];
        bool is_mark = symbol->is_mark && unit->code.arch->mode_mask;
        if (!(symbol->is_label || is_mark) || !symbol->section->address)
            continue;
        const char *name =
            is_mark ? symbol->name : arena_format(arena, "%s.%s", owner, symbol->name);
        const struct object_section *section = symbol->section;
        bool names_its_fragment = section->role == ROLE_FRAGMENT && symbol->value == 0 &&
                                  strcmp(name, fragment_name(arena, owner, section->name)) == 0;
        if (!names_its_fragment)
            *VECTOR_ADD(&unit->elf.symbols) =
                (struct elf_symbol){name, section->address + symbol->value, 0,
                                    section->output_section, .mode = symbol->mode};
    }
}

bool unit_init(struct unit *unit, const struct plan *plan, size_t index, struct module_place place,
               size_t room, struct arena *arena, struct error *error)
{
    size_t count = plan->program->function_count;
    *unit = (struct unit){.plan = plan, .index = index};
    place.is_win64 = plan->win64_modules >> index & 1;
    code_init(&unit->code, plan_module_arch(plan, index), count);
    unit->code.homes = plan->homes;
    unit->code.module = index;
    for (size_t i = 0; i < count; i++)
        code_expect_mode(&unit->code, (struct label){i}, plan->frames[i].mode);

    bool needs_data = builder_owns(plan->builder, index) || jit_is_described_in(unit);
    uint32_t segments = index == 0 || needs_data; // _start, or a runtime's code, is in the first.
    for (size_t i = 0; i < count; i++) {
        if (unit_holds(unit, i)) {
            segments |= 1U << plan->program->functions[i].segment;
            needs_data |= has_data(&plan->objects[i]);
        }
    }
    if (!unit_choose_tables(unit, error))
        return false;
    elf_writer_init(&unit->elf, &unit->code, place,
                    (size_t)__builtin_popcount(segments) + needs_data +
                        unit_table_header_count(unit));
    struct builder builder = {unit, plan, room, .arena = arena, .error = error};
    bool has_code = add_code(&builder, segments);
    free(builder.unfinished.items);
    if (!has_code || (!place.is_win64 && !unit_write_tables(unit, error)) ||
        (needs_data && !add_data(&builder)))
        return false;
    for (size_t i = 0; i < count; i++)
        if (unit_holds(unit, i))
            add_labels(unit, i, arena);
    uint64_t entry = index == 0 ? unit->routines.items[0].start : 0;
    if (place.is_win64)
        return pe_finish(unit, entry, error);
    debug_frame_write(unit);
    debug_info_write(unit, plan->builder->arena);
    elf_finish(&unit->elf, entry);
    return true;
}

void unit_deinit(struct unit *unit)
{
    free(unit->routines.items);
    free(unit->imports.items);
    elf_writer_deinit(&unit->elf);
    code_deinit(&unit->code);
}
