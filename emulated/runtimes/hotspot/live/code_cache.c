#include "emulated/runtimes/hotspot/live/code_cache.h"

#include "support/text.h"

#include <ctype.h>

enum {
    /** A segmented code cache has three. */
    HEAP_LIMIT = 8,
    FREE_SEGMENT = 0xff,
    NOT_OSR = -1,
};

/** The last has the empty prefix. */
struct role_by_prefix {
    const char *prefix;
    enum code_role role;
};

static const struct role_by_prefix blob_roles[] = {
    {"nmethod", CODE_NMETHOD},
    {"native nmethod", CODE_NMETHOD},
    {"Interpreter", CODE_OTHER_CODELET},
    {"DeoptimizationBlob", CODE_DEOPTIMISER},
    {"UncommonTrapBlob", CODE_DEOPTIMISER},
    {"SafepointBlob", CODE_SAFEPOINT},
    {"", CODE_STUB},
};

static const struct role_by_prefix codelet_roles[] = {
    {"method entry point", CODE_METHOD_ENTRY},
    {"native method entry point", CODE_METHOD_ENTRY},
    {"return entry points", CODE_RETURN_ENTRY},
    {"invoke return entry points", CODE_RETURN_ENTRY},
    {"deoptimization entry points", CODE_RETURN_ENTRY},
    {"invoke", CODE_INVOKE},
    {"fast_invoke", CODE_INVOKE},
    {"exception handling", CODE_EXCEPTION_HANDLING},
    {"", CODE_OTHER_CODELET},
};

static enum code_role role_of(const struct role_by_prefix *roles, const char *name)
{
    while (!starts_with(name, roles->prefix))
        roles++;
    return roles->role;
}

/** Each byte of a heap's segment map says how many segments to go back, until one says 0. */
static uint64_t find_blob(const struct vm *vm, uint64_t address)
{
    const struct vm_layout *at = &vm->at;
    uint64_t array = vm_word(vm, at->code_heaps);
    uint64_t heaps = vm_word(vm, array + at->array_data);
    for (int32_t i = 0; i < vm_int(vm, array + at->array_length) && i < HEAP_LIMIT; i++) {
        uint64_t heap = vm_word(vm, heaps + (uint64_t)i * sizeof(uint64_t));
        uint64_t low = vm_word(vm, heap + at->heap_memory + at->space_low);
        if (address < low || address >= vm_word(vm, heap + at->heap_memory + at->space_high))
            continue;
        uint64_t map = vm_word(vm, heap + at->heap_segment_map + at->space_low);
        unsigned shift = (unsigned)vm_int(vm, heap + at->heap_segment_shift) % 64;
        uint64_t segment = (address - low) >> shift;
        for (uint64_t hop; (hop = vm_read(vm, map + segment, 1)) != 0; segment -= hop)
            if (hop == FREE_SEGMENT || hop > segment)
                return 0;
        return low + (segment << shift) + at->block_size;
    }
    return 0;
}

/** One word: "method entry point (kind = native)" gives "method_entry_point_kind_native". */
static const char *name_from(struct arena *arena, const char *prefix, struct vm_text description)
{
    char *end = description.text;
    for (const char *letter = description.text; *letter; letter++)
        if (isalnum((unsigned char)*letter))
            *end++ = *letter;
        else if (end > description.text && end[-1] != '_')
            *end++ = '_';
    end -= end > description.text && end[-1] == '_';
    return arena_format(arena, "%s%.*s", prefix, (int)(end - description.text), description.text);
}

static void read_codelet(struct method_cache *methods, struct code *code, uint64_t address)
{
    const struct vm *vm = methods->vm;
    uint64_t queue = vm_word(vm, vm->at.interpreter);
    uint64_t codelet = vm_word(vm, queue + vm->at.queue_buffer);
    uint64_t length = 0;
    while ((length = (uint32_t)vm_int(vm, codelet + vm->at.codelet_length)) &&
           address - codelet >= length)
        codelet += length;
    struct vm_text description = vm_string(vm, codelet + vm->at.codelet_description);
    code->role = role_of(codelet_roles, description.text);
    code->symbol.name = name_from(methods->arena, "Interpreter:", description);
    code->symbol.address = codelet;
    code->symbol.size = length;
}

