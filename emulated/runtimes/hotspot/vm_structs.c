/* gHotSpotVMStructs and the tables beside it, with the symbols that describe their entries. */
#include "emulated/runtimes/hotspot/emitter.h"
#include "emulated/runtimes/hotspot/published.h"

#include <string.h>

enum {
    FIELD_TYPE_NAME = 0,
    FIELD_NAME = 8,
    FIELD_TYPE_STRING = 16,
    FIELD_IS_STATIC = 24,
    FIELD_OFFSET = 32,
    FIELD_ADDRESS = 40,
    FIELD_STRIDE = 48,

    TYPE_NAME = 0,
    TYPE_SUPERCLASS = 8,
    TYPE_IS_OOP = 16,
    TYPE_IS_INTEGER = 20,
    TYPE_IS_UNSIGNED = 24,
    TYPE_SIZE = 32,
    TYPE_STRIDE = 40,

    CONSTANT_NAME = 0,
    CONSTANT_VALUE = 8,
    CONSTANT_STRIDE = 16,
};

struct constant {
    const char *name;
    int64_t value;
};

static const struct constant entry_layouts[] = {
    {"gHotSpotVMStructEntryTypeNameOffset", FIELD_TYPE_NAME},
    {"gHotSpotVMStructEntryFieldNameOffset", FIELD_NAME},
    {"gHotSpotVMStructEntryTypeStringOffset", FIELD_TYPE_STRING},
    {"gHotSpotVMStructEntryIsStaticOffset", FIELD_IS_STATIC},
    {"gHotSpotVMStructEntryOffsetOffset", FIELD_OFFSET},
    {"gHotSpotVMStructEntryAddressOffset", FIELD_ADDRESS},
    {"gHotSpotVMStructEntryArrayStride", FIELD_STRIDE},
    {"gHotSpotVMTypeEntryTypeNameOffset", TYPE_NAME},
    {"gHotSpotVMTypeEntrySuperclassNameOffset", TYPE_SUPERCLASS},
    {"gHotSpotVMTypeEntryIsOopTypeOffset", TYPE_IS_OOP},
    {"gHotSpotVMTypeEntryIsIntegerTypeOffset", TYPE_IS_INTEGER},
    {"gHotSpotVMTypeEntryIsUnsignedOffset", TYPE_IS_UNSIGNED},
    {"gHotSpotVMTypeEntrySizeOffset", TYPE_SIZE},
    {"gHotSpotVMTypeEntryArrayStride", TYPE_STRIDE},
    {"gHotSpotVMIntConstantEntryNameOffset", CONSTANT_NAME},
    {"gHotSpotVMIntConstantEntryValueOffset", CONSTANT_VALUE},
    {"gHotSpotVMIntConstantEntryArrayStride", CONSTANT_STRIDE},
    {"gHotSpotVMLongConstantEntryNameOffset", CONSTANT_NAME},
    {"gHotSpotVMLongConstantEntryValueOffset", CONSTANT_VALUE},
    {"gHotSpotVMLongConstantEntryArrayStride", CONSTANT_STRIDE},
};

static void export_word(struct runtime_builder *builder, const char *name, uint64_t word)
{
    uint64_t address = hotspot_align(builder->code, WORD_SIZE);
    bytes_add_word(&builder->code->text, WORD_SIZE, word);
    builder_export(builder, name, address);
}

/** An entry of zeroes ends it. The symbol is a pointer to it. */
static uint64_t begin_table(struct runtime_builder *builder, const char *name, size_t count,
                            size_t stride)
{
    hotspot_align(builder->code, WORD_SIZE);
    uint64_t table = hotspot_reserve(builder->code, (count + 1) * stride);
    export_word(builder, name, table);
    return table;
}

static void set_string(struct code *code, uint64_t field, const char *text)
{
    if (text) {
        hotspot_set(code, field, WORD_SIZE, code_address(code));
        bytes_add(&code->text, text, strlen(text) + 1);
    }
}

