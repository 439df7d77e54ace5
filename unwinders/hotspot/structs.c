#include "hotspot/structs.h"

#include "support/alloc.h"

#include <string.h>

enum {
    NAME_SIZE = 48,
    /** JDK 17 has some 800 fields, 800 types and 1,200 flags. */
    ENTRY_LIMIT = 8192,
};

#define AT(member) offsetof(struct hs_structs, member)

/** Which VMs must publish a member. */
enum need {
    ALL,
    NONE,
    WITH_ADDRESSES,
    WITH_OFFSETS,
};

/** An empty `field` asks for the type's size. A member has a row for each name that it has had. */
static const struct wanted {
    const char *type;
    const char *field;
    size_t member;
    enum need need;
} wanted[] = {
    {"CodeCache", "_heaps", AT(statics.code_heaps), ALL},
    {"AbstractInterpreter", "_code", AT(statics.interpreter), ALL},
    {"StubRoutines", "_call_stub_return_address", AT(statics.call_stub_return), ALL},
    {"ThreadsSMRSupport", "_java_thread_list", AT(statics.threads), ALL},
    {"JVMFlag", "flags", AT(statics.flags), ALL},
    {"JVMFlag", "numFlags", AT(statics.flag_count), ALL},
    {"CompressedOops", "_narrow_oop._base", AT(statics.narrow_oop_base), ALL},
    {"CompressedOops", "_narrow_oop._shift", AT(statics.narrow_oop_shift), ALL},
    {"GrowableArrayBase", "_len", AT(array.length), ALL},
    {"GrowableArray<int>", "_data", AT(array.data), ALL},
    {"CodeHeap", "_memory", AT(heap.memory), ALL},
    {"CodeHeap", "_segmap", AT(heap.segment_map), ALL},
    {"CodeHeap", "_log2_segment_size", AT(heap.log2_segment_size), ALL},
    {"VirtualSpace", "_low", AT(space.low), ALL},
    {"VirtualSpace", "_high", AT(space.high), ALL},
    {"HeapBlock", "", AT(block.size), ALL},
    {"HeapBlock::Header", "_used", AT(block.is_used), ALL},
    {"CodeBlob", "_name", AT(blob.name), ALL},
    {"CodeBlob", "_frame_complete_offset", AT(blob.frame_complete), ALL},
    {"CodeBlob", "_frame_size", AT(blob.frame_size), ALL},
    {"CodeBlob", "_oop_maps", AT(blob.oop_maps), ALL},
    {"CodeBlob", "_code_begin", AT(blob.code_begin), WITH_ADDRESSES},
    {"CodeBlob", "_code_end", AT(blob.code_end), WITH_ADDRESSES},
    {"CompiledMethod", "_method", AT(nmethod.method), ALL},
    {"CompiledMethod", "_scopes_data_begin", AT(nmethod.scopes), ALL},
    {"CompiledMethod", "_deopt_handler_begin", AT(nmethod.deopt_handler), ALL},
    {"CompiledMethod", "_deopt_mh_handler_begin", AT(nmethod.handle_deopt_handler), ALL},
    {"nmethod", "_orig_pc_offset", AT(nmethod.original_pc), ALL},
    {"nmethod", "_stub_offset", AT(nmethod.stubs), ALL},
    {"nmethod", "_exception_offset", AT(nmethod.exception_handler), ALL},
    {"nmethod", "_oops_offset", AT(nmethod.oops), WITH_ADDRESSES},
    {"nmethod", "_metadata_offset", AT(nmethod.metadata), WITH_ADDRESSES},
    {"nmethod", "_scopes_pcs_offset", AT(nmethod.pc_descs), ALL},
    {"nmethod", "_dependencies_offset", AT(nmethod.dependencies), WITH_ADDRESSES},
    {"nmethod", "_comp_level", AT(nmethod.level), ALL},
    {"PcDesc", "", AT(pc_desc.size), ALL},
    {"PcDesc", "_pc_offset", AT(pc_desc.pc), ALL},
    {"PcDesc", "_scope_decode_offset", AT(pc_desc.scope), ALL},
    {"ImmutableOopMapSet", "", AT(oop_maps.size), ALL},
    {"ImmutableOopMapSet", "_count", AT(oop_maps.count), ALL},
    {"ImmutableOopMapPair", "", AT(oop_map_pair.size), ALL},
    {"ImmutableOopMapPair", "_pc_offset", AT(oop_map_pair.pc), ALL},
    {"StubQueue", "_stub_buffer", AT(queue.buffer), ALL},
    {"StubQueue", "_queue_end", AT(queue.end), ALL},
    {"InterpreterCodelet", "", AT(codelet.size), ALL},
    {"InterpreterCodelet", "_size", AT(codelet.length), ALL},
    {"InterpreterCodelet", "_description", AT(codelet.description), ALL},
    {"Method", "_constMethod", AT(method.constant_part), ALL},
    {"Method", "_access_flags", AT(method.access_flags), ALL},
    {"ConstMethod", "", AT(const_method.size), ALL},
    {"ConstMethod", "_constants", AT(const_method.constants), ALL},
    {"ConstMethod", "_constMethod_size", AT(const_method.words), ALL},
    {"ConstMethod", "_flags", AT(const_method.flags), ALL},
    {"ConstMethod", "_code_size", AT(const_method.code_size), ALL},
    {"ConstMethod", "_name_index", AT(const_method.name), ALL},
    {"ConstMethod", "_max_locals", AT(const_method.max_locals), ALL},
    {"ConstantPool", "", AT(pool.size), ALL},
    {"ConstantPool", "_pool_holder", AT(pool.holder), ALL},
    {"Klass", "_name", AT(klass.name), ALL},
    {"Symbol", "_length", AT(symbol.length), ALL},
    {"Symbol", "_body", AT(symbol.body), ALL},
    {"LocalVariableTableElement", "", AT(variable.size), ALL},
    {"LocalVariableTableElement", "start_bci", AT(variable.start), ALL},
    {"LocalVariableTableElement", "length", AT(variable.length), ALL},
    {"LocalVariableTableElement", "name_cp_index", AT(variable.name), ALL},
    {"LocalVariableTableElement", "descriptor_cp_index", AT(variable.descriptor), ALL},
    {"LocalVariableTableElement", "slot", AT(variable.slot), ALL},
    {"ExceptionTableElement", "", AT(exception_entry.size), ALL},
    {"CheckedExceptionElement", "", AT(checked_exception.size), ALL},
    {"MethodParametersElement", "", AT(parameter.size), ALL},
    {"ThreadsList", "_length", AT(thread_list.length), ALL},
    {"ThreadsList", "_threads", AT(thread_list.threads), ALL},
    {"JavaThread", "_anchor", AT(thread.anchor), ALL},
    {"JavaThread", "_stack_base", AT(thread.stack_base), ALL},
    {"JavaThread", "_stack_size", AT(thread.stack_size), ALL},
    {"JavaCallWrapper", "_anchor", AT(call_wrapper.anchor), ALL},
    {"JavaFrameAnchor", "_last_Java_sp", AT(anchor.sp), ALL},
    {"JavaFrameAnchor", "_last_Java_pc", AT(anchor.pc), ALL},
    {"JavaFrameAnchor", "_last_Java_fp", AT(anchor.fp), NONE},
    {"JVMFlag", "", AT(flag.size), ALL},
    {"JVMFlag", "_name", AT(flag.name), ALL},
    {"JVMFlag", "_addr", AT(flag.address), ALL},
    {"Abstract_VM_Version", "_vm_major_version", AT(statics.version), NONE},
    {"JavaThread", "_saved_exception_pc", AT(thread.poll_pc), NONE},

    {"ConstMethod", "_flags._flags", AT(const_method.flags), ALL},
    {"CompressedOops", "_base", AT(statics.narrow_oop_base), ALL},
    {"CompressedOops", "_shift", AT(statics.narrow_oop_shift), ALL},
    {"nmethod", "_method", AT(nmethod.method), ALL},
    {"nmethod", "_scopes_data_offset", AT(nmethod.scopes), ALL},
    {"nmethod", "_deopt_handler_offset", AT(nmethod.deopt_handler), ALL},
    {"nmethod", "_deopt_mh_handler_offset", AT(nmethod.handle_deopt_handler), ALL},
    {"nmethod", "_immutable_data", AT(nmethod.immutable_data), WITH_OFFSETS},
    {"CodeBlob", "_code_offset", AT(blob.code_offset), WITH_OFFSETS},
    {"CodeBlob", "_data_offset", AT(blob.data_offset), WITH_OFFSETS},
    {"CodeBlob", "_mutable_data", AT(blob.mutable_data), WITH_OFFSETS},
    {"CodeBlob", "_relocation_size", AT(blob.relocation_size), WITH_OFFSETS},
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

void hs_read_structs(struct hs_guest *guest, const struct truestack_module *libjvm,
                     struct hs_structs *structs)
{
    struct search search = {guest, libjvm, structs, {false}};
    *structs = (struct hs_structs){0};
    read_fields(&search);
    read_types(&search);
    structs->version =
        structs->statics.version ? hs_int(guest, structs->statics.version) : HS_OLDEST_VERSION;
    enum need era = structs->version >= HS_SEPARATE_TABLES ? WITH_OFFSETS : WITH_ADDRESSES;
    for (const struct wanted *row = wanted; row != wanted + COUNT_OF(wanted); row++) {
        if (!search.is_found[row->member / sizeof(uint64_t)] &&
            (row->need == ALL || row->need == era))
            hs_fail(guest, "%s does not publish %s%s%s, as JDK %d does", libjvm->name, row->type,
                    *row->field ? "::" : "", row->field,
                    era == WITH_OFFSETS ? HS_SEPARATE_TABLES : HS_OLDEST_VERSION);
    }
    structs->describes_every_pc = flag_is_set(guest, structs, "DebugNonSafepoints");
}
