#include "emulated/synth/routine_dialect.h"

#include "emulated/synth/cfi_writer.h"
#include "emulated/synth/exception_data.h"

#define AUGMENTATIONS DIALECT_RANGE(PERSONALITY, REORDERED)
#define DEBUG_FRAME_WORDS DIALECT_RANGE(VERSION_4, LENGTH_64)
#define ENCODINGS DIALECT_RANGE(NO_AUGMENTATION, SLEB128)

static uint64_t chosen(const struct unit *unit, const struct function *function)
{
    const struct module_description *module = module_description(unit->plan->program, unit->index);
    if (unit->elf.place.is_win64 || !module_has_tables(module))
        return 0;
    uint64_t dialect =
        dialect_combine(unit->code.arch, module->dialect, function ? function->dialect : 0);
    if (module->is_registered)
        dialect &= ~DEBUG_FRAME_WORDS;
    if (!function || !function->code_shape.has_landing_pad)
        return dialect;
    // Its pad needs an augmentation, and the true size of its arguments.
    dialect &= ~(DEBUG_FRAME_WORDS | DIALECT(NO_AUGMENTATION) | DIALECT(ARGS_SIZE));
    return dialect | DIALECT(LSDA) | (dialect & PERSONALITIES ? 0 : DIALECT(PERSONALITY));
}

uint32_t routine_lead(const struct unit *unit, const struct function *function)
{
    uint64_t dialect = chosen(unit, function);
    if (!(dialect & DIALECT(EARLY_START)))
        return 0;
    // The first advance then has its operand's top bit set or, with four bytes, needs the third.
    uint32_t delta = dialect & DIALECT(ADVANCE_LOC4)   ? 0x10000
                     : dialect & DIALECT(ADVANCE_LOC2) ? 0x8000
                     : dialect & DIALECT(ADVANCE_LOC1) ? 0x80
                                                       : 0x20;
    return delta *
           cfi_code_factor(&(struct cfi_writer){.arch = unit->code.arch, .dialect = dialect});
}

uint64_t routine_dialect(const struct unit *unit, const struct routine *routine)
{
    uint64_t dialect = chosen(unit, routine->frame ? routine->frame->function : NULL);
    // An assembler's FDEs are found through the index too.
    if (routine->fde == FDE_NONE)
        return dialect & DIALECT_INDEXES;
    if (routine->given_rules)
        dialect &= DIALECT_RANGE(LONG_LEB128, WIDE_INDEX);
    if (!routine->lead)
        dialect &= ~DIALECT(EARLY_START);
    // These kinds need an augmentation, which DWARF itself does not define.
    if (fde_needs_letter(routine->fde))
        dialect &= ~(DEBUG_FRAME_WORDS | DIALECT(NO_AUGMENTATION));
    if (dialect & DIALECT(DEBUG_FRAME))
        dialect &= ~(AUGMENTATIONS | ENCODINGS);
    // An absolute address in the .eh_frame of a module that moves would need a relocation.
    if (unit->elf.place.is_position_independent && !(dialect & DIALECT(DEBUG_FRAME)))
        dialect &= ~(DIALECT_RANGE(NO_AUGMENTATION, ULEB128) | DIALECT(OP_ADDR));
    if (unit->elf.place.is_position_independent && dialect & DIALECT(ALIGNED_PERSONALITY))
        dialect ^= DIALECT(ALIGNED_PERSONALITY) | DIALECT(PERSONALITY);
    if (routine->end > UINT32_MAX)
        dialect &= ~DIALECT(UDATA4);
    // Two bytes may not reach from the far end of an FDE.
    if (dialect & (DIALECT(SET_LOC) | DIALECT(CODE_FACTOR_2) | DIALECT(EMPTY_FDES)))
        dialect &= ~DIALECT(SDATA2);
    return dialect & DIALECT(NO_AUGMENTATION) ? dialect & ~AUGMENTATIONS : dialect;
}
