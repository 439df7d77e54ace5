#include "hotspot/code_cache.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>

enum {
    /** A segmented code cache has three heaps. */
    HEAP_LIMIT = 8,
    FREE_SEGMENT = 0xff,
    DESCRIPTION_SIZE = 64,
    CODELET_LIMIT = 1 << 16,
};

struct named {
    /** A glob. */
    const char *pattern;
    int meaning;
};

static const struct named blob_kinds[] = {
    {"nmethod", HS_NMETHOD},
    {"native nmethod", HS_NATIVE_WRAPPER},
    {"Interpreter", HS_INTERPRETER},
    {"StubRoutines*", HS_ROUTINES},
    {"I2C/C2I adapters*", HS_ADAPTER},
    {"vtable chunks", HS_DISPATCHER},
    {"InlineCacheBuffer", HS_DISPATCHER},
    {"*resolve_*_call*", HS_DISPATCHER},
    {"*wrong_method*", HS_DISPATCHER},
    {"*ic_miss*", HS_DISPATCHER},
    {"MethodHandles adapters", HS_HANDLE_ADAPTER},
    {"RicochetBlob", HS_RICOCHET},
    {"DeoptimizationBlob", HS_DEOPTIMISER},
    {"UncommonTrapBlob", HS_DEOPTIMISER},
    {"SafepointBlob", HS_SAFEPOINT_HANDLER},
    {"*", HS_STUB},
};

static const struct named codelet_roles[] = {
    {"*method entry point (kind = zerolocals*", HS_METHOD_ENTRY},
    {"*method entry point (kind = native*", HS_METHOD_ENTRY},
    {"*method entry point*", HS_INTRINSIC_ENTRY},
    {"*return entry points", HS_RETURN_ENTRY},
    {"deoptimization entry points", HS_RETURN_ENTRY},
    {"earlyret entry points", HS_REMOVAL},
    {"*return*", HS_REMOVAL},
    {"if*", HS_REMOVAL},
    {"goto*", HS_REMOVAL},
    {"exception handling", HS_EXCEPTION_HANDLING},
    {"slow signature handler", HS_SUBROUTINE},
    {"result handlers*", HS_SUBROUTINE},
    {"*", HS_BYTECODE},
};

/** The last entry of `names` matches anything. */
static int meaning_of(const struct named *names, const char *name)
{
    while (fnmatch(names->pattern, name, 0) != 0)
        names++;
    return names->meaning;
}

/** Each byte of a heap's segment map says how many segments to go back, until one says 0. */
static uint64_t find_blob_in(struct hs_walk *walk, uint64_t heap, uint64_t pc)
{
    struct hs_guest *guest = &walk->guest;
    const struct hs_structs *vm = walk->structs;
    uint64_t low = hs_word(guest, heap + vm->heap.memory + vm->space.low);
    if (pc < low || pc >= hs_word(guest, heap + vm->heap.memory + vm->space.high))
        return 0;
    uint64_t map = hs_word(guest, heap + vm->heap.segment_map + vm->space.low);
    unsigned shift = (unsigned)hs_int(guest, heap + vm->heap.log2_segment_size) % 64;
    uint64_t segment = (pc - low) >> shift;
    for (uint64_t hop; (hop = hs_read(guest, map + segment, 1)) != 0; segment -= hop) {
        if (hop == FREE_SEGMENT || hop > segment)
            return 0;
    }
    uint64_t block = low + (segment << shift);
    return hs_read(guest, block + vm->block.is_used, 1) ? block + vm->block.size : 0;
}

static uint64_t find_blob(struct hs_walk *walk, uint64_t pc)
{
    struct hs_guest *guest = &walk->guest;
    const struct hs_structs *vm = walk->structs;
    uint64_t array = hs_word(guest, vm->statics.code_heaps);
    if (!array)
        return 0;
    int32_t count = hs_int(guest, array + vm->array.length);
    uint64_t heaps = hs_word(guest, array + vm->array.data);
    uint64_t blob = 0;
    for (int i = 0; i < count && i < HEAP_LIMIT && !blob; i++)
        blob = find_blob_in(walk, hs_slot(walk, heaps, i), pc);
    return blob;
}

/** `base` plus the offset that the blob keeps at `field`. */
static uint64_t part_of(struct hs_walk *walk, const struct hs_blob *blob, uint64_t base,
                        uint64_t field)
{
    return base + (uint64_t)hs_int(&walk->guest, blob->address + field);
}

static void read_blob(struct hs_walk *walk, struct hs_blob *blob)
{
    struct hs_guest *guest = &walk->guest;
    const struct hs_structs *vm = walk->structs;
    int32_t words = hs_int(guest, blob->address + vm->blob.frame_size);
    int32_t complete;
    if (vm->version >= HS_SEPARATE_TABLES) {
        complete = (int16_t)hs_short(guest, blob->address + vm->blob.frame_complete);
        blob->code_begin = part_of(walk, blob, blob->address, vm->blob.code_offset);
        blob->code_end = part_of(walk, blob, blob->address, vm->blob.data_offset);
    } else {
        complete = hs_int(guest, blob->address + vm->blob.frame_complete);
        blob->code_begin = hs_word(guest, blob->address + vm->blob.code_begin);
        blob->code_end = hs_word(guest, blob->address + vm->blob.code_end);
    }
    blob->frame_size = words > 0 ? (uint64_t)words * HS_WORD : 0;
    blob->frame_complete = complete < 0 ? UINT64_MAX : blob->code_begin + (uint64_t)complete;
    hs_read_string(guest, hs_word(guest, blob->address + vm->blob.name), blob->name,
                   sizeof(blob->name));
}

