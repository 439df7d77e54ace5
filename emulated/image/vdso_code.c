#include "emulated/image/vdso_code.h"

#include "tables/dwarf/constants.h"

#include <string.h>

enum {
    /** Of a length, an offset or a count. */
    FIELD_SIZE = 4,
    ENTRY_ALIGNMENT = 8,
    CIE_VERSION = 1,
    HEADER_VERSION = 1,
    CODE_ALIGNMENT = 1,
    DATA_ALIGNMENT = -8,
};

void vdso_add_text(struct vdso_code *code, struct bytes *file)
{
    const struct arch_vdso *vdso = code->arch->vdso;
    const struct arch_signals *signals = code->arch->signals;
    if (vdso->has_sigreturn) {
        code->routines[code->routine_count++] = (struct vdso_routine){
            {signals->linux_name, .has_fde = signals->linux_fde == SIGNAL_FDE_EMPTY},
            .is_sigreturn = true,
            .start = file->size + signals->nop_size,
            .size = signals->code_size - signals->nop_size,
        };
        bytes_add(file, signals->code, signals->code_size);
    }
    for (const struct vdso_function *function = vdso->functions; function->name; function++) {
        size_t start = file->size;
        vdso->emit(file, function->syscall_number);
        code->routines[code->routine_count++] =
            (struct vdso_routine){*function, .start = start, .size = file->size - start};
    }
}

/** Leaves room for its length, and returns its offset. */
static size_t begin_entry(struct bytes *file)
{
    bytes_add_word(file, FIELD_SIZE, 0);
    return file->size - FIELD_SIZE;
}

static void end_entry(struct bytes *file, size_t start, struct vdso_rules rules)
{
    if (rules.size)
        bytes_add(file, rules.bytes, rules.size);
    bytes_pad_to(file, round_up(file->size, ENTRY_ALIGNMENT));
    bytes_set_word(file, start, FIELD_SIZE, file->size - start - FIELD_SIZE);
}

static size_t add_cie(struct bytes *file, const struct arch_vdso *vdso, bool is_signal_frame)
{
    const char *augmentation = is_signal_frame ? "zRS" : "zR";
    size_t start = begin_entry(file);
    bytes_add_word(file, FIELD_SIZE, 0);
    bytes_add_word(file, 1, CIE_VERSION);
    bytes_add(file, augmentation, strlen(augmentation) + 1);
    bytes_add_uleb(file, CODE_ALIGNMENT);
    bytes_add_sleb(file, DATA_ALIGNMENT);
    bytes_add_word(file, 1, vdso->return_column);
    // The augmentation data: its size, and the encoding of the FDEs' addresses.
    bytes_add_uleb(file, 1);
    bytes_add_word(file, 1, DW_EH_PE_pcrel | DW_EH_PE_sdata4);
    end_entry(file, start, vdso->entry_rules);
    return start;
}

static size_t add_fde(struct bytes *file, size_t cie, const struct vdso_routine *routine,
                      struct vdso_rules rules)
{
    size_t start = begin_entry(file);
    bytes_add_word(file, FIELD_SIZE, file->size - cie);
    bytes_add_word(file, FIELD_SIZE, routine->start - file->size);
    bytes_add_word(file, FIELD_SIZE, routine->size);
    // No augmentation data.
    bytes_add_uleb(file, 0);
    end_entry(file, start, rules);
    return start;
}

void vdso_add_eh_frame(struct vdso_code *code, struct bytes *file)
{
    const struct arch_vdso *vdso = code->arch->vdso;
    size_t cies[2] = {0};
    for (size_t i = 0; i < code->routine_count; i++) {
        const struct vdso_routine *routine = &code->routines[i];
        if (!routine->function.has_fde)
            continue;
        size_t *cie = &cies[routine->is_sigreturn];
        *cie = *cie ? *cie : add_cie(file, vdso, routine->is_sigreturn);
        code->fdes[code->fde_count].code = routine->start;
        code->fdes[code->fde_count++].offset = add_fde(
            file, *cie, routine, routine->is_sigreturn ? (struct vdso_rules){0} : vdso->body_rules);
    }
    if (code->fde_count)
        bytes_add_word(file, FIELD_SIZE, 0);
}

void vdso_add_eh_frame_hdr(const struct vdso_code *code, struct bytes *file, size_t eh_frame)
{
    if (!code->fde_count)
        return;
    size_t start = file->size;
    // The encodings are those of the address of .eh_frame, of the count, and of the table.
    const uint8_t header[] = {HEADER_VERSION, DW_EH_PE_pcrel | DW_EH_PE_sdata4, DW_EH_PE_udata4,
                              DW_EH_PE_datarel | DW_EH_PE_sdata4};
    bytes_add(file, header, sizeof header);
    bytes_add_word(file, FIELD_SIZE, eh_frame - file->size);
    bytes_add_word(file, FIELD_SIZE, code->fde_count);
    for (size_t i = 0; i < code->fde_count; i++) {
        bytes_add_word(file, FIELD_SIZE, code->fdes[i].code - start);
        bytes_add_word(file, FIELD_SIZE, code->fdes[i].offset - start);
    }
}
