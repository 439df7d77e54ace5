#include "cfi/shortcut.h"

#include "support/endian.h"

enum shortcut_kind {
    KIND_NONE,
    KIND_OUTERMOST,
    /** The return address is in memory, as are any saved registers. */
    KIND_SAVED,
    /** The return address is in a register, and nothing is saved. */
    KIND_LEAF,
    /** The return address is in a register, and a whole window is saved. */
    KIND_WINDOW,
};

struct save {
    int64_t offset;
    uint32_t column;
    /** Its index among the target's callee-saved registers, or else their count. */
    uint32_t place;
};

struct shortcut {
    uint64_t lookup_pc;
    /** The one that the caller needed last time. Trying it first spares a search of the table. */
    struct shortcut *next;
    enum shortcut_kind kind;
    const struct unwind_abi *abi;
    uint32_t cfa_base;
    int64_t cfa_offset;
    /** The return address's slot as an offset from the CFA, or else its register. */
    int64_t return_slot;
    uint32_t return_base;
    /** The register that is given the return address, or UNWIND_NO_REGISTER. */
    uint32_t return_column;
    bool is_signed;
    /** It needs no register but the sp and callee-saved ones, which are always known. */
    bool needs_only_usual;
    /** The registers that the step gives values to. */
    struct unwind_set recovered;
    uint32_t window_place;
    size_t save_count;
    struct save saves[];
};

/** `callee_saved_count` if it is not one of them. */
static uint32_t place_of(const struct truestack_target *target, uint32_t column)
{
    uint32_t place = 0;
    while (place < target->callee_saved_count && target->callee_saved[place] != column)
        place++;
    return place;
}

static bool is_ordinary(const struct unwind_abi *abi, uint32_t number)
{
    return number < UNWIND_REGISTER_LIMIT && number != abi->pc_register;
}

static bool add_saves(struct shortcut *shortcut, const struct cfi_row *row,
                      const struct truestack_target *target)
{
    for (const struct cfi_rule *rule = row->rules; rule < row->rules + row->rule_count; rule++) {
        uint32_t place = place_of(target, rule->column);
        bool is_callee_saved = place < target->callee_saved_count;
        // ARM pushes a scratch register to keep the stack aligned.
        bool is_scratch =
            rule->column < UNWIND_FIRST_VECTOR && is_ordinary(row->abi, rule->column) &&
            rule->column != row->abi->sp_register && rule->column != row->abi->sign_state_register;
        if (rule->column == row->return_column && !is_callee_saved)
            shortcut->return_column = rule->column;
        else if (rule->column != row->return_column && (is_callee_saved || is_scratch) &&
                 rule->kind == CFI_RULE_OFFSET)
            shortcut->saves[shortcut->save_count++] =
                (struct save){rule->offset, rule->column, place};
        else
            return false;
        unwind_set_add(&shortcut->recovered, rule->column);
    }
    return true;
}

static bool add_window(struct shortcut *shortcut, const struct cfi_row *row,
                       const struct truestack_target *target)
{
    shortcut->window_place = place_of(target, CFI_WINDOW_FIRST);
    for (uint32_t i = 0; i < CFI_WINDOW_COUNT; i++) {
        uint32_t place = shortcut->window_place + i;
        if (place >= target->callee_saved_count ||
            target->callee_saved[place] != CFI_WINDOW_FIRST + i)
            return false;
        unwind_set_add(&shortcut->recovered, CFI_WINDOW_FIRST + i);
    }
    return row->window == UINT16_MAX && row->abi->big_endian;
}

static enum shortcut_kind fill(struct shortcut *shortcut, const struct cfi_row *row,
                               const struct truestack_target *target)
{
    const struct unwind_abi *abi = row->abi;
    struct cfi_rule way_back = cfi_row_rule(row, row->return_column);
    if (way_back.kind == CFI_RULE_UNDEFINED)
        return KIND_OUTERMOST;
    if (row->signal_frame || row->cfa.kind != CFI_RULE_REGISTER ||
        !is_ordinary(abi, row->cfa.base) || row->return_column >= UNWIND_REGISTER_LIMIT ||
        row->return_column == abi->sp_register || row->return_column == abi->sign_state_register ||
        row->rule_count > SHORTCUT_SAVE_LIMIT || !add_saves(shortcut, row, target))
        return KIND_NONE;
    if (way_back.kind == CFI_RULE_OFFSET) {
        shortcut->return_slot = way_back.offset;
        return row->window ? KIND_NONE : KIND_SAVED;
    }
    shortcut->return_base = way_back.kind == CFI_RULE_REGISTER ? way_back.base : way_back.column;
    bool is_in_register = way_back.kind == CFI_RULE_REGISTER || way_back.kind == CFI_RULE_NONE;
    if (!is_in_register || !is_ordinary(abi, shortcut->return_base) || shortcut->save_count > 0)
        return KIND_NONE;
    if (!row->window)
        return KIND_LEAF;
    return add_window(shortcut, row, target) ? KIND_WINDOW : KIND_NONE;
}

