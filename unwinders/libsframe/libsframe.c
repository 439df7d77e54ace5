/* binutils' libsframe, which finds and decodes rows but has no walk. The reference's is used. */
#include "sframe/walker.h"
#include "support/alloc.h"

#include <sframe-api.h>
#include <stdlib.h>

#if SFRAME_VERSION == 1
#define OTHER_VERSIONS "sframe_v2_early sframe_v2 sframe_v3"
#elif !defined SFRAME_F_FDE_FUNC_START_PCREL
#define OTHER_VERSIONS "sframe_v1 sframe_v2 sframe_v3"
#elif SFRAME_VERSION == 2
#define OTHER_VERSIONS "sframe_v1 sframe_v3"
#else
#define OTHER_VERSIONS "sframe_v1"
#endif

struct table {
    const struct sframe_abi *abi;
    struct cfi_section section;
    /** NULL if the library has refused it, as it does an empty one. */
    sframe_decoder_ctx *decoder;
};

static void *open_table(const struct sframe_abi *abi, struct cfi_section section)
{
    struct table *table = allocate(1, sizeof *table);
    int error = 0;
    *table = (struct table){abi, section,
                            sframe_decode((const char *)section.bytes, section.size, &error)};
    return table;
}

static void close_table(void *state)
{
    struct table *table = state;
    if (table->decoder)
        sframe_decoder_free(&table->decoder);
    free(table);
}

#if SFRAME_VERSION >= 3
#define OFFSET_OF(what, table, fre, error)                                                         \
    sframe_fre_get_##what##_offset((table)->decoder, fre, SFRAME_FDE_TYPE_DEFAULT, error)

/** sframe_find_fre() does not say which FDE it used. Returns false if none covers the pc. */
static bool read_fde(const struct table *table, int64_t pc, struct sframe_row *row, uint32_t *type)
{
    bool is_relative = sframe_decoder_get_flags(table->decoder) & SFRAME_F_FDE_FUNC_START_PCREL;
    for (uint32_t low = 0, high = sframe_decoder_get_num_fidx(table->decoder); low < high;) {
        uint32_t middle = low + (high - low) / 2;
        uint32_t count = 0;
        uint32_t size = 0;
        int64_t start = 0;
        uint8_t info[3] = {0};
        sframe_decoder_get_funcdesc_v3(table->decoder, middle, &count, &size, &start, &info[0],
                                       &info[1], &info[2]);
        if (is_relative)
            start += sframe_decoder_get_offsetof_fde_start_addr(table->decoder, middle, NULL);
        if (pc < start) {
            high = middle;
        } else if (pc - start >= size) {
            low = middle + 1;
        } else {
            *type = SFRAME_V3_FDE_TYPE(info[1]);
            row->is_signal_frame = SFRAME_V3_FDE_SIGNAL_P(info[0]);
            row->is_outermost =
                count == 0 && *type == SFRAME_FDE_TYPE_DEFAULT && !row->is_signal_frame;
            return true;
        }
    }
    return false;
}

/** The library gives a flexible FDE's words, and leaves their meaning to its caller. */
static void read_flexible(const struct table *table, const sframe_frame_row_entry *fre,
                          struct sframe_row *row)
{
    struct sframe_rule *rules[] = {&row->cfa, &row->return_address, &row->fp};
    uint32_t sign = 1U << ((8 << SFRAME_V3_FRE_DATAWORD_SIZE(fre->fre_info)) - 1);
    int count = SFRAME_V3_FRE_DATAWORD_COUNT(fre->fre_info);
    int error = 0;
    row->return_address = sframe_saved_at(table->abi->return_column,
                                          sframe_decoder_get_fixed_ra_offset(table->decoder));
    row->fp = sframe_saved_at(table->abi->fp_register, 0);
    for (int i = 0, word = 0; i < (int)COUNT_OF(rules) && word < count; i++) {
        uint32_t control = sframe_get_fre_udata(fre, word++, &error);
        if (control)
            *rules[i] = (struct sframe_rule){
                SFRAME_V3_FLEX_FDE_CTRLWORD_REG_P(control)
                    ? SFRAME_V3_FLEX_FDE_CTRLWORD_REGNUM(control)
                    : SFRAME_CFA,
                (int32_t)((sframe_get_fre_udata(fre, word++, &error) ^ sign) - sign),
                SFRAME_V3_FLEX_FDE_CTRLWORD_DEREF_P(control)};
    }
}
#else
#define OFFSET_OF(what, table, fre, error)                                                         \
    sframe_fre_get_##what##_offset((table)->decoder, fre, error)
