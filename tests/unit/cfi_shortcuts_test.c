/* On random tables and stacks, `cfi` does just the same with its shortcuts as without them. */
#include "cfi/walker.h"
#include "emulated/engine/port.h"
#include "harness/host/target.h"
#include "helpers/cfi_bytes.h"
#include "helpers/test.h"
#include "support/endian.h"
#include "support/random.h"
#include "support/text.h"

#include <stdio.h>
#include <string.h>

enum {
    TABLE_COUNT = 400,
    WALKS_PER_TABLE = 25,
    FUNCTION_COUNT = 8,
    FUNCTION_SIZE = 0x100,
    STACK = 0x100000,
    STACK_WORDS = 96,
    FRAME_LIMIT = 200,
    X86_64_RETURN_COLUMN = 16,
};

static const uint64_t signature = 0x5aUL << 48;

static struct guest {
    const struct arch *arch;
    uint64_t random;
    struct cfi_bytes debug_frame;
    uint8_t stack[STACK_WORDS * 8];
    uint64_t registers[REGISTER_LIMIT];
    uint32_t withheld_register;
    size_t failing_read;
    bool has_live_windows;
} guest;

/** All that the walker asked and said. */
static struct {
    struct text text;
    size_t reads;
    size_t frames;
} heard;

/** Only shortcuts read whole words. */
static size_t word_reads;

static uint64_t below(uint64_t limit)
{
    return next_random(&guest.random) % limit;
}

static uint64_t stack_pointer(uint64_t word)
{
    return STACK + 8 * word - guest.arch->stack_bias;
}

static uint64_t any_value(void)
{
    uint64_t code = FUNCTION_START + FUNCTION_SIZE * below(FUNCTION_COUNT) + 4 * (1 + below(2));
    switch (below(16)) {
    case 0:
        return 0;
    case 1:
        return (code | signature) & arch_word_mask(guest.arch);
    case 2:
    case 3:
    case 4:
    case 5:
        return stack_pointer(below(STACK_WORDS));
    default:
        return code;
    }
}

static uint32_t any_register(void)
{
    const struct arch *arch = guest.arch;
    return below(8) ? arch->callee_saved[below(arch->callee_saved_count)] : (uint32_t)below(36);
}

static void add_rules(struct text *hex, uint32_t return_column)
{
    const struct arch *arch = guest.arch;
    uint32_t base = below(4) ? arch->sp_register : below(3) ? arch->fp_register : any_register();
    uint64_t offset = arch->stack_bias + 8 * below(7);
    text_add(hex, "0c %02x %02lx %02lx ", base, 0x80 | (offset & 0x7f), offset >> 7);
    if (arch->stack_bias && below(4)) {
        text_add(hex, "2d 09 %02x 1f ", return_column);
        if (below(4))
            return;
    } else if (below(4) == 0) {
        text_add(hex, "09 %02x %02x ", return_column, any_register());
        return;
    } else if (below(5)) {
        text_add(hex, "05 %02x %02lx ", return_column, below(8) ? 1 : below(4));
    }
    for (uint64_t left = below(4); left > 0; left--) {
        uint32_t column = below(12) ? any_register() : return_column;
        // Undefined, the same value, in another register, and a value; mostly, saved in a slot.
        static const char *const forms[][2] = {{"07", ""}, {"08", ""}, {"09", "03"}, {"14", "01"}};
        uint64_t form = below(32);
        if (form < COUNT_OF(forms))
            text_add(hex, "%s %02x %s ", forms[form][0], column, forms[form][1]);
        else
            text_add(hex, "05 %02x %02lx ", column, below(6));
    }
    if (arch->signing_mask && below(2))
        text_add(hex, "2d");
}

static void make_table(void)
{
    const struct arch *arch = guest.arch;
    uint32_t column =
        arch->link_register == NO_REGISTER ? X86_64_RETURN_COLUMN : arch->link_register;
    guest.debug_frame =
        (struct cfi_bytes){.big_endian = arch->big_endian, .is_32_bit = arch->word_size == 4};
    for (uint64_t i = 0; i < FUNCTION_COUNT; i++) {
        char cie[32];
        snprintf(cie, sizeof cie, "01 %s00 01 78 %02x", below(16) ? "" : "53 ", column);
        struct text rules = {0};
        add_rules(&rules, column);
        uint64_t start = FUNCTION_START + FUNCTION_SIZE * i;
        cfi_bytes_fde(&guest.debug_frame, cie, (struct cfi_range){start, start + FUNCTION_SIZE},
                      text_string(&rules));
        text_deinit(&rules);
    }
}

static void make_stop(void)
{
    for (size_t i = 0; i < STACK_WORDS; i++)
        store_word(guest.stack + 8 * i, 8, guest.arch->big_endian, any_value());
    for (size_t i = 0; i < REGISTER_LIMIT; i++)
        guest.registers[i] = any_value();
    guest.registers[guest.arch->sp_register] = stack_pointer(below(8));
    guest.registers[guest.arch->fp_register] = stack_pointer(below(16));
    guest.withheld_register = below(8) ? NO_REGISTER : any_register();
    guest.failing_read = below(2) ? SIZE_MAX : below(12);
    guest.has_live_windows = below(4) == 0;
}

static bool read_bytes(struct truestack_walk *walk, uint64_t address, void *buffer, size_t length)
{
    text_add(&heard.text, "read %zu at %lx\n", length, address);
    if (heard.reads++ == guest.failing_read || address - STACK > sizeof guest.stack - length)
        return false;
    memcpy(buffer, guest.stack + (address - STACK), length);
    return true;
}

