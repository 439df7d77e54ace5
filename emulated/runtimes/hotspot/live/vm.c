#include "emulated/runtimes/hotspot/live/vm.h"

#include "support/text.h"

#include <stdio.h>

enum {
    OLDEST_VERSION = 17,
    NEWEST_VERSION = 25,
    FIRST_VERSION_WITH_OFFSETS = 23,
    ENTRY_LIMIT = 8192,
};

enum era {
    ALWAYS,
    WITH_ADDRESSES,
    WITH_OFFSETS,
};

#define AT(member) offsetof(struct vm_layout, member)

/** A name with no "::" is a type's. */
static const struct wanted {
    const char *name;
    size_t member;
    enum era era;
} wanted[] = {
    {"Abstract_VM_Version::_vm_major_version", AT(major_version), ALWAYS},
    {"CodeCache::_heaps", AT(code_heaps), ALWAYS},
    {"AbstractInterpreter::_code", AT(interpreter), ALWAYS},
    {"StubRoutines::_call_stub_return_address", AT(call_stub_return), ALWAYS},
    {"GrowableArrayBase::_len", AT(array_length), ALWAYS},
    {"GrowableArray<int>::_data", AT(array_data), ALWAYS},
    {"CodeHeap::_memory", AT(heap_memory), ALWAYS},
    {"CodeHeap::_segmap", AT(heap_segment_map), ALWAYS},
    {"CodeHeap::_log2_segment_size", AT(heap_segment_shift), ALWAYS},
    {"VirtualSpace::_low", AT(space_low), ALWAYS},
    {"VirtualSpace::_high", AT(space_high), ALWAYS},
    {"HeapBlock", AT(block_size), ALWAYS},
    {"CodeBlob::_name", AT(blob_name), ALWAYS},
    {"CodeBlob::_size", AT(blob_size), ALWAYS},
    {"CodeBlob::_frame_size", AT(blob_frame_size), ALWAYS},
    {"nmethod::_compile_id", AT(nmethod_id), ALWAYS},
    {"nmethod::_comp_level", AT(nmethod_level), ALWAYS},
    {"nmethod::_entry_bci", AT(nmethod_bci), ALWAYS},
    {"nmethod::_osr_entry_point", AT(nmethod_osr_entry), ALWAYS},
    {"nmethod::_stub_offset", AT(nmethod_stubs), ALWAYS},
    {"nmethod::_scopes_pcs_offset", AT(nmethod_descs), ALWAYS},
    {"PcDesc", AT(desc_size), ALWAYS},
    {"PcDesc::_pc_offset", AT(desc_pc), ALWAYS},
    {"PcDesc::_scope_decode_offset", AT(desc_scope), ALWAYS},
    {"StubQueue::_stub_buffer", AT(queue_buffer), ALWAYS},
    {"StubQueue::_queue_end", AT(queue_end), ALWAYS},
    {"InterpreterCodelet", AT(codelet_size), ALWAYS},
    {"InterpreterCodelet::_size", AT(codelet_length), ALWAYS},
    {"InterpreterCodelet::_description", AT(codelet_description), ALWAYS},
    {"Method::_constMethod", AT(method_constant_part), ALWAYS},
    {"Method::_access_flags", AT(method_flags), ALWAYS},
    {"ConstMethod", AT(constant_part_size), ALWAYS},
    {"ConstMethod::_constants", AT(constant_part_pool), ALWAYS},
    {"ConstMethod::_name_index", AT(constant_part_name), ALWAYS},
    {"ConstMethod::_code_size", AT(constant_part_code_size), ALWAYS},
    {"ConstantPool", AT(pool_size), ALWAYS},
    {"ConstantPool::_pool_holder", AT(pool_holder), ALWAYS},
    {"Klass::_name", AT(class_name), ALWAYS},
    {"Symbol::_length", AT(symbol_length), ALWAYS},
    {"Symbol::_body", AT(symbol_body), ALWAYS},
    {"CodeBlob::_code_begin", AT(blob_code), WITH_ADDRESSES},
    {"CompiledMethod::_method", AT(nmethod_method), WITH_ADDRESSES},
    {"CompiledMethod::_scopes_data_begin", AT(nmethod_scopes), WITH_ADDRESSES},
    {"CompiledMethod::_deopt_handler_begin", AT(nmethod_deopt_handler), WITH_ADDRESSES},
    {"nmethod::_verified_entry_point", AT(nmethod_verified_entry), WITH_ADDRESSES},
    {"nmethod::_metadata_offset", AT(nmethod_metadata), WITH_ADDRESSES},
    {"nmethod::_dependencies_offset", AT(nmethod_dependencies), WITH_ADDRESSES},
    {"CodeBlob::_code_offset", AT(blob_code_offset), WITH_OFFSETS},
    {"CodeBlob::_mutable_data", AT(blob_mutable_data), WITH_OFFSETS},
    {"CodeBlob::_relocation_size", AT(blob_relocation_size), WITH_OFFSETS},
    {"nmethod::_method", AT(nmethod_method), WITH_OFFSETS},
    {"nmethod::_verified_entry_offset", AT(nmethod_verified_offset), WITH_OFFSETS},
    {"nmethod::_deopt_handler_offset", AT(nmethod_deopt_offset), WITH_OFFSETS},
    {"nmethod::_immutable_data", AT(nmethod_immutable_data), WITH_OFFSETS},
    {"nmethod::_scopes_data_offset", AT(nmethod_scopes_offset), WITH_OFFSETS},
};