#endif

static enum cfi_lookup read_rules(const struct table *table, sframe_frame_row_entry *fre,
                                  struct sframe_row *row)
{
    const struct sframe_abi *abi = table->abi;
    int error = 0;
    int no_return = 0;
    int no_fp = 0;
    bool is_from_sp = sframe_fre_get_base_reg_id(fre, &error) == SFRAME_BASE_REG_SP;
    row->cfa = (struct sframe_rule){is_from_sp ? abi->sp_register : abi->fp_register,
                                    OFFSET_OF(cfa, table, fre, &error), false};
    int32_t return_offset = OFFSET_OF(ra, table, fre, &no_return);
    int32_t fp_offset = OFFSET_OF(fp, table, fre, &no_fp);
    if (no_return || !return_offset)
        return_offset = (int32_t)sframe_decoder_get_fixed_ra_offset(table->decoder);
    row->return_address = sframe_saved_at(abi->return_column, return_offset);
    row->fp = sframe_saved_at(abi->fp_register, no_fp ? 0 : fp_offset);
    return error ? CFI_MALFORMED : CFI_FOUND;
}

static enum cfi_lookup find_row(void *state, uint64_t pc, struct sframe_row *row)
{
    const struct table *table = state;
    int64_t offset = (int64_t)(pc - table->section.address);
    sframe_frame_row_entry fre;
    *row = (struct sframe_row){0};
    if (!table->decoder)
        return table->section.size ? CFI_MALFORMED : CFI_NO_FDE;
#if SFRAME_VERSION >= 3
    uint32_t type = SFRAME_FDE_TYPE_DEFAULT;
    if (read_fde(table, offset, row, &type) && row->is_outermost)
        return CFI_FOUND;
#endif
    if (sframe_find_fre(table->decoder, (int32_t)offset, &fre) != 0)
        return CFI_NO_FDE;
#ifdef SFRAME_V2_FRE_RA_UNDEFINED_P
    row->is_outermost = sframe_fre_get_ra_undefined_p(table->decoder, &fre, NULL);
#endif
    row->is_signed = sframe_fre_get_ra_mangled_p(table->decoder, &fre, &(int){0});
#if SFRAME_VERSION >= 3
    if (type == SFRAME_FDE_TYPE_FLEX) {
        read_flexible(table, &fre, row);
        return CFI_FOUND;
    }
#endif
    return row->is_outermost ? CFI_FOUND : read_rules(table, &fre, row);
}

static const char *open_walker(const struct truestack_target *target, const char *options,
                               void **state)
{
    static const struct sframe_reader reader = {open_table, close_table, find_row};
    (void)options;
    return sframe_walker_open(target, &reader, state);
}

const struct truestack_unwinder *truestack_describe(const char *options)
{
    static struct truestack_unwinder unwinder;
    unwinder = sframe_walker;
    unwinder.name = "libsframe";
    unwinder.about = "binutils' decoder of .sframe, under the reference's walk";
    unwinder.version = LIBSFRAME_VERSION;
    // It searches only sorted tables, and says so.
    unwinder.without = "unsorted_fdes " OTHER_VERSIONS;
    unwinder.open = open_walker;
    return options[0] == '\0' ? &unwinder : NULL;
}
