#include "emulated/runtimes/hotspot/jdks.h"

#include <string.h>

static const struct hotspot_field fields_17[HOTSPOT_FIELD_COUNT] = {
    [BLOCK_LENGTH] = {"HeapBlock::Header", "_length", "size_t", 0},
    [BLOCK_USED] = {"HeapBlock::Header", "_used", "bool", 8},
    [BLOB_NAME] = {"CodeBlob", "_name", "const char*", 96},
    [BLOB_TOTAL_SIZE] = {"CodeBlob", "_size", "int", 12},
    [BLOB_HEADER_SIZE] = {"CodeBlob", "_header_size", "int", 16},
    [BLOB_FRAME_COMPLETE] = {"CodeBlob", "_frame_complete_offset", "int", 20},
    [BLOB_DATA_OFFSET] = {"CodeBlob", "_data_offset", "int", 24},
    [BLOB_FRAME_SIZE] = {"CodeBlob", "_frame_size", "int", 28},
    [BLOB_OOP_MAPS] = {"CodeBlob", "_oop_maps", "ImmutableOopMapSet*", 80},
    [BLOB_CODE_BEGIN] = {"CodeBlob", "_code_begin", "address", 32},
    [BLOB_CODE_END] = {"CodeBlob", "_code_end", "address", 40},
    [BLOB_CONTENT_BEGIN] = {"CodeBlob", "_content_begin", "address", 48},
    [BLOB_DATA_END] = {"CodeBlob", "_data_end", "address", 56},
    [NMETHOD_METHOD] = {"CompiledMethod", "_method", "Method*", 112},
    [NMETHOD_SCOPES] = {"CompiledMethod", "_scopes_data_begin", "address", 120},
    [NMETHOD_DEOPT_HANDLER] = {"CompiledMethod", "_deopt_handler_begin", "address", 128},
    [NMETHOD_HANDLE_DEOPT_HANDLER] = {"CompiledMethod", "_deopt_mh_handler_begin", "address", 136},
    [NMETHOD_ENTRY_BCI] = {"nmethod", "_entry_bci", "int", 192},
    [NMETHOD_STATE] = {"nmethod", "_state", "volatile signed char", 315},
    [NMETHOD_EXCEPTION_HANDLER] = {"nmethod", "_exception_offset", "int", 240},
    [NMETHOD_ORIGINAL_PC] = {"nmethod", "_orig_pc_offset", "int", 300},
    [NMETHOD_STUBS] = {"nmethod", "_stub_offset", "int", 252},
    [NMETHOD_CONSTANTS] = {"nmethod", "_consts_offset", "int", 248},
    [NMETHOD_OOPS] = {"nmethod", "_oops_offset", "int", 256},
    [NMETHOD_METADATA] = {"nmethod", "_metadata_offset", "int", 260},
    [NMETHOD_PC_DESCS] = {"nmethod", "_scopes_pcs_offset", "int", 268},
    [NMETHOD_DEPENDENCIES] = {"nmethod", "_dependencies_offset", "int", 272},
    [NMETHOD_HANDLER_TABLE] = {"nmethod", "_handler_table_offset", "int", 280},
    [NMETHOD_NULL_CHECK_TABLE] = {"nmethod", "_nul_chk_table_offset", "int", 284},
    [NMETHOD_END] = {"nmethod", "_nmethod_end_offset", "int", 296},
    [NMETHOD_ENTRY] = {"nmethod", "_entry_point", "address", 216},
    [NMETHOD_VERIFIED_ENTRY] = {"nmethod", "_verified_entry_point", "address", 224},
    [NMETHOD_OSR_ENTRY] = {"nmethod", "_osr_entry_point", "address", 232},
    [NMETHOD_COMPILE_ID] = {"nmethod", "_compile_id", "int", 304},
    [NMETHOD_LEVEL] = {"nmethod", "_comp_level", "int", 308},
    [FIELD_OF_ARRAY_CAPACITY] = {"GrowableArrayBase", "_max", "int", 4},
    [FIELD_OF_METHOD_CODE] = {"Method", "_code", "CompiledMethod*", 72},
    [FIELD_OF_METHOD_FLAGS] = {"ConstMethod", "_flags", "u2", 28},
    [NARROW_OOP_BASE] = {"CompressedOops", "_narrow_oop._base", "address", STATIC_FIELD},
    [NARROW_OOP_SHIFT] = {"CompressedOops", "_narrow_oop._shift", "int", STATIC_FIELD},
};

