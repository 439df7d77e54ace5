#include "hotspot/structs.h"

#include "support/alloc.h"

#include <string.h>

enum {
    NAME_SIZE = 48,
    /** JDK 17 has some 800 fields, 800 types and 1,200 flags. */
    ENTRY_LIMIT = 8192,
};

#define AT(member) offsetof(struct hs_structs, member)

/** An empty `field` asks for the type's size. A member has a row for each name that it has had. */
static const struct wanted {
    const char *type;
    const char *field;
    size_t member;
} wanted[] = {
    {"CodeCache", "_heaps", AT(statics.code_heaps)},
    {"AbstractInterpreter", "_code", AT(statics.interpreter)},
    {"StubRoutines", "_call_stub_return_address", AT(statics.call_stub_return)},
    {"ThreadsSMRSupport", "_java_thread_list", AT(statics.threads)},
    {"JVMFlag", "flags", AT(statics.flags)},
    {"JVMFlag", "numFlags", AT(statics.flag_count)},
    {"VMRegImpl", "stack0", AT(statics.first_stack_register)},
    {"CompressedOops", "_narrow_oop._base", AT(statics.narrow_oop_base)},
    {"CompressedOops", "_narrow_oop._shift", AT(statics.narrow_oop_shift)},
    {"GrowableArrayBase", "_len", AT(array.length)},
    {"GrowableArray<int>", "_data", AT(array.data)},
    {"CodeHeap", "_memory", AT(heap.memory)},
    {"CodeHeap", "_segmap", AT(heap.segment_map)},
    {"CodeHeap", "_log2_segment_size", AT(heap.log2_segment_size)},
    {"VirtualSpace", "_low", AT(space.low)},
    {"VirtualSpace", "_high", AT(space.high)},
    {"HeapBlock", "", AT(block.size)},
    {"HeapBlock::Header", "_used", AT(block.is_used)},
    {"CodeBlob", "_name", AT(blob.name)},
    {"CodeBlob", "_frame_complete_offset", AT(blob.frame_complete)},
    {"CodeBlob", "_frame_size", AT(blob.frame_size)},
    {"CodeBlob", "_oop_maps", AT(blob.oop_maps)},
    {"CodeBlob", "_code_begin", AT(blob.code_begin)},
    {"CodeBlob", "_code_end", AT(blob.code_end)},
    {"CompiledMethod", "_method", AT(nmethod.method)},
    {"CompiledMethod", "_scopes_data_begin", AT(nmethod.scopes)},
    {"CompiledMethod", "_deopt_handler_begin", AT(nmethod.deopt_handler)},
    {"CompiledMethod", "_deopt_mh_handler_begin", AT(nmethod.handle_deopt_handler)},
    {"nmethod", "_entry_bci", AT(nmethod.entry_bci)},
    {"nmethod", "_orig_pc_offset", AT(nmethod.original_pc)},
    {"nmethod", "_stub_offset", AT(nmethod.stubs)},
    {"nmethod", "_exception_offset", AT(nmethod.exception_handler)},
    {"nmethod", "_oops_offset", AT(nmethod.oops)},
    {"nmethod", "_metadata_offset", AT(nmethod.metadata)},
    {"nmethod", "_scopes_pcs_offset", AT(nmethod.pc_descs)},
    {"nmethod", "_dependencies_offset", AT(nmethod.dependencies)},
    {"nmethod", "_osr_entry_point", AT(nmethod.osr_entry)},
    {"nmethod", "_comp_level", AT(nmethod.level)},
    {"PcDesc", "", AT(pc_desc.size)},
    {"PcDesc", "_pc_offset", AT(pc_desc.pc)},
    {"PcDesc", "_scope_decode_offset", AT(pc_desc.scope)},
    {"PcDesc", "_flags", AT(pc_desc.flags)},
    {"ImmutableOopMapSet", "", AT(oop_maps.size)},
    {"ImmutableOopMapSet", "_count", AT(oop_maps.count)},
    {"ImmutableOopMap", "", AT(oop_map.size)},
    {"ImmutableOopMap", "_count", AT(oop_map.count)},
    {"ImmutableOopMapPair", "", AT(oop_map_pair.size)},
    {"ImmutableOopMapPair", "_pc_offset", AT(oop_map_pair.pc)},
    {"ImmutableOopMapPair", "_oopmap_offset", AT(oop_map_pair.map)},
    {"StubQueue", "_stub_buffer", AT(queue.buffer)},
    {"StubQueue", "_queue_end", AT(queue.end)},
    {"InterpreterCodelet", "", AT(codelet.size)},
    {"InterpreterCodelet", "_size", AT(codelet.length)},
    {"InterpreterCodelet", "_description", AT(codelet.description)},
    {"Method", "_constMethod", AT(method.constant_part)},
    {"Method", "_access_flags", AT(method.access_flags)},
    {"ConstMethod", "", AT(const_method.size)},
    {"ConstMethod", "_constants", AT(const_method.constants)},
    {"ConstMethod", "_constMethod_size", AT(const_method.words)},
    {"ConstMethod", "_flags", AT(const_method.flags)},
    {"ConstMethod", "_code_size", AT(const_method.code_size)},
    {"ConstMethod", "_name_index", AT(const_method.name)},
    {"ConstMethod", "_max_locals", AT(const_method.max_locals)},
    {"ConstantPool", "", AT(pool.size)},
    {"ConstantPool", "_pool_holder", AT(pool.holder)},
    {"Klass", "_name", AT(klass.name)},
    {"Symbol", "_length", AT(symbol.length)},
    {"Symbol", "_body", AT(symbol.body)},
    {"LocalVariableTableElement", "", AT(variable.size)},
    {"LocalVariableTableElement", "start_bci", AT(variable.start)},
    {"LocalVariableTableElement", "length", AT(variable.length)},
    {"LocalVariableTableElement", "name_cp_index", AT(variable.name)},
    {"LocalVariableTableElement", "descriptor_cp_index", AT(variable.descriptor)},
    {"LocalVariableTableElement", "slot", AT(variable.slot)},
    {"ExceptionTableElement", "", AT(exception_entry.size)},
    {"CheckedExceptionElement", "", AT(checked_exception.size)},
    {"MethodParametersElement", "", AT(parameter.size)},
    {"ThreadsList", "_length", AT(thread_list.length)},
    {"ThreadsList", "_threads", AT(thread_list.threads)},
    {"JavaThread", "_anchor", AT(thread.anchor)},
    {"JavaThread", "_stack_base", AT(thread.stack_base)},
    {"JavaThread", "_stack_size", AT(thread.stack_size)},
    {"JavaCallWrapper", "_anchor", AT(call_wrapper.anchor)},
    {"JavaFrameAnchor", "_last_Java_sp", AT(anchor.sp)},
    {"JavaFrameAnchor", "_last_Java_pc", AT(anchor.pc)},
    {"JavaFrameAnchor", "_last_Java_fp", AT(anchor.fp)},
    {"JVMFlag", "", AT(flag.size)},
    {"JVMFlag", "_name", AT(flag.name)},
    {"JVMFlag", "_addr", AT(flag.address)},
    {"Abstract_VM_Version", "_vm_major_version", AT(statics.version)},
    {"JavaThread", "_saved_exception_pc", AT(thread.poll_pc)},

    {"ConstMethod", "_flags._flags", AT(const_method.flags)},
    {"CompressedOops", "_base", AT(statics.narrow_oop_base)},
    {"CompressedOops", "_shift", AT(statics.narrow_oop_shift)},
    {"nmethod", "_method", AT(nmethod.method)},
    {"nmethod", "_scopes_data_offset", AT(nmethod.scopes)},
    {"nmethod", "_deopt_handler_offset", AT(nmethod.deopt_handler)},
    {"nmethod", "_deopt_mh_handler_offset", AT(nmethod.handle_deopt_handler)},
    {"nmethod", "_immutable_data", AT(nmethod.immutable_data)},
    {"CodeBlob", "_code_offset", AT(blob.code_offset)},
    {"CodeBlob", "_data_offset", AT(blob.data_offset)},
    {"CodeBlob", "_mutable_data", AT(blob.mutable_data)},
    {"CodeBlob", "_relocation_size", AT(blob.relocation_size)},
};

