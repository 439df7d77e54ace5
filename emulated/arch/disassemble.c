#include "emulated/arch/disassemble.h"

#include "emulated/arch/instruction.h"
#include "support/endian.h"
#include "support/text.h"

#include <capstone.h>
#include <stdio.h>
#include <string.h>

static struct disassembly ask_decoder(const struct arch *arch, const uint8_t *code, size_t size,
                                      uint64_t pointer)
{
    const struct arch_decoder *decoder = arch_decoder_of(arch, pointer & arch->mode_mask);
    struct instruction instruction = {0};
    if (size > 0)
        decoder->decode(code, size, &instruction);
    bool is_whole = instruction.size > 0 && instruction.size <= size;
    struct disassembly result = {
        .size = is_whole && instruction.size <= sizeof(uint32_t) ? instruction.size : 1};
    snprintf(result.text, sizeof result.text, "%s 0x%0*lx", result.size == 1 ? ".byte" : ".inst",
             (int)result.size * 2, load_word(code, result.size, arch->big_endian));

    if (decoder->format) {
        struct text text = {0};
        if (result.size > 1)
            decoder->format(&text, (uint32_t)load_word(code, result.size, arch->big_endian),
                            result.size, pointer);
        if (text.length > 0)
            snprintf(result.text, sizeof result.text, "%s", text.bytes);
        text_deinit(&text);
        return result;
    }
    csh handle = 0;
    if (cs_open((cs_arch)decoder->capstone_arch, (cs_mode)decoder->capstone_mode, &handle) !=
        CS_ERR_OK)
        return result;
    cs_insn *decoded = NULL;
    if (cs_disasm(handle, code, size, pointer & ~arch->mode_mask, 1, &decoded) == 1) {
        result.size = decoded->size;
        snprintf(result.text, sizeof result.text, "%s%s%s", decoded->mnemonic,
                 decoded->op_str[0] ? " " : "", decoded->op_str);
        cs_free(decoded, 1);
    }
    cs_close(&handle);
    return result;
}

struct disassembly disassemble(const struct arch *arch, const uint8_t *code, size_t size,
                               uint64_t pointer)
{
    static const char hidden_prefix[] = "notrack ";
    struct disassembly result = ask_decoder(arch, code, size, pointer);
    const char *name = without_prefix(result.text, hidden_prefix);
    bool has_name = *name != '.' || (result.size > 1 && arch->decoder->format);
    const char *older =
        has_name && arch->decoder->older_mnemonic ? arch->decoder->older_mnemonic(code) : NULL;
    if (older)
        name = older;
    size_t length = strcspn(name, " ");
    if (length < sizeof result.stable_mnemonic)
        memcpy(result.stable_mnemonic, name, length);
    return result;
}