static const struct hotspot_type types_17[HOTSPOT_TYPE_COUNT] = {
    [TYPE_BLOCK] = {"HeapBlock", NULL, 16},
    [TYPE_BLOB] = {"CodeBlob", NULL, 104},
    [TYPE_COMPILED_METHOD] = {"CompiledMethod", "CodeBlob", 192},
    [TYPE_NMETHOD] = {"nmethod", "CompiledMethod", 352},
    [TYPE_OOP_MAP] = {"ImmutableOopMap", NULL, 4},
};

static const struct hotspot_field fields_21[HOTSPOT_FIELD_COUNT] = {
    [BLOCK_LENGTH] = {"HeapBlock::Header", "_length", "size_t", 0},
    [BLOCK_USED] = {"HeapBlock::Header", "_used", "bool", 8},
    [BLOB_NAME] = {"CodeBlob", "_name", "const char*", 64},
    [BLOB_TOTAL_SIZE] = {"CodeBlob", "_size", "int", 72},
    [BLOB_HEADER_SIZE] = {"CodeBlob", "_header_size", "int", 76},
    [BLOB_FRAME_COMPLETE] = {"CodeBlob", "_frame_complete_offset", "int", 80},
    [BLOB_DATA_OFFSET] = {"CodeBlob", "_data_offset", "int", 84},
    [BLOB_FRAME_SIZE] = {"CodeBlob", "_frame_size", "int", 88},
    [BLOB_OOP_MAPS] = {"CodeBlob", "_oop_maps", "ImmutableOopMapSet*", 56},
    [BLOB_CODE_BEGIN] = {"CodeBlob", "_code_begin", "address", 8},
    [BLOB_CODE_END] = {"CodeBlob", "_code_end", "address", 16},
    [BLOB_CONTENT_BEGIN] = {"CodeBlob", "_content_begin", "address", 24},
    [BLOB_DATA_END] = {"CodeBlob", "_data_end", "address", 32},
    [NMETHOD_METHOD] = {"CompiledMethod", "_method", "Method*", 112},
    [NMETHOD_SCOPES] = {"CompiledMethod", "_scopes_data_begin", "address", 120},
    [NMETHOD_DEOPT_HANDLER] = {"CompiledMethod", "_deopt_handler_begin", "address", 128},
    [NMETHOD_HANDLE_DEOPT_HANDLER] = {"CompiledMethod", "_deopt_mh_handler_begin", "address", 136},
    [NMETHOD_ENTRY_BCI] = {"nmethod", "_entry_bci", "int", 244},
    [NMETHOD_STATE] = {"nmethod", "_state", "volatile signed char", 332},
    [NMETHOD_EXCEPTION_HANDLER] = {"nmethod", "_exception_offset", "int", 248},
    [NMETHOD_ORIGINAL_PC] = {"nmethod", "_orig_pc_offset", "int", 304},
    [NMETHOD_STUBS] = {"nmethod", "_stub_offset", "int", 260},
    [NMETHOD_CONSTANTS] = {"nmethod", "_consts_offset", "int", 256},
    [NMETHOD_OOPS] = {"nmethod", "_oops_offset", "int", 264},
    [NMETHOD_METADATA] = {"nmethod", "_metadata_offset", "int", 268},
    [NMETHOD_PC_DESCS] = {"nmethod", "_scopes_pcs_offset", "int", 276},
    [NMETHOD_DEPENDENCIES] = {"nmethod", "_dependencies_offset", "int", 280},
    [NMETHOD_HANDLER_TABLE] = {"nmethod", "_handler_table_offset", "int", 284},
    [NMETHOD_NULL_CHECK_TABLE] = {"nmethod", "_nul_chk_table_offset", "int", 288},
    [NMETHOD_END] = {"nmethod", "_nmethod_end_offset", "int", 300},
    [NMETHOD_ENTRY] = {"nmethod", "_entry_point", "address", 216},
    [NMETHOD_VERIFIED_ENTRY] = {"nmethod", "_verified_entry_point", "address", 224},
    [NMETHOD_OSR_ENTRY] = {"nmethod", "_osr_entry_point", "address", 232},
    [NMETHOD_COMPILE_ID] = {"nmethod", "_compile_id", "int", 308},
    [NMETHOD_LEVEL] = {"nmethod", "_comp_level", "CompLevel", 328},
    [FIELD_OF_ARRAY_CAPACITY] = {"GrowableArrayBase", "_capacity", "int", 4},
    [FIELD_OF_METHOD_CODE] = {"Method", "_code", "CompiledMethod*", 72},
    [FIELD_OF_METHOD_FLAGS] = {"ConstMethod", "_flags._flags", "u4", 28},
    [NARROW_OOP_BASE] = {"CompressedOops", "_narrow_oop._base", "address", STATIC_FIELD},
    [NARROW_OOP_SHIFT] = {"CompressedOops", "_narrow_oop._shift", "int", STATIC_FIELD},
};

