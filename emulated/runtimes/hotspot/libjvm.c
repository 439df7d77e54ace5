/* libjvm's data: the code heaps, the interpreter's queue, the threads and the flags. */
#include "emulated/runtimes/hotspot/emitter.h"

#include <string.h>

enum {
    /** The longest hop in a segment map. The next byte value marks a free segment. */
    LONGEST_HOP = 0xfe,
    /** Profilers tell a JavaThread from the VM's other threads by the first of these. */
    THREAD_VTABLE_LENGTH = 8,
};

/** A static field. vm_structs.c finds it by this name. */
static void put_static(struct runtime_builder *builder, const char *name, size_t size,
                       uint64_t value)
{
    hotspot_align(builder->code, WORD_SIZE);
    builder_place(builder, "%s", name);
    bytes_add_word(&builder->code->text, size, value);
    hotspot_align(builder->code, WORD_SIZE);
}

static uint64_t put_word(struct code *code, uint64_t word)
{
    uint64_t address = hotspot_align(code, WORD_SIZE);
    bytes_add_word(&code->text, WORD_SIZE, word);
    return address;
}

static void set_space(struct code *code, uint64_t space, uint64_t low, uint64_t high)
{
    hotspot_set(code, space + SPACE_LOW_BOUNDARY, WORD_SIZE, low);
    hotspot_set(code, space + SPACE_HIGH_BOUNDARY, WORD_SIZE, high);
    hotspot_set(code, space + SPACE_LOW, WORD_SIZE, low);
    hotspot_set(code, space + SPACE_HIGH, WORD_SIZE, high);
}

/** `map` is the segment map of the whole code cache. */
static uint64_t put_code_heap(struct code *code, const struct hotspot_state *state, uint64_t map,
                              uint64_t low, uint64_t high)
{
    uint64_t heap = hotspot_reserve(code, HEAP_SIZE);
    set_space(code, heap + HEAP_MEMORY, low, high);
    set_space(code, heap + HEAP_SEGMENT_MAP, map + (low - state->heap_low) / SEGMENT_SIZE,
              map + (high - state->heap_low) / SEGMENT_SIZE);
    hotspot_set(code, heap + HEAP_LOG2_SEGMENT_SIZE, INT_SIZE, LOG2_SEGMENT_SIZE);
    return heap;
}

/** As in the VM, the heap of the nmethods is listed before that of the other blobs. */
static void put_code_heaps(struct runtime_builder *builder, const struct hotspot_state *state)
{
    struct code *code = builder->code;
    uint64_t map = code_address(code);
    for (size_t i = 0; i < state->block_count; i++)
        for (uint32_t segment = 0; segment < state->block_lengths[i]; segment++)
            bytes_add_word(&code->text, 1, segment ? (segment - 1) % LONGEST_HOP + 1 : 0);
    builder_export(builder, "segment_map", map);

    hotspot_align(code, WORD_SIZE);
    size_t count = 1 + state->options[HOTSPOT_IS_SEGMENTED];
    uint64_t split = count > 1 ? state->heap_middle : state->heap_low;
    uint64_t first = put_code_heap(code, state, map, split, state->heap_high);
    if (count > 1)
        put_code_heap(code, state, map, state->heap_low, split);
    builder_export(builder, "code_heap", first);

    uint64_t elements = code_address(code);
    for (size_t i = 0; i < count; i++)
        put_word(code, first + i * HEAP_SIZE);
    uint64_t heaps = hotspot_reserve(code, ARRAY_SIZE);
    hotspot_set(code, heaps + ARRAY_LENGTH, INT_SIZE, count);
    hotspot_set(code, heaps + ARRAY_CAPACITY, INT_SIZE, count);
    hotspot_set(code, heaps + ARRAY_DATA, WORD_SIZE, elements);
    put_static(builder, "CodeCache::_heaps", WORD_SIZE, heaps);
    put_static(builder, "CodeCache::_low_bound", WORD_SIZE, state->heap_low);
    put_static(builder, "CodeCache::_high_bound", WORD_SIZE, state->heap_high);
}

static void put_interpreter(struct runtime_builder *builder, const struct hotspot_state *state)
{
    struct code *code = builder->code;
    uint64_t size = state->codelets_end - state->first_codelet;
    uint64_t queue = hotspot_reserve(code, QUEUE_SIZE);
    hotspot_set(code, queue + QUEUE_BUFFER, WORD_SIZE, state->first_codelet);
    hotspot_set(code, queue + QUEUE_LIMIT, INT_SIZE, size);
    hotspot_set(code, queue + QUEUE_END, INT_SIZE, size);
    hotspot_set(code, queue + QUEUE_COUNT, INT_SIZE, state->codelet_count);
    put_static(builder, "AbstractInterpreter::_code", WORD_SIZE, queue);
    put_static(builder, "StubRoutines::_call_stub_return_address", WORD_SIZE,
               builder_get(builder, "call stub return"));
}