static void set_field(struct runtime_builder *builder, uint64_t entry,
                      const struct hotspot_field *field)
{
    struct code *code = builder->code;
    set_string(code, entry + FIELD_TYPE_NAME, field->type);
    set_string(code, entry + FIELD_NAME, field->name);
    set_string(code, entry + FIELD_TYPE_STRING, field->field_type);
    hotspot_set(code, entry + FIELD_IS_STATIC, INT_SIZE, field->offset == STATIC_FIELD);
    if (field->offset == STATIC_FIELD)
        hotspot_set(code, entry + FIELD_ADDRESS, WORD_SIZE,
                    builder_get(builder, "%s::%s", field->type, field->name));
    else
        hotspot_set(code, entry + FIELD_OFFSET, WORD_SIZE, (uint64_t)field->offset);
}

static void put_fields(struct runtime_builder *builder, const struct hotspot_jdk *jdk, size_t count)
{
    uint64_t entry =
        begin_table(builder, "gHotSpotVMStructs", count + HOTSPOT_FIELD_COUNT, FIELD_STRIDE);
    for (size_t i = 0; i < count + HOTSPOT_FIELD_COUNT; i++) {
        const struct hotspot_field *field =
            i < count ? &hotspot_fields[i] : &jdk->fields[i - count];
        if (field->name) {
            set_field(builder, entry, field);
            entry += FIELD_STRIDE;
        }
    }
}

static void put_types(struct runtime_builder *builder, const struct hotspot_jdk *jdk)
{
    struct code *code = builder->code;
    size_t count = hotspot_type_count;
    uint64_t entry =
        begin_table(builder, "gHotSpotVMTypes", count + HOTSPOT_TYPE_COUNT, TYPE_STRIDE);
    for (size_t i = 0; i < count + HOTSPOT_TYPE_COUNT; i++) {
        const struct hotspot_type *type = i < count ? &hotspot_types[i] : &jdk->types[i - count];
        if (!type->name)
            continue;
        set_string(code, entry + TYPE_NAME, type->name);
        set_string(code, entry + TYPE_SUPERCLASS, type->superclass);
        hotspot_set(code, entry + TYPE_SIZE, WORD_SIZE, type->size);
        entry += TYPE_STRIDE;
    }
}

/** In words from the frame pointer; 0 where it is in a register. */
static int64_t slot_index(const struct noted_slot *slots, const char *name)
{
    while (slots->name && strcmp(slots->name, name) != 0)
        slots++;
    return slots->where.offset / WORD_SIZE;
}

static void put_constants(struct runtime_builder *builder, const struct hotspot_port *port)
{
    const struct constant constants[] = {
        {"InvocationEntryBci", NO_BCI},
        {"_thread_in_native", STATE_IN_NATIVE},
        {"_thread_in_vm", STATE_IN_VM},
        {"_thread_in_Java", STATE_IN_JAVA},
        {"ConstMethod::_has_localvariable_table", HAS_VARIABLE_TABLE},
        {"PcDesc::PCDESC_is_method_handle_invoke", PC_DESC_CALLS_METHOD_HANDLE},
        {"frame::pc_return_offset", (int64_t)port->arch->return_offset},
        {"frame::entry_frame_call_wrapper_offset",
         slot_index(port->adapters->call_stub_slots, "call_wrapper")},
        {"frame::interpreter_frame_sender_sp_offset",
         slot_index(port->interpreter->slots, "sender_sp")},
        {"frame::interpreter_frame_last_sp_offset",
         slot_index(port->interpreter->slots, "last_sp")},
    };
    uint64_t entry =
        begin_table(builder, "gHotSpotVMIntConstants", COUNT_OF(constants), CONSTANT_STRIDE);
    for (size_t i = 0; i < COUNT_OF(constants); i++, entry += CONSTANT_STRIDE) {
        set_string(builder->code, entry + CONSTANT_NAME, constants[i].name);
        hotspot_set(builder->code, entry + CONSTANT_VALUE, INT_SIZE, (uint64_t)constants[i].value);
    }
    begin_table(builder, "gHotSpotVMLongConstants", 0, CONSTANT_STRIDE);
}

void hotspot_emit_vm_structs(struct runtime_builder *builder, const struct hotspot_port *port)
{
    for (size_t i = 0; i < COUNT_OF(entry_layouts); i++)
        export_word(builder, entry_layouts[i].name, (uint64_t)entry_layouts[i].value);
    const struct hotspot_state *state = builder->state;
    put_fields(builder, state->jdk, hotspot_field_count - port->has_windows);
    put_types(builder, state->jdk);
    put_constants(builder, port);
}