static const struct hotspot_type types_21[HOTSPOT_TYPE_COUNT] = {
    [TYPE_BLOCK] = {"HeapBlock", NULL, 16},
    [TYPE_BLOB] = {"CodeBlob", NULL, 96},
    [TYPE_COMPILED_METHOD] = {"CompiledMethod", "CodeBlob", 192},
    [TYPE_NMETHOD] = {"nmethod", "CompiledMethod", 344},
    [TYPE_OOP_MAP] = {"ImmutableOopMap", NULL, 12},
};

static const struct hotspot_field fields_25[HOTSPOT_FIELD_COUNT] = {
    [BLOCK_LENGTH] = {"HeapBlock::Header", "_length", "uint32_t", 0},
    [BLOCK_USED] = {"HeapBlock::Header", "_used", "bool", 4},
    [BLOB_NAME] = {"CodeBlob", "_name", "const char*", 8},
    [BLOB_KIND] = {"CodeBlob", "_kind", "CodeBlobKind", 56},
    [BLOB_TOTAL_SIZE] = {"CodeBlob", "_size", "int", 24},
    [BLOB_HEADER_SIZE] = {"CodeBlob", "_header_size", "u2", 52},
    [BLOB_FRAME_COMPLETE] = {"CodeBlob", "_frame_complete_offset", "int16_t", 54},
    [BLOB_DATA_OFFSET] = {"CodeBlob", "_data_offset", "int", 40},
    [BLOB_FRAME_SIZE] = {"CodeBlob", "_frame_size", "int", 44},
    [BLOB_OOP_MAPS] = {"CodeBlob", "_oop_maps", "ImmutableOopMapSet*", 0},
    [BLOB_CODE_BEGIN] = {"CodeBlob", "_code_offset", "int", 36},
    [BLOB_CONTENT_BEGIN] = {"CodeBlob", "_content_offset", "int", 32},
    [BLOB_MUTABLE_DATA] = {"CodeBlob", "_mutable_data", "address", 16},
    [BLOB_MUTABLE_SIZE] = {"CodeBlob", "_mutable_data_size", "int", 48},
    [BLOB_RELOCATION_SIZE] = {"CodeBlob", "_relocation_size", "int", 28},
    [NMETHOD_METHOD] = {"nmethod", "_method", "Method*", 80},
    [NMETHOD_SCOPES] = {"nmethod", "_scopes_data_offset", "int", 200},
    [NMETHOD_DEOPT_HANDLER] = {"nmethod", "_deopt_handler_offset", "int", 176},
    [NMETHOD_HANDLE_DEOPT_HANDLER] = {"nmethod", "_deopt_mh_handler_offset", "int", 180},
    [NMETHOD_ENTRY_BCI] = {"nmethod", "_entry_bci", "int", 156},
    [NMETHOD_STATE] = {"nmethod", "_state", "volatile signed char", 219},
    [NMETHOD_EXCEPTION_HANDLER] = {"nmethod", "_exception_offset", "int", 172},
    [NMETHOD_ORIGINAL_PC] = {"nmethod", "_orig_pc_offset", "int", 208},
    [NMETHOD_STUBS] = {"nmethod", "_stub_offset", "int", 168},
    [NMETHOD_PC_DESCS] = {"nmethod", "_scopes_pcs_offset", "int", 196},
    [NMETHOD_HANDLER_TABLE] = {"nmethod", "_handler_table_offset", "u2", 194},
    [NMETHOD_NULL_CHECK_TABLE] = {"nmethod", "_nul_chk_table_offset", "u2", 192},
    [NMETHOD_IMMUTABLE_DATA] = {"nmethod", "_immutable_data", "address", 96},
    [NMETHOD_IMMUTABLE_SIZE] = {"nmethod", "_immutable_data_size", "int", 160},
    [NMETHOD_ENTRY] = {"nmethod", "_entry_offset", "u2", 152},
    [NMETHOD_VERIFIED_ENTRY] = {"nmethod", "_verified_entry_offset", "u2", 154},
    [NMETHOD_OSR_ENTRY] = {"nmethod", "_osr_entry_point", "address", 144},
    [NMETHOD_COMPILE_ID] = {"nmethod", "_compile_id", "int", 212},
    [NMETHOD_LEVEL] = {"nmethod", "_comp_level", "CompLevel", 216},
    [FIELD_OF_ARRAY_CAPACITY] = {"GrowableArrayBase", "_capacity", "int", 4},
    [FIELD_OF_METHOD_CODE] = {"Method", "_code", "nmethod*", 72},
    [FIELD_OF_METHOD_FLAGS] = {"ConstMethod", "_flags._flags", "u4", 28},
    [NARROW_OOP_BASE] = {"CompressedOops", "_base", "address", STATIC_FIELD},
    [NARROW_OOP_SHIFT] = {"CompressedOops", "_shift", "int", STATIC_FIELD},
};

