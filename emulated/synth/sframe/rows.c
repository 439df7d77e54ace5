#include "emulated/synth/sframe/rows.h"

#include "emulated/arch/signal_frame.h"
#include "emulated/synth/cfi.h"

#include <stdlib.h>

enum {
    /** As RULE_CFA_IN_PLT has it. */
    PLT_ENTRY_SIZE = 16
};

/** Returns false if SFrame has no such rule. */
static bool translate(struct sframe_rule *out, const struct rule *rule)
{
    int32_t offset = (int32_t)rule->offset;
    switch (rule->kind) {
    case RULE_CFA:
    case RULE_CFA_IN_PLT:
    case RULE_REGISTER:
        *out = (struct sframe_rule){rule->base, offset, false};
        return true;
    case RULE_CFA_STORED:
    case RULE_STORED:
        *out = (struct sframe_rule){rule->base, offset, true};
        return rule->extra == 0;
    case RULE_OFFSET:
    case RULE_VALUE:
        *out = (struct sframe_rule){SFRAME_CFA, offset, rule->kind == RULE_OFFSET};
        return true;
    case RULE_SAME_VALUE:
    case RULE_RESTORE:
        *out = (struct sframe_rule){.base = rule->reg};
        return true;
    default:
        return false;
    }
}

static bool is_same_rule(struct sframe_rule a, struct sframe_rule b)
{
    return a.base == b.base && a.offset == b.offset && a.is_stored == b.is_stored;
}

static bool is_same_row(const struct sframe_row *a, const struct sframe_row *b)
{
    return is_same_rule(a->cfa, b->cfa) && is_same_rule(a->fp, b->fp) &&
           is_same_rule(a->return_address, b->return_address) && a->is_signed == b->is_signed;
}

static void add_row(struct sframe_entry *entry, struct sframe_row row)
{
    if (!entry->rows.count || !is_same_row(&entry->rows.items[entry->rows.count - 1], &row))
        *VECTOR_ADD(&entry->rows) = row;
}

static bool needs_other_register(const struct sframe_abi *abi, struct sframe_rule rule)
{
    return rule.base != SFRAME_CFA && rule.base != abi->sp_register &&
           rule.base != abi->fp_register && rule.base != abi->return_column;
}

/** Only frame 0 has other registers, so such a rule must never be needed further out. */
static bool may_use_other_registers(const struct unit *unit, const struct routine *routine)
{
    return !unit->plan->program->handler_count &&
           !(routine->frame && routine->frame->function->code_shape.outlined);
}

static bool add_state(struct sframe_entries *entries, const struct sframe_abi *abi,
                      const struct cfi_state *state, uint64_t address, bool may_use_others)
{
    struct sframe_row row = {.function.start = address, .is_signed = state->is_signed};
    row.is_outermost = state->columns[abi->return_column].kind == RULE_UNDEFINED;
    if (!row.is_outermost &&
        (state->columns[abi->sp_register].kind != RULE_RESTORE ||
         !translate(&row.cfa, &state->cfa) ||
         !translate(&row.return_address, &state->columns[abi->return_column]) ||
         !translate(&row.fp, &state->columns[abi->fp_register]) ||
         (!may_use_others &&
          (needs_other_register(abi, row.cfa) || needs_other_register(abi, row.return_address) ||
           needs_other_register(abi, row.fp)))))
        return false;
    struct sframe_entry *entry = entries->items;
    if (state->cfa.kind == RULE_CFA_IN_PLT) {
        entry[1] =
            (struct sframe_entry){{address, entry->function.end}, .block_size = PLT_ENTRY_SIZE};
        entry->function.end = address;
        add_row(++entry, row);
        row.function.start += state->cfa.extra;
        row.cfa.offset += (int32_t)sizeof(uint64_t);
    }
    add_row(entry, row);
    return true;
}

static struct sframe_rule in_signal_frame(const struct arch *arch, uint64_t offset)
{
    return (struct sframe_rule){arch->sp_register,
                                (int32_t)(offset - arch->signals->trampoline_sp_offset), true};
}

static struct sframe_rule saved_by_signal(const struct arch *arch, uint32_t number)
{
    const struct saved_run *run = arch->signals->saved;
    while (number - run->first >= run->count)
        run++;
    return in_signal_frame(arch, run->offset + sizeof(uint64_t) * (number - run->first));
}

/** An interrupted frame may need its link register, which no row can give. */
static bool add_signal_row(struct sframe_entry *entry, const struct arch *arch)
{
    add_row(entry, (struct sframe_row){
                       .function.start = entry->function.start,
                       .cfa = saved_by_signal(arch, arch->sp_register),
                       .return_address = in_signal_frame(arch, arch->signals->pc_offset),
                       .fp = saved_by_signal(arch, arch->fp_register),
                   });
    return arch->link_register == NO_REGISTER;
}

bool sframe_entries_init(struct sframe_entries *entries, const struct unit *unit,
                         const struct routine *routine)
{
    const struct arch *arch = unit->code.arch;
    const struct sframe_abi *abi = sframe_abi_find(arch->name);
    *entries = (struct sframe_entries){{{.function = {routine->start, routine->end}}}};
    if (routine->is_trampoline)
        return add_signal_row(entries->items, arch);
    bool may_use_others = may_use_other_registers(unit, routine);
    struct cfi_state state;
    cfi_state_init(&state, arch);
    uint64_t address = routine->start;
    for (size_t i = routine->rules_start; i < routine->rules_end; i++) {
        const struct rule *rule = &unit->code.rules.items[i];
        if (rule->address > address && !add_state(entries, abi, &state, address, may_use_others))
            return false;
        address = rule->address > address ? rule->address : address;
        cfi_state_apply(&state, *rule);
    }
    return address >= routine->end || add_state(entries, abi, &state, address, may_use_others);
}

void sframe_entries_deinit(struct sframe_entries *entries)
{
    for (size_t i = 0; i < COUNT_OF(entries->items); i++)
        free(entries->items[i].rows.items);
}

void sframe_entry_repeat_rows(struct sframe_entry *entry, uint32_t step)
{
    struct sframe_row *rows = entry->rows.items;
    size_t count = entry->rows.count;
    *entry = (struct sframe_entry){entry->function, .block_size = entry->block_size};
    for (size_t i = 0; i < count; i++) {
        uint64_t end = i + 1 < count ? rows[i + 1].function.start : entry->function.end;
        do {
            *VECTOR_ADD(&entry->rows) = rows[i];
            rows[i].function.start += step;
        } while (rows[i].function.start < end && entry->rows.count + count - i <= UINT16_MAX);
    }
    free(rows);
}

bool sframe_row_needs_flexible(const struct sframe_abi *abi, const struct sframe_row *row)
{
    bool has_cfa = !row->cfa.is_stored &&
                   (row->cfa.base == abi->sp_register || row->cfa.base == abi->fp_register);
    bool saves_fp = row->fp.base == SFRAME_CFA && row->fp.is_stored;
    bool keeps_fp = is_same_rule(row->fp, sframe_saved_at(abi->fp_register, 0));
    bool is_as_on_entry = is_same_rule(
        row->return_address, sframe_saved_at(abi->return_column, abi->fixed_return_offset));
    bool saves_return = row->return_address.base == SFRAME_CFA && row->return_address.is_stored;
    // Where the return address has an offset of its own, the fp's can only follow that.
    bool has_return =
        abi->fixed_return_offset ? is_as_on_entry : saves_return || (is_as_on_entry && keeps_fp);
    return !row->is_outermost && !(has_cfa && has_return && (saves_fp || keeps_fp));
}