struct search {
    struct hs_guest *guest;
    const struct truestack_module *libjvm;
    struct hs_structs *structs;
    /** By member, in words. */
    bool is_found[sizeof(struct hs_structs) / sizeof(uint64_t)];
};

bool hs_is_libjvm(const struct truestack_module *module)
{
    struct truestack_span symbol;
    return module->find_symbol(module, "gHotSpotVMStructs", &symbol);
}

static uint64_t exported(const struct search *search, const char *name)
{
    struct truestack_span symbol = {0};
    if (!search->libjvm->find_symbol(search->libjvm, name, &symbol))
        hs_fail(search->guest, "%s does not export %s", search->libjvm->name, name);
    return hs_word(search->guest, symbol.address);
}

/** Reads the string that the word at `address` points to. False if that is NULL. */
static bool read_name(struct hs_guest *guest, uint64_t address, char name[NAME_SIZE])
{
    uint64_t string = hs_word(guest, address);
    if (string)
        hs_read_string(guest, string, name, NAME_SIZE);
    return string && !guest->has_failed;
}

static void keep(struct search *search, const char *type, const char *field, uint64_t value)
{
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        if (strcmp(wanted[i].type, type) == 0 && strcmp(wanted[i].field, field) == 0) {
            memcpy((char *)search->structs + wanted[i].member, &value, sizeof(value));
            search->is_found[wanted[i].member / sizeof(value)] = true;
        }
    }
}

