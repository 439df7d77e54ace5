/* libjvm's data: the code heap, the interpreter's queue, the thread and the flags. */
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

static void put_code_heap(struct runtime_builder *builder, const struct hotspot_state *state)
{
    struct code *code = builder->code;
    uint64_t map = code_address(code);
    for (size_t i = 0; i < state->block_count; i++)
        for (uint32_t segment = 0; segment < state->block_lengths[i]; segment++)
            bytes_add_word(&code->text, 1, segment ? (segment - 1) % LONGEST_HOP + 1 : 0);
    uint64_t map_end = code_address(code);
    builder_export(builder, "segment_map", map);

    hotspot_align(code, WORD_SIZE);
    uint64_t heap = hotspot_reserve(code, HEAP_SIZE);
    set_space(code, heap + HEAP_MEMORY, state->heap_low, state->heap_high);
    set_space(code, heap + HEAP_SEGMENT_MAP, map, map_end);
    hotspot_set(code, heap + HEAP_LOG2_SEGMENT_SIZE, INT_SIZE, LOG2_SEGMENT_SIZE);
    builder_export(builder, "code_heap", heap);

    uint64_t elements = put_word(code, heap);
    uint64_t heaps = hotspot_reserve(code, ARRAY_SIZE);
    hotspot_set(code, heaps + ARRAY_LENGTH, INT_SIZE, 1);
    hotspot_set(code, heaps + ARRAY_CAPACITY, INT_SIZE, 1);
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

static void put_thread(struct runtime_builder *builder)
{
    struct code *code = builder->code;
    builder_set(builder, put_word(code, 0), "polling page");
    uint64_t vtable = code_address(code);
    for (size_t i = 0; i < THREAD_VTABLE_LENGTH; i++)
        put_word(code, vtable + i);
    uint64_t thread = hotspot_reserve(code, THREAD_SIZE);
    hotspot_set(code, thread, WORD_SIZE, vtable);
    hotspot_set(code, thread + THREAD_STACK_BASE, WORD_SIZE, builder->layout->stack_end);
    hotspot_set(code, thread + THREAD_STACK_SIZE, WORD_SIZE, builder->layout->stack_size);
    hotspot_set(code, thread + THREAD_STATE, INT_SIZE, STATE_IN_NATIVE);
    hotspot_set(code, thread + THREAD_POLLING_WORD, WORD_SIZE, (uint64_t)POLL_DISARMED);
    hotspot_set(code, thread + THREAD_POLLING_PAGE, WORD_SIZE,
                builder_get(builder, "polling page"));
    builder_export(builder, "main_thread", thread);

    uint64_t threads = put_word(code, thread);
    uint64_t list = hotspot_reserve(code, THREAD_LIST_SIZE);
    hotspot_set(code, list + THREAD_LIST_LENGTH, INT_SIZE, 1);
    hotspot_set(code, list + THREAD_LIST_THREADS, WORD_SIZE, threads);
    put_static(builder, "ThreadsSMRSupport::_java_thread_list", WORD_SIZE, list);
}

/** The list ends in a flag with no name, which is counted. */
static void put_flags(struct runtime_builder *builder)
{
    static const char name[] = "DebugNonSafepoints";
    struct code *code = builder->code;
    uint64_t value = hotspot_reserve(code, 1);
    hotspot_set(code, value, 1, true);
    bytes_add(&code->text, name, sizeof name);
    hotspot_align(code, WORD_SIZE);
    uint64_t flags = hotspot_reserve(code, FLAG_SIZE + FLAG_SIZE);
    hotspot_set(code, flags + FLAG_ADDRESS, WORD_SIZE, value);
    hotspot_set(code, flags + FLAG_NAME, WORD_SIZE, value + 1);
    put_static(builder, "JVMFlag::flags", WORD_SIZE, flags);
    put_static(builder, "JVMFlag::numFlags", WORD_SIZE, 2);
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
    put_code_heap(builder, state);
    put_interpreter(builder, state);
    put_thread(builder);
    put_flags(builder);
    put_static(builder, "VMRegImpl::stack0", WORD_SIZE, FIRST_STACK_REGISTER);
    put_static(builder, "CompressedOops::_narrow_oop._base", WORD_SIZE, 0);
    put_static(builder, "CompressedOops::_narrow_oop._shift", INT_SIZE, 0);
    put_static(builder, "Abstract_VM_Version::_vm_major_version", INT_SIZE, HOTSPOT_VERSION);
    put_static(builder, "Abstract_VM_Version::_vm_minor_version", INT_SIZE, 0);
    put_static(builder, "Abstract_VM_Version::_vm_security_version", INT_SIZE, 0);
    hotspot_emit_methods(builder);
    hotspot_emit_vm_structs(builder, hotspot_port_for(builder->plan->arch));
}