static const struct hotspot_type types_25[HOTSPOT_TYPE_COUNT] = {
    [TYPE_BLOCK] = {"HeapBlock", NULL, 8},
    [TYPE_BLOB] = {"CodeBlob", NULL, 64},
    [TYPE_NMETHOD] = {"nmethod", "CodeBlob", 224},
    [TYPE_OOP_MAP] = {"ImmutableOopMap", NULL, 12},
};

const struct hotspot_jdk hotspot_jdks[HOTSPOT_JDK_COUNT] = {
    [HOTSPOT_JDK_17] = {17, fields_17, types_17},
    [HOTSPOT_JDK_21] = {21, fields_21, types_21},
    [HOTSPOT_JDK_25] = {25, fields_25, types_25},
};

size_t hotspot_field_size(const struct hotspot_field *field)
{
    static const struct {
        const char *type;
        size_t size;
    } narrow[] = {
        {"int", 4},  {"uint32_t", 4},  {"u2", 2},           {"int16_t", 2},
        {"bool", 1}, {"CompLevel", 1}, {"CodeBlobKind", 1}, {"volatile signed char", 1},
        {0},
    };
    size_t i = 0;
    while (narrow[i].type && strcmp(narrow[i].type, field->field_type) != 0)
        i++;
    return narrow[i].type ? narrow[i].size : sizeof(uint64_t);
}
