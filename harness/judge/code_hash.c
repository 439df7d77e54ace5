#include "harness/judge/code_hash.h"

#include "emulated/arch/disassemble.h"
#include "support/random.h"

#include <string.h>

enum {
    BYTES_HASHED = 4096,
    CODE_HASH_LIMIT = 16384,
};

/** Operands hold addresses, and padding depends on them, so neither is spelled out. */
static uint32_t hash_code(const struct snapshot *snapshot, uint64_t start, uint64_t size,
                          bool with_offsets)
{
    uint64_t hash = 0;
    for (uint64_t pc = start; pc - start < size;) {
        size_t available = 0;
        const uint8_t *code = memory_span(snapshot->map, pc, ACCESS_EXECUTE, &available);
        if (!code)
            break;
        struct disassembly instruction =
            disassemble(snapshot->arch, code, available, snapshot_pointer_to(snapshot, pc));
        pc += instruction.size;
        if (!strstr(instruction.stable_mnemonic, "nop"))
            hash = mix_text(hash, instruction.stable_mnemonic, strlen(instruction.stable_mnemonic));
        if (with_offsets)
            hash = mix_bits(hash ^ (pc - start));
    }
    return (uint32_t)hash | 1;
}

uint32_t mnemonic_hash_of(struct code_index *code_index, const struct snapshot *snapshot,
                          const struct true_frame *frame)
{
    struct function_id function = code_index_function_of(code_index, snapshot->map, frame);
    if (function.symbol)
        return 0;
    uint64_t end = function.end > function.start ? function.end : frame_code_address(frame) + 1;
    uint64_t size = end > function.start ? end - function.start : 0;
    return hash_code(snapshot, function.start, size < BYTES_HASHED ? size : BYTES_HASHED, false);
}

uint32_t code_hash_of(struct code_index *code_index, const struct snapshot *snapshot,
                      const struct true_frame *frame)
{
    struct function_id function = code_index_function_of(code_index, snapshot->map, frame);
    uint64_t size = function.end - function.start;
    return size > 0 && size <= CODE_HASH_LIMIT ? hash_code(snapshot, function.start, size, true)
                                               : 0;
}