/** The name of a hidden class ends in an address, which another run would not have. */
static const char *nmethod_name(struct arena *arena, const struct method_notes *method, bool is_osr)
{
    const char *address = strstr(method->name, "+0x");
    const char *compiler = method->in_body->compiler;
    return arena_format(arena, "%.*s%s:%s%s",
                        (int)(address ? (size_t)(address - method->name) : strlen(method->name)),
                        method->name, address ? strrchr(method->name, '.') : "",
                        compiler ? compiler : "wrapper", is_osr ? "-osr" : "");
}

static void read_nmethod(struct method_cache *methods, struct code *code)
{
    const struct vm *vm = methods->vm;
    const struct vm_layout *at = &vm->at;
    uint64_t blob = code->blob;
    code->method = compiled_method(methods, blob);
    bool is_compiled = code->method->in_body->kind == KIND_COMPILED;
    bool is_osr = is_compiled && vm_int(vm, blob + at->nmethod_bci) != NOT_OSR;
    code->symbol.name = nmethod_name(methods->arena, code->method, is_osr);
    code->frame_size = (uint64_t)vm_int(vm, blob + at->blob_frame_size) * sizeof(uint64_t);
    code->osr_entry = is_osr ? vm_word(vm, blob + at->nmethod_osr_entry) : 0;
    code->stubs = blob + (uint64_t)vm_int(vm, blob + at->nmethod_stubs);
    if (at->blob_code) {
        code->verified_entry = vm_word(vm, blob + at->nmethod_verified_entry);
        code->deopt_handler = vm_word(vm, blob + at->nmethod_deopt_handler);
    } else {
        code->verified_entry =
            code->symbol.address + vm_read(vm, blob + at->nmethod_verified_offset, 2);
        code->deopt_handler = blob + (uint64_t)vm_int(vm, blob + at->nmethod_deopt_offset);
    }
    if (!is_compiled) {
        code->deopt_handler = 0;
        code->stubs = code->symbol.address + code->symbol.size;
    }
}

/** It tells apart the blobs that have had one address. */
static uint64_t mark_of(const struct vm *vm, uint64_t blob, bool is_nmethod)
{
    return vm_word(vm, blob + vm->at.blob_name) +
           (is_nmethod ? (uint64_t)vm_int(vm, blob + vm->at.nmethod_id) << 40 : 0);
}

static struct code *read_code(struct method_cache *methods, uint64_t blob, uint64_t address)
{
    const struct vm *vm = methods->vm;
    const struct vm_layout *at = &vm->at;
    struct vm_text name = vm_string(vm, blob + at->blob_name);
    uint64_t start = at->blob_code ? vm_word(vm, blob + at->blob_code)
                                   : blob + (uint64_t)vm_int(vm, blob + at->blob_code_offset);
    struct code *code = arena_allocate(methods->arena, 1, sizeof *code);
    code->symbol = (struct symbol){NULL, start,
                                   blob + (uint64_t)vm_int(vm, blob + at->blob_size) - start, true};
    code->role = role_of(blob_roles, name.text);
    code->blob = blob;
    code->mark = mark_of(vm, blob, code->role == CODE_NMETHOD);
    if (code->role == CODE_NMETHOD)
        read_nmethod(methods, code);
    else if (is_codelet(code))
        read_codelet(methods, code, address);
    else
        code->symbol.name = name_from(methods->arena, "", name);
    return code;
}

const struct code *code_at(struct code_cache *cache, uint64_t address)
{
    const struct vm *vm = cache->methods.vm;
    // Only this file adds names, and each is the start of a struct code.
    struct code *code = (struct code *)generated_code_at(cache->names, address);
    if (code && code->checked_in == vm->guest->code_epoch)
        return code;
    uint64_t blob = find_blob(vm, address);
    if (!blob)
        return NULL;
    if (!code || code->blob != blob ||
        code->mark != mark_of(vm, blob, code->role == CODE_NMETHOD)) {
        code = read_code(&cache->methods, blob, address);
        if (!code_covers(code, address))
            return NULL;
        generated_code_add(cache->names, &code->symbol);
    }
    code->checked_in = vm->guest->code_epoch;
    return code;
}