static void read_fields(struct search *search)
{
    struct hs_guest *guest = search->guest;
    uint64_t entry = exported(search, "gHotSpotVMStructs");
    uint64_t stride = exported(search, "gHotSpotVMStructEntryArrayStride");
    uint64_t type_at = exported(search, "gHotSpotVMStructEntryTypeNameOffset");
    uint64_t field_at = exported(search, "gHotSpotVMStructEntryFieldNameOffset");
    uint64_t is_static_at = exported(search, "gHotSpotVMStructEntryIsStaticOffset");
    uint64_t offset_at = exported(search, "gHotSpotVMStructEntryOffsetOffset");
    uint64_t address_at = exported(search, "gHotSpotVMStructEntryAddressOffset");
    char type[NAME_SIZE];
    char field[NAME_SIZE];
    for (size_t i = 0; i < ENTRY_LIMIT && read_name(guest, entry + type_at, type) &&
                       read_name(guest, entry + field_at, field);
         i++, entry += stride) {
        bool is_static = hs_int(guest, entry + is_static_at);
        keep(search, type, field, hs_word(guest, entry + (is_static ? address_at : offset_at)));
    }
}

static void read_types(struct search *search)
{
    struct hs_guest *guest = search->guest;
    uint64_t entry = exported(search, "gHotSpotVMTypes");
    uint64_t stride = exported(search, "gHotSpotVMTypeEntryArrayStride");
    uint64_t name_at = exported(search, "gHotSpotVMTypeEntryTypeNameOffset");
    uint64_t size_at = exported(search, "gHotSpotVMTypeEntrySizeOffset");
    char type[NAME_SIZE];
    for (size_t i = 0; i < ENTRY_LIMIT && read_name(guest, entry + name_at, type);
         i++, entry += stride)
        keep(search, type, "", hs_word(guest, entry + size_at));
}

static bool flag_is_set(struct hs_guest *guest, const struct hs_structs *structs, const char *name)
{
    uint64_t flag = hs_word(guest, structs->statics.flags);
    uint64_t count = hs_word(guest, structs->statics.flag_count);
    char found[NAME_SIZE];
    for (size_t i = 0; i < count && i < ENTRY_LIMIT; i++, flag += structs->flag.size) {
        if (read_name(guest, flag + structs->flag.name, found) && strcmp(found, name) == 0)
            return hs_read(guest, hs_word(guest, flag + structs->flag.address), 1);
    }
    return false;
}

static bool is_needed(size_t member, int32_t version)
{
    switch (member) {
    case AT(anchor.fp):
    case AT(statics.version):
    case AT(thread.poll_pc):
        return false;
    case AT(blob.code_begin):
    case AT(blob.code_end):
    case AT(nmethod.oops):
    case AT(nmethod.metadata):
    case AT(nmethod.dependencies):
        return version < HS_SEPARATE_TABLES;
    case AT(blob.code_offset):
    case AT(blob.data_offset):
    case AT(blob.mutable_data):
    case AT(blob.relocation_size):
    case AT(nmethod.immutable_data):
        return version >= HS_SEPARATE_TABLES;
    default:
        return true;
    }
}

void hs_read_structs(struct hs_guest *guest, const struct truestack_module *libjvm,
                     struct hs_structs *structs)
{
    struct search search = {guest, libjvm, structs, {false}};
    *structs = (struct hs_structs){0};
    read_fields(&search);
    read_types(&search);
    structs->version =
        structs->statics.version ? hs_int(guest, structs->statics.version) : HS_OLDEST_VERSION;
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        size_t member = wanted[i].member;
        if (!search.is_found[member / sizeof(uint64_t)] && is_needed(member, structs->version))
            hs_fail(guest, "%s does not publish %s%s%s, as JDK %d does", libjvm->name,
                    wanted[i].type, wanted[i].field[0] ? "::" : "", wanted[i].field,
                    structs->version < HS_SEPARATE_TABLES ? HS_OLDEST_VERSION : HS_SEPARATE_TABLES);
    }
    structs->describes_every_pc = flag_is_set(guest, structs, "DebugNonSafepoints");
}