static uint64_t put_thread(struct runtime_builder *builder, uint64_t vtable, uint64_t stack_end)
{
    struct code *code = builder->code;
    uint64_t thread = hotspot_reserve(code, THREAD_SIZE);
    hotspot_set(code, thread, WORD_SIZE, vtable);
    hotspot_set(code, thread + THREAD_STACK_BASE, WORD_SIZE, stack_end);
    hotspot_set(code, thread + THREAD_STACK_SIZE, WORD_SIZE, builder->layout->stack_size);
    hotspot_set(code, thread + THREAD_STATE, INT_SIZE, STATE_IN_NATIVE);
    hotspot_set(code, thread + THREAD_POLLING_WORD, WORD_SIZE, (uint64_t)POLL_DISARMED);
    hotspot_set(code, thread + THREAD_POLLING_PAGE, WORD_SIZE,
                builder_get(builder, "polling page"));
    return thread;
}

/** The idle ones come first in the list. They say that their stacks lie in libjvm's own data. */
static void put_threads(struct runtime_builder *builder, uint32_t idle_count)
{
    struct code *code = builder->code;
    builder_set(builder, put_word(code, 0), "polling page");
    uint64_t vtable = code_address(code);
    for (size_t i = 0; i < THREAD_VTABLE_LENGTH; i++)
        put_word(code, vtable + i);
    uint64_t first = code_address(code);
    for (uint32_t i = 0; i < idle_count; i++)
        put_thread(builder, vtable, first - (uint64_t)i * builder->layout->stack_size);
    builder_export(builder, "main_thread", put_thread(builder, vtable, builder->layout->stack_end));

    uint64_t threads = code_address(code);
    for (uint64_t i = 0; i <= idle_count; i++)
        put_word(code, first + i * THREAD_SIZE);
    uint64_t list = hotspot_reserve(code, THREAD_LIST_SIZE);
    hotspot_set(code, list + THREAD_LIST_LENGTH, INT_SIZE, idle_count + 1);
    hotspot_set(code, list + THREAD_LIST_THREADS, WORD_SIZE, threads);
    put_static(builder, "ThreadsSMRSupport::_java_thread_list", WORD_SIZE, list);
}

/** The list ends in a flag with no name, which is counted. */
static void put_flags(struct runtime_builder *builder, const struct hotspot_state *state)
{
    const struct {
        const char *name;
        bool value;
    } flags[] = {
        {"UseCompressedOops", state->options[HOTSPOT_VALUES] == VALUES_NARROW},
        {"UseInterpreter", true},
        {"DebugNonSafepoints", !state->options[HOTSPOT_DESCRIBES_ONLY_SAFEPOINTS]},
        {"SegmentedCodeCache", state->options[HOTSPOT_IS_SEGMENTED]},
    };
    struct code *code = builder->code;
    uint64_t list = hotspot_reserve(code, (COUNT_OF(flags) + 1) * FLAG_SIZE);
    uint64_t values = hotspot_reserve(code, COUNT_OF(flags));
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        hotspot_set(code, values + i, 1, flags[i].value);
        hotspot_set(code, list + i * FLAG_SIZE + FLAG_ADDRESS, WORD_SIZE, values + i);
        hotspot_set(code, list + i * FLAG_SIZE + FLAG_NAME, WORD_SIZE, code_address(code));
        bytes_add(&code->text, flags[i].name, strlen(flags[i].name) + 1);
    }
    put_static(builder, "JVMFlag::flags", WORD_SIZE, list);
    put_static(builder, "JVMFlag::numFlags", WORD_SIZE, COUNT_OF(flags) + 1);
}

static void put_compression(struct runtime_builder *builder, const struct hotspot_state *state)
{
    const struct hotspot_field *base = &state->jdk->fields[NARROW_OOP_BASE];
    const struct hotspot_field *shift = &state->jdk->fields[NARROW_OOP_SHIFT];
    bool is_used = state->options[HOTSPOT_VALUES] == VALUES_NARROW;
    put_static(builder, arena_format(builder->arena, "%s::%s", base->type, base->name), WORD_SIZE,
               is_used ? HOTSPOT_HEAP_BASE : 0);
    put_static(builder, arena_format(builder->arena, "%s::%s", shift->type, shift->name), INT_SIZE,
               is_used ? HOTSPOT_HEAP_SHIFT : 0);
}

void hotspot_emit_data(struct runtime_builder *builder, uint32_t module)
{
    const struct hotspot_state *state = builder->state;
    if (module != HOTSPOT_LIBJVM)
        return;
    for (size_t i = 0; i < state->string_count; i++) {
        builder_place(builder, "string %zu", i);
        bytes_add(&builder->code->text, state->strings[i], strlen(state->strings[i]) + 1);
    }
    put_code_heaps(builder, state);
    put_interpreter(builder, state);
    put_threads(builder, state->options[HOTSPOT_IDLE_THREADS]);
    put_flags(builder, state);
    put_static(builder, "VMRegImpl::stack0", WORD_SIZE, FIRST_STACK_REGISTER);
    put_compression(builder, state);
    put_static(builder, "Abstract_VM_Version::_vm_major_version", INT_SIZE, state->jdk->version);
    put_static(builder, "Abstract_VM_Version::_vm_minor_version", INT_SIZE, 0);
    put_static(builder, "Abstract_VM_Version::_vm_security_version", INT_SIZE, 0);
    hotspot_emit_methods(builder);
    hotspot_emit_vm_structs(builder, hotspot_port_for(builder->plan->arch));
}