static bool read_word(struct truestack_walk *walk, uint64_t address, uint64_t *word)
{
    uint8_t bytes[sizeof *word];
    word_reads++;
    if (!read_bytes(walk, address, bytes, guest.arch->word_size))
        return false;
    *word = load_word(bytes, guest.arch->word_size, guest.arch->big_endian);
    return true;
}

static bool read_register(struct truestack_walk *walk, uint32_t number,
                          struct truestack_register *value)
{
    uint32_t own = number < REGISTER_LIMIT ? number : number - guest.arch->vector_number_bias;
    *value = (struct truestack_register){number, guest.registers[own], 0};
    return own != guest.withheld_register;
}

static bool read_extra(struct truestack_walk *walk, const char *name, uint64_t *value)
{
    *value = signature;
    return true;
}

static bool read_window(struct truestack_walk *walk, uint64_t sp, uint64_t registers[16])
{
    memcpy(registers, &guest.registers[sp / 8 % 64], 16 * sizeof *registers);
    return guest.has_live_windows && sp < stack_pointer(STACK_WORDS / 4);
}

static bool report(struct truestack_walk *walk, const struct truestack_frame *frame)
{
    text_add(&heard.text, "pc=%lx sp=%lx", frame->pc, frame->sp);
    for (size_t i = 0; i < frame->register_count; i++)
        text_add(&heard.text, " %lu=%lx", frame->registers[i].number, frame->registers[i].low);
    for (size_t i = 0; frame->callee_saved && i < walk->target->callee_saved_count; i++)
        if (frame->callee_saved_known >> i & 1)
            text_add(&heard.text, " %u=%lx", walk->target->callee_saved[i], frame->callee_saved[i]);
    text_add(&heard.text, "\n");
    return ++heard.frames < FRAME_LIMIT;
}

static enum truestack_ending give_up(struct truestack_walk *walk, const char *reason)
{
    text_add(&heard.text, "%s\n", reason);
    return TRUESTACK_GAVE_UP;
}

static bool find_section(const struct truestack_module *module, const char *name,
                         struct truestack_span *section)
{
    *section = (struct truestack_span){0, guest.debug_frame.size, guest.debug_frame.bytes};
    return strcmp(name, ".debug_frame") == 0;
}

/** The caller frees the text. */
static struct text walk_with(void *walker, const struct truestack_target *target, uint64_t pc,
                             bool offers_all)
{
    struct truestack_walk walk = {.size = sizeof walk,
                                  .target = target,
                                  .pc = pc,
                                  .sp = guest.registers[target->sp_register],
                                  .read = read_bytes,
                                  .read_word = read_word,
                                  .read_register = read_register,
                                  .read_extra = read_extra,
                                  .read_window = read_window,
                                  .report = report,
                                  .give_up = give_up};
    uint64_t callee_saved[CALLEE_SAVED_LIMIT];
    for (size_t i = 0; i < target->callee_saved_count; i++)
        callee_saved[i] = guest.registers[guest.arch->callee_saved[i]];
    if (offers_all && guest.withheld_register == NO_REGISTER)
        walk.callee_saved = callee_saved;
    // A walk from an older header ends before that member.
    static const uint64_t not_offered[CALLEE_SAVED_LIMIT];
    if (!offers_all && below(2)) {
        walk.size = offsetof(struct truestack_walk, callee_saved);
        walk.callee_saved = not_offered;
    }
    memset(&heard, 0, sizeof heard);
    enum truestack_ending ending = cfi_unwinder.walk(walker, &walk);
    text_add(&heard.text, "ending %d\n", ending);
    return heard.text;
}

static enum truestack_ending change_nothing(struct cfi_walk *walk, enum truestack_ending ending)
{
    return ending;
}

static bool find_no_symbol(const struct truestack_module *module, const char *name,
                           struct truestack_span *span)
{
    return false;
}

static void compare_on_one_table(const struct truestack_target *target)
{
    const struct truestack_module module = {.size = sizeof module,
                                            .start = FUNCTION_START,
                                            .end = FUNCTION_END,
                                            .find_section = find_section,
                                            .find_symbol = find_no_symbol};
    void *quick = NULL;
    void *general = NULL;
    make_table();
    assert_null(cfi_unwinder.open(target, "", &quick));
    assert_null(cfi_walker_open(target, &(struct cfi_hooks){.finish = change_nothing}, &general));
    cfi_unwinder.module_loaded(quick, &module);
    cfi_unwinder.module_loaded(general, &module);
    for (size_t i = 0; i < WALKS_PER_TABLE; i++) {
        make_stop();
        uint64_t pc = FUNCTION_START + FUNCTION_SIZE * below(FUNCTION_COUNT) + 4 * below(4);
        size_t word_reads_before = word_reads;
        struct text expected = walk_with(general, target, pc, false);
        assert_int_equal(word_reads, word_reads_before);
        struct text got = walk_with(quick, target, pc, below(2));
        assert_string_equal(text_string(&got), text_string(&expected));
        text_deinit(&expected);
        text_deinit(&got);
    }
    cfi_unwinder.close(quick);
    cfi_unwinder.close(general);
}

static void shortcuts_change_no_read_frame_or_ending(void **state)
{
    for (const struct arch *const *arch = arches; *arch; arch++) {
        guest.arch = *arch;
        uint32_t callee_saved[CALLEE_SAVED_LIMIT];
        const struct truestack_target target = target_of(guest.arch, callee_saved);
        word_reads = 0;
        for (size_t i = 0; i < TABLE_COUNT; i++)
            compare_on_one_table(&target);
        assert_true(word_reads > TABLE_COUNT);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shortcuts_change_no_read_frame_or_ending),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