struct search {
    struct vm *vm;
    const struct module *libjvm;
    bool is_found[COUNT_OF(wanted)];
};

bool is_libjvm(const struct module *module)
{
    size_t count = 0;
    return starts_with(module->name, "libjvm.") &&
           module_symbols(module, "gHotSpotVMStructs", &count);
}

struct vm_text vm_string(const struct vm *vm, uint64_t address)
{
    struct vm_text result = {""};
    size_t size = 0;
    const uint8_t *bytes = memory_span(vm->guest->map, vm_word(vm, address), ACCESS_READ, &size);
    if (bytes)
        snprintf(result.text, sizeof result.text, "%.*s",
                 (int)(size < sizeof result.text ? size : sizeof result.text - 1), bytes);
    return result;
}

static uint64_t exported(const struct search *search, const char *name)
{
    size_t count = 0;
    const struct symbol *symbol = module_symbols(search->libjvm, name, &count);
    return symbol ? vm_word(search->vm, symbol->address) : 0;
}

static void keep(struct search *search, const char *name, uint64_t value)
{
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        if (strcmp(wanted[i].name, name) == 0) {
            memcpy((char *)&search->vm->at + wanted[i].member, &value, sizeof value);
            search->is_found[i] = true;
        }
    }
}

static void read_fields(struct search *search)
{
    const struct vm *vm = search->vm;
    uint64_t entry = exported(search, "gHotSpotVMStructs");
    uint64_t type = exported(search, "gHotSpotVMStructEntryTypeNameOffset");
    uint64_t field = exported(search, "gHotSpotVMStructEntryFieldNameOffset");
    uint64_t is_static = exported(search, "gHotSpotVMStructEntryIsStaticOffset");
    uint64_t offset = exported(search, "gHotSpotVMStructEntryOffsetOffset");
    uint64_t address = exported(search, "gHotSpotVMStructEntryAddressOffset");
    uint64_t stride = exported(search, "gHotSpotVMStructEntryArrayStride");
    for (size_t i = 0; i < ENTRY_LIMIT && vm_word(vm, entry + type); i++, entry += stride) {
        char name[2 * sizeof(struct vm_text) + 2];
        snprintf(name, sizeof name, "%s::%s", vm_string(vm, entry + type).text,
                 vm_string(vm, entry + field).text);
        keep(search, name, vm_word(vm, entry + (vm_int(vm, entry + is_static) ? address : offset)));
    }
}

static void read_types(struct search *search)
{
    const struct vm *vm = search->vm;
    uint64_t entry = exported(search, "gHotSpotVMTypes");
    uint64_t name = exported(search, "gHotSpotVMTypeEntryTypeNameOffset");
    uint64_t size = exported(search, "gHotSpotVMTypeEntrySizeOffset");
    uint64_t stride = exported(search, "gHotSpotVMTypeEntryArrayStride");
    for (size_t i = 0; i < ENTRY_LIMIT && vm_word(vm, entry + name); i++, entry += stride)
        keep(search, vm_string(vm, entry + name).text, vm_word(vm, entry + size));
}

bool vm_read_layout(struct vm *vm, const struct module *libjvm, struct error *error)
{
    struct search search = {vm, libjvm, {false}};
    read_fields(&search);
    read_types(&search);
    vm->version = (uint32_t)vm_int(vm, vm->at.major_version);
    if (vm->version < OLDEST_VERSION || vm->version > NEWEST_VERSION)
        return FAIL(error, "the true stack of JDK %u cannot be followed, only that of %d to %d",
                    vm->version, OLDEST_VERSION, NEWEST_VERSION);
    enum era era = vm->version < FIRST_VERSION_WITH_OFFSETS ? WITH_ADDRESSES : WITH_OFFSETS;
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        if (!search.is_found[i] && (wanted[i].era == ALWAYS || wanted[i].era == era))
            return FAIL(error, "the true stack of this JDK %u cannot be followed: it lacks %s",
                        vm->version, wanted[i].name);
    return true;
}
