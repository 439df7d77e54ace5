/* Corrupt UNWIND_INFO: well enough formed to get past a parser's first checks. */
#include "emulated/image/pe.h"
#include "fuzz/generate/draft.h"
#include "support/bytes.h"

#include <string.h>

enum {
    CODE_LIMIT = 12,
    OPERATION_COUNT = 11,
    /** In a small module, the code has the second page and the unwind data the third. */
    CODE_PAGE = 0x1000,
    INFO_PAGE = 0x2000,
};

struct code_genes {
    uint8_t operation;
    uint8_t detail;
    uint8_t offset;
    uint8_t operand;
};

struct info_genes {
    /** Chooses the victim, as for DWARF. */
    uint8_t victim;
    uint8_t count;
    uint8_t version;
    uint8_t flags;
    uint8_t prolog_size;
    uint8_t frame;
    uint8_t claimed_count;
    uint8_t parent;
    struct code_genes codes[CODE_LIMIT];
};

_Static_assert(sizeof(struct info_genes) <= DAMAGE_INPUT_SIZE, "every gene must get a byte");

static void add_code(struct bytes *slots, const struct code_genes *genes)
{
    // By operation. The first of them, a large allocation, has one more if its detail is odd.
    static const uint8_t operand_counts[16] = {
        [1] = 1, [4] = 1, [5] = 2, [7] = 2, [8] = 1, [9] = 2};
    unsigned operation = genes->operation % (one_in(16, genes->operation) ? 16U : OPERATION_COUNT);
    bool takes_flag = operation == 1 || operation == OPERATION_COUNT - 1;
    unsigned detail = genes->detail % (takes_flag && !one_in(8, genes->detail) ? 2U : 16U);
    bytes_add_word(slots, 1, one_in(4, genes->offset) ? genes->offset : genes->offset % 4U);
    bytes_add_word(slots, 1, operation | detail << 4);
    for (unsigned i = 0; i < operand_counts[operation] + (operation == 1 ? detail % 2 : 0); i++)
        bytes_add_word(slots, 2,
                       one_in(6, genes->operand) ? UINT16_MAX
                       : i                       ? 0
                                                 : genes->operand % 16U);
}

void corrupt_unwind_info(struct bytes *info, const uint8_t *damage)
{
    static const uint8_t counts[] = {1, 0, 1, 2, 3, 4, 6, CODE_LIMIT};
    static const uint8_t flags[] = {0,
                                    0,
                                    0,
                                    0,
                                    PE_UNWIND_CHAININFO,
                                    PE_UNWIND_CHAININFO,
                                    PE_UNWIND_EHANDLER,
                                    PE_UNWIND_CHAININFO | PE_UNWIND_UHANDLER};
    struct info_genes genes;
    memcpy(&genes, damage, sizeof genes);
    struct bytes slots = {0};
    for (size_t i = 0; i < PICK(counts, genes.count); i++)
        add_code(&slots, &genes.codes[i]);

    unsigned version =
        one_in(16, genes.version) ? genes.version % 8U : 1U + one_in(4, genes.version);
    bytes_add_word(info, 1, version | PICK(flags, genes.flags));
    bytes_add_word(info, 1,
                   one_in(4, genes.prolog_size) ? genes.prolog_size : genes.prolog_size % 8U);
    bytes_add_word(info, 1, one_in(8, genes.claimed_count) ? genes.claimed_count : slots.size / 2);
    bytes_add_word(info, 1, genes.frame);
    bytes_add(info, slots.data, slots.size);
    bytes_deinit(&slots);
    if (!PICK(flags, genes.flags))
        return;
    // Some of these lead to another function's data, and some back to this one's.
    uint32_t parent = one_in(8, genes.parent) ? UINT32_MAX - genes.parent % 8U
                                              : INFO_PAGE + genes.parent % 16U * 4;
    bytes_pad_to(info, round_up(info->size, sizeof parent));
    bytes_add(info, &(struct pe_function){CODE_PAGE, INFO_PAGE, parent},
              sizeof(struct pe_function));
}