/** NULL if there is no row. */
__attribute__((noinline)) static struct shortcut *make(struct shortcuts *shortcuts,
                                                       const struct cfi_walk *walk, uint64_t pc)
{
    const struct cfi_row *row = NULL;
    if (cfi_walk_row(walk, pc, &row) != CFI_FOUND)
        return NULL;
    struct shortcut *shortcut = arena_allocate(
        &shortcuts->arena, 1, sizeof *shortcut + row->rule_count * sizeof(struct save));
    *shortcut = (struct shortcut){
        .lookup_pc = pc,
        .next = shortcut,
        .abi = row->abi,
        .cfa_base = row->cfa.base,
        .cfa_offset = row->cfa.offset,
        .return_column = UNWIND_NO_REGISTER,
        .is_signed = row->return_address_signed,
    };
    unwind_set_add(&shortcut->recovered, row->abi->sp_register);
    shortcut->kind = fill(shortcut, row, walk->host->target);
    struct unwind_set usual = shortcuts->callee_saved;
    unwind_set_add(&usual, row->abi->sp_register);
    shortcut->needs_only_usual =
        shortcut->kind >= KIND_SAVED && unwind_set_has(&usual, shortcut->cfa_base) &&
        (shortcut->kind == KIND_SAVED || unwind_set_has(&usual, shortcut->return_base));
    map_put(&shortcuts->made, pc, shortcut);
    return shortcut;
}

void shortcuts_init(struct shortcuts *shortcuts, const struct unwind_abi *abi,
                    const struct truestack_target *target)
{
    *shortcuts = (struct shortcuts){0};
    for (size_t i = 0; i < target->callee_saved_count; i++) {
        shortcuts->numbers[i] = unwind_own_number(abi, target->callee_saved[i]);
        unwind_set_add(&shortcuts->callee_saved, shortcuts->numbers[i]);
    }
}

void shortcuts_forget(struct shortcuts *shortcuts)
{
    map_deinit(&shortcuts->made);
    arena_deinit(&shortcuts->arena);
}

bool shortcuts_apply(const struct shortcuts *shortcuts, const struct unwind_abi *abi,
                     const struct unwind_frame *frame)
{
    const uint64_t *needed = shortcuts->callee_saved.words;
    return !(needed[0] & ~(frame->known.words[0] & abi->preserved.words[0])) &&
           !(needed[1] & ~(frame->known.words[1] & abi->preserved.words[1]));
}

static uint64_t stripped(const struct shortcut *shortcut, const struct unwind_frame *frame,
                         uint64_t return_address)
{
    return shortcut->is_signed ? return_address & ~frame->signing_mask : return_address;
}

/** Returns 0, which its callers return too. */
static uint64_t give_way(struct early_reads *reads, size_t count, bool has_failed)
{
    reads->count = count;
    reads->has_failed = has_failed;
    reads->next = 0;
    return 0;
}

/** Gives the return address; or 0, and then leaves the frame as it was. */
static uint64_t load_saves(struct shortcuts *shortcuts, const struct shortcut *shortcut,
                           struct truestack_walk *host, struct unwind_frame *frame, uint64_t cfa)
{
    struct early_reads *reads = &shortcuts->early_reads;
    const struct save *saves = shortcut->saves;
    size_t count = shortcut->save_count;
    if (!host->read_word(host, cfa + (uint64_t)shortcut->return_slot, &reads->words[0]))
        return give_way(reads, 0, true);
    for (size_t i = 0; i < count; i++)
        if (!host->read_word(host, cfa + (uint64_t)saves[i].offset, &reads->words[1 + i]))
            return give_way(reads, 1 + i, true);
    uint64_t return_address = stripped(shortcut, frame, reads->words[0]);
    if (return_address == 0)
        return give_way(reads, 1 + count, false);
    for (size_t i = 0; i < count; i++)
        shortcuts->listed[saves[i].place] = frame->registers[saves[i].column] = reads->words[1 + i];
    return return_address;
}

static bool load_window(struct shortcuts *shortcuts, const struct shortcut *shortcut,
                        struct truestack_walk *host, struct unwind_frame *frame, uint64_t cfa)
{
    uint64_t *listed = &shortcuts->listed[shortcut->window_place];
    uint64_t window[CFI_WINDOW_COUNT];
    if (host->read_window(host, cfa - shortcut->abi->stack_bias, window)) {
        for (size_t i = 0; i < CFI_WINDOW_COUNT; i++)
            store_word(&window[i], UNWIND_WORD_SIZE, true, window[i]);
    } else if (!host->read(host, cfa, window, sizeof window)) {
        return give_way(&shortcuts->early_reads, 0, true);
    }
#pragma GCC unroll 16
    for (size_t i = 0; i < CFI_WINDOW_COUNT; i++)
        listed[i] = frame->registers[CFI_WINDOW_FIRST + i] =
            load_word(&window[i], UNWIND_WORD_SIZE, true);
    return true;
}

