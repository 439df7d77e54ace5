/* RISC-V listings: GNU as must make the same instruction of each line. */
#include "emulated/arch/disassemble.h"
#include "helpers/test.h"
#include "support/endian.h"
#include "support/random.h"
#include "support/text.h"

#include <stdlib.h>

enum {
    RANDOM_WORD_COUNT = 30000,
    COMPRESSED_STRIDE = 7,
    /** Far enough from 0 for any branch back. */
    PC = 1 << 24,
};

struct sources {
    /** The instructions as numbers, and as we list them. */
    struct text raw;
    struct text listed;
};

static void add(struct sources *sources, uint32_t word)
{
    uint8_t code[sizeof word];
    store_word(code, sizeof code, false, word);
    struct disassembly result = disassemble(arch_by_name("riscv64"), code, sizeof code, PC);
    const char *raw = formatted(".insn %zu, %#x\n", result.size, word);
    text_add(&sources->raw, "%s", raw);
    char *target = strstr(result.text, "0x");
    // The assembler has no spelling for a reserved rounding mode, or for a fence's empty set.
    bool has_rounding =
        *result.text == 'f' &&
        strchr("56", strrchr(result.text, ' ') ? strrchr(result.text, ' ')[1] : 'x') &&
        !strchr(result.text, '(');
    if (*result.text == '.' || has_rounding ||
        (starts_with(result.text, "fence ") && strchr(result.text, '0'))) {
        text_add(&sources->listed, "%s", raw);
        return;
    }
    text_add(&sources->listed, ".option %srvc\n", result.size == 2 ? "" : "no");
    if (target && strchr("bj", *result.text))
        text_add(&sources->listed, "%.*s.%+ld\n", (int)(target - result.text), result.text,
                 strtol(target, NULL, 16) - PC);
    else
        text_add(&sources->listed, "%s\n", result.text);
}

/** As objdump reads them, with each branch's target left to its encoding. */
static const char *assembled(const struct text *source, const char *name)
{
    const char *path = scratch_write(name, text_string(source));
    struct outcome outcome =
        run_shell("riscv64-linux-gnu-as -march=rv64gc -mno-relax %s -o %s.o && "
                  "riscv64-linux-gnu-ld -e 0 -Ttext=0x1000000 %s.o -o %s.elf && "
                  "riscv64-linux-gnu-objcopy -O binary %s.elf %s.bin && "
                  "objdump -D -b binary -m riscv:rv64 --no-show-raw-insn %s.bin | sed '1,7d; s/ "
                  "#.*//' >%s.txt",
                  path, path, path, path, path, path, path, path);
    assert_status(outcome, 0);
    return formatted("%s.txt", path);
}

static void compare(struct sources *sources)
{
    assert_status(run_shell("diff %s %s | head -20 | grep . && exit 1; true",
                            assembled(&sources->raw, "raw.s"),
                            assembled(&sources->listed, "listed.s")),
                  0);
    text_deinit(&sources->raw);
    text_deinit(&sources->listed);
}

static void whole_instructions_assemble_to_what_they_were(void **state)
{
    struct sources sources = {0};
    uint64_t seed = 1;
    for (size_t i = 0; i < RANDOM_WORD_COUNT; i++) {
        uint32_t word = (uint32_t)next_random(&seed) | 3;
        // Most instructions need zeros in their high bits, or in rs2.
        static const uint32_t masks[] = {UINT32_MAX, 0x43ffffff, 0xfa3fffff, 0xfa0fbfff};
        word &= masks[i % COUNT_OF(masks)];
        if ((word & 0x1f) != 0x1f)
            add(&sources, word);
    }
    compare(&sources);
}

static void compressed_instructions_assemble_to_what_they_were(void **state)
{
    struct sources sources = {0};
    for (uint32_t half = 0; half <= UINT16_MAX; half += COMPRESSED_STRIDE) {
        // Those that write zero, or add or shift by 0, are hints, which no mnemonic assembles to.
        bool is_hint = (half & 3) != 0 && ((half & 0x0f80) == 0 || (half & 0x107c) == 0);
        if ((half & 3) != 3 && !is_hint)
            add(&sources, half);
    }
    compare(&sources);
}

static void all_that_a_real_library_has_is_known(void **state)
{
    const char *path = scratch_path("text");
    assert_status(
        run_shell("objcopy -O binary -j .text /usr/riscv64-linux-gnu/lib/libm.so.6 %s", path), 0);
    size_t size = 0;
    const uint8_t *code = (const uint8_t *)read_whole_file(path, &size);
    assert_true(size > 100000);
    for (size_t at = 0; at < size;) {
        struct disassembly result = disassemble(arch_by_name("riscv64"), code + at, size - at, at);
        assert_lacks(result.text, ".inst");
        at += result.size;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_instructions_assemble_to_what_they_were),
        cmocka_unit_test(compressed_instructions_assemble_to_what_they_were),
        cmocka_unit_test(all_that_a_real_library_has_is_known),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
