/* A running HotSpot's data, by the offsets that it publishes in gHotSpotVMStructs. */
#pragma once

#include "emulated/guest/guest.h"

/** The addresses of static fields, the offsets of others, and the sizes of types. */
struct vm_layout {
    uint64_t major_version, code_heaps, interpreter, call_stub_return;
    uint64_t array_length, array_data;
    uint64_t heap_memory, heap_segment_map, heap_segment_shift, space_low, space_high;
    uint64_t block_size;
    uint64_t blob_name, blob_size, blob_frame_size;
    uint64_t nmethod_method, nmethod_id, nmethod_level, nmethod_bci, nmethod_osr_entry;
    uint64_t nmethod_stubs, nmethod_descs;
    uint64_t desc_size, desc_pc, desc_scope;
    uint64_t queue_buffer, queue_end, codelet_size, codelet_length, codelet_description;
    uint64_t method_constant_part, method_flags;
    uint64_t constant_part_size, constant_part_pool, constant_part_name, constant_part_code_size;
    uint64_t pool_size, pool_holder, class_name, symbol_length, symbol_body;

    /* Up to JDK 22 an nmethod holds all its tables, and addresses in it are whole. */
    uint64_t blob_code, nmethod_verified_entry, nmethod_deopt_handler;
    uint64_t nmethod_scopes, nmethod_metadata, nmethod_dependencies;
    /* Later, addresses are offsets, and the tables lie outside the code cache. */
    uint64_t blob_code_offset, blob_mutable_data, blob_relocation_size;
    uint64_t nmethod_verified_offset, nmethod_deopt_offset;
    uint64_t nmethod_immutable_data, nmethod_scopes_offset;
};

struct vm {
    const struct guest *guest;
    struct vm_layout at;
    /** 0 until the layout has been read. */
    uint32_t version;
};

bool is_libjvm(const struct module *module);

/** The VM's constructors must have run. Fails for a version whose layout is not known. */
bool vm_read_layout(struct vm *vm, const struct module *libjvm, struct error *error);

/** 0 if it cannot be read. */
static inline uint64_t vm_read(const struct vm *vm, uint64_t address, size_t size)
{
    return memory_word(vm->guest->map, vm->guest->arch, address, size);
}

static inline uint64_t vm_word(const struct vm *vm, uint64_t address)
{
    return vm_read(vm, address, sizeof(uint64_t));
}

static inline int32_t vm_int(const struct vm *vm, uint64_t address)
{
    return (int32_t)vm_read(vm, address, sizeof(int32_t));
}

struct vm_text {
    char text[96];
};
/** The C string that the word at `address` points to, or its start. */
struct vm_text vm_string(const struct vm *vm, uint64_t address);
