/* The numbers and pointers of call frame information, in a dialect. */
#pragma once

#include "emulated/arch/arch.h"
#include "emulated/synth/dialect.h"
#include "support/bytes.h"

struct cfi_writer {
    struct bytes *out;
    const struct arch *arch;
    uint64_t dialect;
    /** The address of the first byte of `out`, and the load bias, which all addresses include. */
    uint64_t origin;
    uint64_t bias;
};

static inline void cfi_put_byte(const struct cfi_writer *writer, uint64_t byte)
{
    bytes_add_word(writer->out, 1, byte);
}

void cfi_put_uleb(const struct cfi_writer *writer, uint64_t value);
void cfi_put_sleb(const struct cfi_writer *writer, int64_t value);
/** In the format of a DW_EH_PE encoding, whatever that is relative to. */
void cfi_put_encoded(const struct cfi_writer *writer, uint8_t encoding, uint64_t value);
/** `encoding` is absolute or pc-relative. */
void cfi_put_pointer(const struct cfi_writer *writer, uint8_t encoding, uint64_t address);
/** For a format of fixed size. */
size_t cfi_encoded_size(const struct cfi_writer *writer, uint8_t encoding);

/* What the CIE of the writer's dialect says. */
uint8_t cfi_address_encoding(const struct cfi_writer *writer);
uint32_t cfi_code_factor(const struct cfi_writer *writer);
int64_t cfi_data_factor(const struct cfi_writer *writer);
