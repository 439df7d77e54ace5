#include "harness/run/library_call.h"

#include "emulated/arch/linking.h"
#include "emulated/synth/frames.h"
#include "emulated/synth/synthesise.h"
#include "harness/host/unwinder.h"
#include "harness/scenario/call.h"
#include "harness/scenario/word.h"
#include "support/endian.h"
#include "support/random.h"

#include <ctype.h>

#define CALLER_NAME "_caller"
#define STUB_NAME "_call_stub"

/** Low enough for code that is not position-independent, and in reach of the scenario's. */
static const uint64_t object_base = 0x7000000;

enum {
    OWN_FUNCTION_COUNT = 2,
    BUFFER_SPACING = 2 * BUFFER_SIZE_LIMIT,
    /** Zeros after a buffer: they end a string, and vector loops may read past its end. */
    BUFFER_SLACK = 256,
};

/** Where a shared library and the first buffer go. The libraries that it needs lie below 1 GiB. */
struct call_layout {
    uint64_t library_base;
    uint64_t first_buffer;
};

static struct call_layout call_layout_of(const struct image *image)
{
    return image->arch->word_size == sizeof(uint64_t)
               ? (struct call_layout){image->layout.pie_bias, 0x5f00000000}
               : (struct call_layout){0x78000000, 0x90000000};
}

static struct variants stub_code(struct arena *arena, const struct arch *arch)
{
    struct bytes code = {.big_endian = arch->big_endian};
    arch->linking->add_call_stub(&code);
    struct variant stub = {.text = arena_copy(arena, code.data, code.size), .size = code.size};
    bytes_deinit(&code);
    return (struct variants){arena_copy(arena, &stub, sizeof stub), 1};
}

bool library_call_open(struct library_call *call, const struct scenario *scenario,
                       struct error *error)
{
    static const struct name stub = {.text = STUB_NAME};
    struct arena *arena = &call->library.arena;
    if (!library_open(&call->library, scenario->program_path.text, error))
        return false;
    const struct arch *arch = call->library.linkage.arch;
    if (call->spec.arg_count > arch->linking->argument_count)
        return FAIL_AT(
            error, call->spec.args->place,
            "there are %zu arguments, and only the %u that %s passes in registers can be "
            "given",
            call->spec.arg_count, arch->linking->argument_count, arch->name);
    size_t count = scenario->program.function_count;
    struct function *functions =
        arena_allocate(arena, OWN_FUNCTION_COUNT + count, sizeof *functions);
    functions[0] = (struct function){.name.text = CALLER_NAME, .calls = &stub, .call_count = 1};
    functions[1] = (struct function){.name = stub, .machine_code = stub_code(arena, arch)};
    for (size_t i = 0; i < count; i++)
        functions[OWN_FUNCTION_COUNT + i] = scenario->program.functions[i];
    call->program = scenario->program;
    call->program.functions = functions;
    call->program.function_count = OWN_FUNCTION_COUNT + count;
    return program_check(&call->program, error);
}

static bool is_code(const struct module *module, uint64_t address)
{
    for (size_t i = 0; i < module->section_count; i++)
        if (module->sections[i].is_code &&
            address - module->sections[i].address < module->sections[i].size)
            return true;
    return false;
}

static bool find_function(struct library_call *call, struct error *error)
{
    struct name name = call->spec.function;
    if (isdigit((unsigned char)*name.text)) {
        const char *problem = number_parse(name.text, &call->address);
        if (problem)
            return FAIL_AT(error, name.place, "the address '%.80s' %s", name.text, problem);
        call->address = library_address(&call->library, call->address);
    } else if (!library_find(&call->library, name.text, &call->address, error)) {
        return FAIL_AT(error, name.place, "%s", error->message);
    }
    if (image_import_at(call->library.image, call->address))
        return FAIL_AT(
            error, name.place,
            "'%.200s' is an IFUNC whose resolver cannot run here; give the address of one "
            "of its versions",
            name.text);
    uint32_t alignment = call->library.module->arch->frames->code_alignment;
    uint64_t pc = call->address & ~call->library.module->arch->mode_mask;
    if (pc % alignment)
        return FAIL_AT(error, name.place, "'%.200s' is not aligned to %u bytes, as code must be",
                       name.text, alignment);
    return is_code(call->library.module, pc) ||
           FAIL_AT(error, name.place, "'%.200s' is not in the code of %s", name.text,
                   call->library.path);
}

/** Every pattern is the same, so that comparing two of them runs to their ends. */
static uint64_t add_buffer(struct image *image, size_t index, const struct argument *argument)
{
    uint64_t address = call_layout_of(image).first_buffer + index * BUFFER_SPACING;
    const char *name = arena_format(&image->arena, "[argument %zu]", index + 1);
    uint8_t *bytes = image_add_region(image, name, address, argument->number + BUFFER_SLACK,
                                      ACCESS_READ | ACCESS_WRITE);
    for (size_t i = 0; argument->kind == ARGUMENT_PATTERN && i < argument->number; i++)
        bytes[i] = (uint8_t)(1 + mix_bits(i) % UINT8_MAX);
    if (argument->bytes)
        memcpy(bytes, argument->bytes, argument->number);
    return address;
}

static bool value_of(struct library_call *call, size_t index, uint64_t *value, struct error *error)
{
    struct image *image = call->library.image;
    struct argument argument;
    if (!argument_parse(&argument, &call->library.arena, call->spec.args[index], error))
        return false;
    if (argument.kind != ARGUMENT_SYMBOL) {
        *value = argument.kind == ARGUMENT_NUMBER ? argument.number
                                                  : add_buffer(image, index, &argument);
        return true;
    }
    struct name name = call->spec.args[index];
    *value = library_given(&call->library, name.text);
    return *value || library_find(&call->library, name.text, value, error) ||
           FAIL_AT(error, name.place, "in argument %zu (for a text, write str:%.80s): %s",
                   index + 1, name.text, error->message);
}

bool library_call_load(struct library_call *call, struct image *image, struct error *error)
{
    uint64_t base =
        call->library.linkage.is_object ? object_base : call_layout_of(image).library_base;
    uint64_t words[1 + CALL_ARGUMENT_LIMIT] = {0};
    call->library.binder = arena_format(&call->library.arena, "%s/driver/%s-binder",
                                        unwinder_folder(&call->library.arena), image->arch->name);
    if (!library_load(&call->library, image, base, error) || !find_function(call, error))
        return false;
    words[0] = call->address;
    for (size_t i = 0; i < call->spec.arg_count; i++)
        if (!value_of(call, i, &words[1 + i], error))
            return false;
    uint8_t *table =
        image_add_region(image, "[call]", CALL_TABLE_ADDRESS, sizeof words, ACCESS_READ);
    size_t word_size = image->arch->word_size;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        store_word(table + i * word_size, word_size, image->arch->big_endian, words[i]);
    return true;
}