static void read_nmethod(struct hs_walk *walk, const struct hs_blob *blob, struct hs_nmethod *parts)
{
    struct hs_guest *guest = &walk->guest;
    const struct hs_structs *vm = walk->structs;
    uint64_t start = blob->address;
    parts->stubs = part_of(walk, blob, start, vm->nmethod.stubs);
    parts->exception_handler = part_of(walk, blob, start, vm->nmethod.exception_handler);
    if (vm->version >= HS_SEPARATE_TABLES) {
        uint64_t tables = hs_word(guest, start + vm->nmethod.immutable_data);
        parts->deopt_handler = part_of(walk, blob, start, vm->nmethod.deopt_handler);
        parts->handle_deopt_handler = part_of(walk, blob, start, vm->nmethod.handle_deopt_handler);
        parts->oops = blob->code_end;
        parts->metadata = part_of(walk, blob, hs_word(guest, start + vm->blob.mutable_data),
                                  vm->blob.relocation_size);
        parts->pc_descs = part_of(walk, blob, tables, vm->nmethod.pc_descs);
        parts->scopes = part_of(walk, blob, tables, vm->nmethod.scopes);
        parts->pc_descs_end = parts->scopes;
    } else {
        parts->deopt_handler = hs_word(guest, start + vm->nmethod.deopt_handler);
        parts->handle_deopt_handler = hs_word(guest, start + vm->nmethod.handle_deopt_handler);
        parts->oops = part_of(walk, blob, start, vm->nmethod.oops);
        parts->metadata = part_of(walk, blob, start, vm->nmethod.metadata);
        parts->pc_descs = part_of(walk, blob, start, vm->nmethod.pc_descs);
        parts->scopes = hs_word(guest, start + vm->nmethod.scopes);
        parts->pc_descs_end = part_of(walk, blob, start, vm->nmethod.dependencies);
    }
}

static void read_codelets(struct hs_walk *walk)
{
    struct hs_guest *guest = &walk->guest;
    const struct hs_structs *vm = walk->structs;
    uint64_t queue = hs_word(guest, vm->statics.interpreter);
    uint64_t codelet = hs_word(guest, queue + vm->queue.buffer);
    uint64_t end = codelet + (uint32_t)hs_int(guest, queue + vm->queue.end);
    while (codelet < end && !guest->has_failed) {
        uint64_t length = (uint32_t)hs_int(guest, codelet + vm->codelet.length);
        char description[DESCRIPTION_SIZE];
        hs_read_string(guest, hs_word(guest, codelet + vm->codelet.description), description,
                       sizeof(description));
        if (length < vm->codelet.size || walk->vm->codelets.count == CODELET_LIMIT)
            hs_fail(guest, "the interpreter's codelet at 0x%" PRIx64 " is malformed", codelet);
        *VECTOR_ADD(&walk->vm->codelets) =
            (struct hs_codelet){codelet + vm->codelet.size, codelet + length,
                                (enum hs_codelet_role)meaning_of(codelet_roles, description)};
        codelet += length;
    }
    if (guest->has_failed)
        walk->vm->codelets.count = 0;
}

static void find_codelet(struct hs_walk *walk, struct hs_frame *frame)
{
    if (walk->vm->codelets.count == 0)
        read_codelets(walk);
    const struct hs_codelet *codelets = walk->vm->codelets.items;
    uint64_t pc = frame->state.pc;
    for (size_t low = 0, high = walk->vm->codelets.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (pc < codelets[middle].begin) {
            high = middle;
        } else if (pc >= codelets[middle].end) {
            low = middle + 1;
        } else {
            frame->codelet = codelets[middle];
            return;
        }
    }
    hs_cannot_tell(walk, frame);
}

void hs_find_code(struct hs_walk *walk, struct hs_frame *frame)
{
    uint64_t pc = unwind_lookup_pc(&frame->state);
    frame->code = HS_NATIVE;
    frame->codelet = (struct hs_codelet){0};
    frame->blob.address = find_blob(walk, pc);
    if (!frame->blob.address)
        return;
    read_blob(walk, &frame->blob);
    if (pc < frame->blob.code_begin || pc >= frame->blob.code_end)
        return;
    frame->code = (enum hs_code)meaning_of(blob_kinds, frame->blob.name);
    // The intrinsics that link method handles only jump.
    if (frame->code == HS_NATIVE_WRAPPER && !frame->blob.frame_size)
        frame->code = HS_FRAMELESS;
    if (frame->code == HS_NMETHOD)
        read_nmethod(walk, &frame->blob, &frame->nmethod);
    if (frame->code == HS_INTERPRETER)
        find_codelet(walk, frame);
    if (frame->codelet.role == HS_SUBROUTINE ||
        (frame->code == HS_STUB && frame->blob.frame_size == 0))
        frame->code = HS_ROUTINES;
}
