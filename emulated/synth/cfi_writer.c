#include "emulated/synth/cfi_writer.h"

#include "emulated/synth/frames.h"
#include "tables/dwarf/constants.h"

/** No more than a 64-bit number may need, so that a reader with that limit is right. */
static size_t least_leb_size(const struct cfi_writer *writer)
{
    static const uint8_t sizes[] = {2, 10, 3, 5, 9, 2, 6};
    return writer->dialect & DIALECT(LONG_LEB128) ? sizes[writer->out->size % COUNT_OF(sizes)] : 1;
}

void cfi_put_uleb(const struct cfi_writer *writer, uint64_t value)
{
    bytes_add_padded_uleb(writer->out, value, least_leb_size(writer));
}

void cfi_put_sleb(const struct cfi_writer *writer, int64_t value)
{
    bytes_add_padded_sleb(writer->out, value, least_leb_size(writer));
}

size_t cfi_encoded_size(const struct cfi_writer *writer, uint8_t encoding)
{
    switch (encoding & DW_EH_PE_FORMAT_MASK & ~DW_EH_PE_signed) {
    case DW_EH_PE_udata2:
        return sizeof(uint16_t);
    case DW_EH_PE_udata4:
        return sizeof(uint32_t);
    case DW_EH_PE_udata8:
        return sizeof(uint64_t);
    default:
        return writer->arch->word_size;
    }
}

void cfi_put_encoded(const struct cfi_writer *writer, uint8_t encoding, uint64_t value)
{
    if ((encoding & DW_EH_PE_FORMAT_MASK) == DW_EH_PE_uleb128)
        cfi_put_uleb(writer, value);
    else if ((encoding & DW_EH_PE_FORMAT_MASK) == DW_EH_PE_sleb128)
        cfi_put_sleb(writer, (int64_t)value);
    else
        bytes_add_word(writer->out, cfi_encoded_size(writer, encoding), value);
}

void cfi_put_pointer(const struct cfi_writer *writer, uint8_t encoding, uint64_t address)
{
    bool is_relative = (encoding & DW_EH_PE_BASE_MASK) == DW_EH_PE_pcrel;
    cfi_put_encoded(writer, encoding,
                    address - (is_relative ? writer->origin + writer->out->size : writer->bias));
}

uint8_t cfi_address_encoding(const struct cfi_writer *writer)
{
    static const struct {
        uint64_t words;
        uint8_t encoding;
    } encodings[] = {
        {DIALECT(DEBUG_FRAME) | DIALECT(NO_AUGMENTATION) | DIALECT(ABSPTR), DW_EH_PE_absptr},
        {DIALECT(UDATA4), DW_EH_PE_udata4},
        {DIALECT(UDATA8), DW_EH_PE_udata8},
        {DIALECT(ULEB128), DW_EH_PE_uleb128},
        {DIALECT(SDATA2), DW_EH_PE_pcrel | DW_EH_PE_sdata2},
        {DIALECT(SDATA8), DW_EH_PE_pcrel | DW_EH_PE_sdata8},
        {DIALECT(SLEB128), DW_EH_PE_pcrel | DW_EH_PE_sleb128},
    };
    for (size_t i = 0; i < COUNT_OF(encodings); i++)
        if (writer->dialect & encodings[i].words)
            return encodings[i].encoding;
    return DW_EH_PE_pcrel | DW_EH_PE_sdata4;
}

uint32_t cfi_code_factor(const struct cfi_writer *writer)
{
    if (writer->dialect & DIALECT(CODE_FACTOR_2))
        return 2;
    return writer->dialect & DIALECT(CODE_FACTOR_1) ? 1 : writer->arch->frames->code_alignment;
}

int64_t cfi_data_factor(const struct cfi_writer *writer)
{
    if (writer->dialect & DIALECT(DATA_FACTOR_MINUS_4))
        return -4;
    if (writer->dialect & DIALECT(DATA_FACTOR_MINUS_1))
        return -1;
    return writer->dialect & DIALECT(DATA_FACTOR_8) ? writer->arch->word_size
                                                    : -writer->arch->word_size;
}