/** Moves `frame` and its `answer` to the caller, unless the step is for the general rules. */
static bool take(struct shortcuts *shortcuts, const struct shortcut *shortcut,
                 const struct cfi_walk *walk, struct truestack_walk *host,
                 struct unwind_frame *frame, struct truestack_frame *answer)
{
    const struct unwind_abi *abi = shortcut->abi;
    if (!shortcut->needs_only_usual &&
        !(unwind_set_has(&frame->known, shortcut->cfa_base) &&
          (shortcut->kind == KIND_SAVED || unwind_set_has(&frame->known, shortcut->return_base))))
        return false;
    uint64_t low = answer->sp + abi->stack_bias;
    uint64_t cfa = frame->registers[shortcut->cfa_base] + (uint64_t)shortcut->cfa_offset;
    uint64_t return_address = 0;
    if (shortcut->kind == KIND_SAVED) {
        uint64_t slot = cfa + (uint64_t)shortcut->return_slot;
        if (slot >= low && slot < cfa)
            return_address = load_saves(shortcuts, shortcut, host, frame, cfa);
    } else {
        return_address = stripped(shortcut, frame, frame->registers[shortcut->return_base]);
        bool is_sound =
            shortcut->kind == KIND_LEAF
                ? walk->depth == 0 &&
                      (return_address & ~abi->mode_mask) + abi->return_offset != frame->pc
                : return_address && low < cfa && load_window(shortcuts, shortcut, host, frame, cfa);
        if (!is_sound)
            return false;
    }
    if (return_address == 0)
        return false;

    for (size_t i = 0; i < COUNT_OF(frame->known.words); i++)
        frame->known.words[i] =
            (frame->known.words[i] & abi->preserved.words[i]) | shortcut->recovered.words[i];
    if (shortcut->return_column != UNWIND_NO_REGISTER)
        frame->registers[shortcut->return_column] = return_address;
    answer->sp = frame->registers[abi->sp_register] = cfa - abi->stack_bias;
    answer->pc = frame->pc = (return_address & ~abi->mode_mask) + abi->return_offset;
    frame->interrupted = false;
    return true;
}

static struct shortcut *find(struct shortcuts *shortcuts, const struct cfi_walk *walk, uint64_t pc)
{
    struct shortcut *shortcut = map_get(&shortcuts->made, pc);
    return shortcut ? shortcut : make(shortcuts, walk, pc);
}

bool shortcuts_follow(struct shortcuts *shortcuts, struct cfi_walk *walk, struct detours *detours,
                      enum truestack_ending *ending)
{
    struct truestack_walk *host = walk->host;
    struct unwind_frame *frame = walk->frame;
    const struct truestack_target *target = host->target;
    struct truestack_frame answer = {.size = sizeof answer,
                                     .pc = frame->pc,
                                     .sp = frame->registers[target->sp_register],
                                     .callee_saved = shortcuts->listed,
                                     .callee_saved_known = UINT64_MAX};
    if (walk->depth == 0 && walk->callee_saved)
        memcpy(shortcuts->listed, walk->callee_saved,
               target->callee_saved_count * sizeof(uint64_t));
    else
        for (size_t i = 0; i < target->callee_saved_count; i++)
            shortcuts->listed[i] = frame->registers[shortcuts->numbers[i]];
    struct shortcut *shortcut = find(shortcuts, walk, unwind_lookup_pc(frame));
    while (host->report(host, &answer)) {
        if (!shortcut || shortcut->kind == KIND_NONE)
            return true;
        if (shortcut->kind == KIND_OUTERMOST) {
            *ending = TRUESTACK_COMPLETE;
            return false;
        }
        if (!take(shortcuts, shortcut, walk, host, frame, &answer))
            return true;
        if (shortcut->kind == KIND_LEAF)
            detours_add(detours, shortcut->abi, frame);
        walk->depth++;
        struct shortcut *next = shortcut->next;
        if (next->lookup_pc != answer.pc - 1) {
            next = find(shortcuts, walk, answer.pc - 1);
            shortcut->next = next ? next : shortcut;
        }
        shortcut = next;
    }
    return false;
}

bool early_reads_repeat(struct early_reads *reads, void *buffer, size_t size, bool big_endian,
                        bool *succeeded)
{
    *succeeded = reads->next < reads->count;
    if (*succeeded) {
        store_word(buffer, size, big_endian, reads->words[reads->next++]);
        return true;
    }
    bool had_failed = reads->has_failed;
    reads->has_failed = false;
    return had_failed;
}
