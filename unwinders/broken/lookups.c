/* Walkers that go wrong in finding a frame's rule, or in what they do without one. */
#include "broken/defect.h"

#include "support/elf_class.h"
#include "support/endian.h"

enum {
    X86_64_RBP = 6,
    X86_64_RIP = 16,
    /** How many words of stack a scan looks at. */
    SCAN_LIMIT = 64,
    INVENTED_PC = 0xdead,
};

/** Reads a member of the ELF structure at `bytes`, in the guest's class and byte order. */
#define ELF_FIELD(bytes, type, member, target)                                                     \
    load_word((bytes) + ELF_OFFSET((target)->word_size, type, member),                             \
              ELF_MEMBER_SIZE((target)->word_size, type, member), (target)->big_endian)

static const struct truestack_module *module_at(const struct truestack_walk *host, uint64_t address)
{
    for (size_t i = 0; i < host->module_count; i++) {
        if (address >= host->modules[i]->start && address < host->modules[i]->end)
            return host->modules[i];
    }
    return NULL;
}

/** Where `pc` seems to be if its file offset is counted from the last executable segment. */
static uint64_t misplace(const struct truestack_module *module, uint64_t pc,
                         const struct truestack_target *target)
{
    const uint8_t *header = module->file + ELF_FIELD(module->file, Ehdr, e_phoff, target);
    uint64_t count = ELF_FIELD(module->file, Ehdr, e_phnum, target);
    uint64_t own_base = 0;
    uint64_t last_base = 0;
    for (; count > 0; count--, header += ELF_SIZE(target->word_size, Phdr)) {
        if (ELF_FIELD(header, Phdr, p_type, target) != PT_LOAD ||
            !(ELF_FIELD(header, Phdr, p_flags, target) & PF_X))
            continue;
        uint64_t start = module->load_bias + ELF_FIELD(header, Phdr, p_vaddr, target);
        last_base = start - ELF_FIELD(header, Phdr, p_offset, target);
        if (pc >= start)
            own_base = last_base;
    }
    return pc - own_base + last_base;
}

static enum cfi_lookup find_row_by_last_segment(struct cfi_walk *walk, const struct cfi_row **row)
{
    uint64_t pc = unwind_lookup_pc(walk->frame);
    const struct truestack_module *module = module_at(walk->host, pc);
    return module ? cfi_walk_row(walk, misplace(module, pc, walk->host->target), row) : CFI_NO_FDE;
}

static enum cfi_lookup find_row_or_read_code(struct cfi_walk *walk, const struct cfi_row **row)
{
    enum cfi_lookup lookup = cfi_walk_row(walk, unwind_lookup_pc(walk->frame), row);
    uint8_t code;
    if (lookup == CFI_NO_FDE)
        walk->host->read(walk->host, walk->frame->pc, &code, sizeof(code));
    return lookup;
}

/** An x86_64 row whose return address is just below the CFA, perhaps with rbp below that. */
static const struct cfi_row *made_up_row(uint32_t base, int64_t offset, bool restores_rbp)
{
    static const struct cfi_rule rules[] = {
        {.kind = CFI_RULE_OFFSET, .column = X86_64_RBP, .offset = -2L * UNWIND_WORD_SIZE},
        {.kind = CFI_RULE_OFFSET, .column = X86_64_RIP, .offset = -UNWIND_WORD_SIZE},
    };
    static struct cfi_row row;
    row = (struct cfi_row){
        .abi = unwind_abi_find("x86_64"),
        .return_column = X86_64_RIP,
        .cfa = {.kind = CFI_RULE_REGISTER, .base = (uint16_t)base, .offset = offset},
        .rules = restores_rbp ? &rules[0] : &rules[1],
        .rule_count = restores_rbp ? 2 : 1,
    };
    return &row;
}

static enum cfi_lookup find_row_or_follow_anonymous_frame(struct cfi_walk *walk,
                                                          const struct cfi_row **row)
{
    uint64_t pc = unwind_lookup_pc(walk->frame);
    if (module_at(walk->host, pc))
        return cfi_walk_row(walk, pc, row);
    *row = made_up_row(X86_64_RBP, 2L * UNWIND_WORD_SIZE, true);
    return CFI_FOUND;
}

static enum cfi_lookup find_row_or_scan(struct cfi_walk *walk, const struct cfi_row **row)
{
    uint32_t sp_register = walk->host->target->sp_register;
    enum cfi_lookup lookup = cfi_walk_row(walk, unwind_lookup_pc(walk->frame), row);
    for (int64_t i = 0; lookup == CFI_NO_FDE && i < SCAN_LIMIT; i++) {
        uint64_t word;
        uint64_t slot = walk->frame->registers[sp_register] + (uint64_t)i * UNWIND_WORD_SIZE;
        if (walk->host->read_word(walk->host, slot, &word) && module_at(walk->host, word)) {
            *row = made_up_row(sp_register, (i + 1) * UNWIND_WORD_SIZE, false);
            lookup = CFI_FOUND;
        }
    }
    return lookup;
}

static enum truestack_ending invent_a_caller(struct cfi_walk *walk, enum truestack_ending ending)
{
    const struct cfi_row *row = NULL;
    if (cfi_walk_row(walk, unwind_lookup_pc(walk->frame), &row) != CFI_NO_FDE)
        return ending;
    struct truestack_frame frame = {.size = sizeof frame, .pc = INVENTED_PC};
    walk->host->report(walk->host, &frame);
    return TRUESTACK_COMPLETE;
}

const struct mistake lookup_mistakes[] = {
    {.name = "last-segment",
     .about = "takes a module's base from its last executable segment, wherever the pc is",
     .hooks = {.find_row = find_row_by_last_segment}},
    {.name = "unchecked-pc",
     .about =
         "looks for a signal trampoline at a pc with no FDE, without checking that it is mapped",
     .habits = TRUESTACK_UNCHECKED_READS,
     .hooks = {.find_row = find_row_or_read_code}},
    {.name = "stops-at-gap",
     .about = "follows the frame pointer through anonymous code, but not through a module's",
     .arches = "x86_64",
     .omits = TRUESTACK_REPORTS_REGISTERS,
     .hooks = {.find_row = find_row_or_follow_anonymous_frame}},
    {.name = "credulous-scan",
     .about = "with no FDE, takes the first word that points into a module for the return address",
     .arches = "x86_64",
     .omits = TRUESTACK_REPORTS_REGISTERS,
     .hooks = {.find_row = find_row_or_scan}},
    {.name = "invents-caller",
     .about = "with no FDE, makes up a last frame and does not mark it as a guess",
     .hooks = {.finish = invent_a_caller}},
    {0},
};
