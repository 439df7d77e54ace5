#include "emulated/synth/sframe/corrupt.h"

#include "emulated/synth/table_writer.h"
#include "tables/sframe/constants.h"

enum {
    ROW_LIMIT = 4,
    WORD_GENE_COUNT = 7,
    /** Genes from this value up put any byte in place of a likely one. */
    WILD = 224,
};

struct row_genes {
    uint8_t start;
    uint8_t info;
    uint8_t words[WORD_GENE_COUNT];
};

struct entry_genes {
    uint8_t row_count;
    uint8_t info;
    uint8_t type;
    uint8_t block_size;
    uint8_t wild;
    struct row_genes rows[ROW_LIMIT];
};

_Static_assert(sizeof(struct entry_genes) <= CORRUPTION_GENE_COUNT, "every gene must get a byte");

/** An offset, or a control word for a register that a step depends on. */
static uint64_t choose_word(const struct arch *arch, uint8_t gene, bool is_control)
{
    const uint64_t bases[] = {arch->sp_register, arch->fp_register, 0, UINT16_MAX};
    if (gene >= WILD)
        return gene % 2 ? INT32_MAX : (uint64_t)INT32_MIN;
    return is_control ? bases[gene / 4 % 4] << SFRAME_REGISTER_SHIFT | gene % 4U
                      : (uint64_t)(gene % 16 - 8) * sizeof(uint64_t);
}

static void add_row(struct bytes *entry, const struct arch *arch, const struct row_genes *genes,
                    bool is_flexible)
{
    unsigned count = 1 + genes->info / 2U % (is_flexible ? 6 : 3);
    unsigned width = genes->info / 16U % (SFRAME_WIDEST + 1);
    bytes_add_word(entry, 1,
                   genes->info >= WILD
                       ? genes->start
                       : (genes->info & (SFRAME_CFA_FROM_SP | SFRAME_SIGNED_RETURN)) |
                             count << SFRAME_COUNT_SHIFT | width << SFRAME_WORD_WIDTH_SHIFT);
    for (unsigned i = 0; i < count; i++)
        bytes_add_word(entry, 1U << width,
                       choose_word(arch, genes->words[i], is_flexible && i % 2 == 0));
}

void sframe_corrupt(struct bytes *entry, const struct arch *arch, const uint8_t *genes)
{
    const struct entry_genes *own = (const void *)genes;
    unsigned row_count = 1U + own->row_count % ROW_LIMIT;
    unsigned width = own->info % (SFRAME_WIDEST + 1U);
    bool is_flexible = own->type % 2;
    bytes_add_word(entry, sizeof(uint16_t), own->row_count >= WILD ? own->wild * 257U : row_count);
    bytes_add_word(entry, 1,
                   own->info >= WILD
                       ? own->wild
                       : width | (own->info & (SFRAME_PC_MASK | SFRAME_SIGNAL_FRAME)));
    bytes_add_word(entry, 1, own->type >= WILD ? own->wild : is_flexible);
    bytes_add_word(entry, 1, own->block_size % 4 ? own->block_size : 0);
    for (unsigned i = 0; i < row_count; i++) {
        bytes_add_word(entry, 1U << width, i ? own->rows[i].start % 32U : 0);
        add_row(entry, arch, &own->rows[i], is_flexible);
    }
}
