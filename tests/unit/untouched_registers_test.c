/* The registers that `decode` says an instruction leaves alone are so when Unicorn runs it. */
#include "emulated/engine/address_space.h"
#include "emulated/engine/saved_cpu.h"
#include "helpers/test.h"
#include "support/endian.h"
#include "support/random.h"

#include <stdlib.h>

enum {
    TRIAL_COUNT = 1 << 15,
    SLOT_SIZE = 32,
    /** Words of these are undefined on every architecture. */
    NO_INSTRUCTION = 0xff,
    CODE = 0x10000000,
    CODE_SIZE = TRIAL_COUNT * SLOT_SIZE,
    DATA = 0x20000000,
    DATA_SIZE = 2 << 20,
};

struct trial {
    struct guest guest;
    struct engine engine;
    size_t steps_left;
    size_t checked;
    const uint8_t *code;
};

static bool check_after_last_step(void *context)
{
    struct trial *trial = context;
    struct engine *engine = &trial->engine;
    if (trial->steps_left-- > 0)
        return true;
    struct registers believed = engine->thread->registers;
    engine->stale = ALL_REGISTERS;
    engine_read_registers(engine);
    for (uint32_t number = 0; number < REGISTER_LIMIT; number++)
        if (believed.value[number].low != engine_register(engine, number))
            fail_test("%s: %02x %02x %02x %02x changed %s", engine->arch->name, trial->code[0],
                      trial->code[1], trial->code[2], trial->code[3],
                      engine->arch->registers[number].name);
    trial->checked++;
    return false;
}

/** Some point at the data, and the rest are small, so that most loads and stores succeed. */
static void scatter_registers(struct engine *engine, uint64_t *random)
{
    for (uint32_t number = 0; number < REGISTER_LIMIT; number++) {
        const struct arch_register *target = &engine->arch->registers[number];
        uint64_t word = next_random(random);
        if (arch_register_varies(engine->arch, number) && !target->is_vector && number > 0)
            engine_set_register(engine, number,
                                (word % 4 ? DATA + DATA_SIZE / 2 : 0) + (word >> 56) * 16);
    }
}

static void fill_at_random(uint8_t *bytes, size_t size, uint64_t *random)
{
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)next_random(random);
}

/** Only if it vouches for some register. Unicorn aborts on some others, so none may follow it. */
static bool write_instruction(const struct arch_decoder *decoder, uint8_t *code, uint64_t *random)
{
    uint8_t bytes[INSTRUCTION_SIZE_LIMIT];
    struct instruction instruction = {0};
    fill_at_random(bytes, sizeof bytes, random);
    decoder->decode(bytes, sizeof bytes, &instruction);
    bool may_jump_into_itself = instruction.transfer != TRANSFER_NONE &&
                                bytes[instruction.size - 1] > UINT8_MAX - INSTRUCTION_SIZE_LIMIT;
    if (may_jump_into_itself || !instruction.leaves_alone || instruction.assist ||
        instruction.refusal)
        return false;
    memcpy(code, bytes, instruction.size);
    return true;
}

static void run_random_instructions(const struct arch *arch, uint64_t mode)
{
    const struct image image = {.arch = arch};
    struct trial *trial = allocate(1, sizeof *trial);
    struct engine *engine = &trial->engine;
    struct error error;
    uint64_t random = 0;
    guest_init(&trial->guest, &image);
    assert_true(engine_init(engine, &trial->guest, &error));
    uint8_t *code = address_space_map(
        engine, (struct mapping){CODE, CODE + CODE_SIZE, ACCESS_READ | ACCESS_EXECUTE, .name = ""});
    uint8_t *data = address_space_map(
        engine, (struct mapping){DATA, DATA + DATA_SIZE, ACCESS_READ | ACCESS_WRITE, .name = ""});
    assert_true(code && data);
    memset(code, NO_INSTRUCTION, CODE_SIZE);
    fill_at_random(data, DATA_SIZE, &random);
    struct saved_cpu at_start = {0};
    cpu_save(engine, &at_start);
    size_t run_count = 0;
    engine->observe = check_after_last_step;
    engine->observer = trial;
    for (uint64_t i = 0; i < TRIAL_COUNT; i++) {
        trial->code = code + i * SLOT_SIZE;
        trial->steps_left = 1;
        if (!write_instruction(arch_decoder_of(arch, mode), code + i * SLOT_SIZE, &random))
            continue;
        // An earlier trial may have jumped here, and had the filler decoded.
        engine->guest->code_epoch++;
        run_count++;
        // An earlier trial may have left the other instruction set in force.
        if (arch->mode_mask)
            cpu_restore(engine, &at_start);
        scatter_registers(engine, &random);
        engine_jump(engine, (CODE + i * SLOT_SIZE) | mode, 0);
        engine_run(engine);
        memset(code + i * SLOT_SIZE, NO_INSTRUCTION, SLOT_SIZE);
    }
    // The rest fault.
    assert_in_range(trial->checked, run_count / 5, run_count);
    saved_cpu_deinit(&at_start);
    engine_deinit(engine);
    guest_deinit(&trial->guest);
    free(trial);
}

static void random_instructions_change_no_register_that_goes_unread(void **state)
{
    for (const struct arch *const *arch = arches; *arch; arch++)
        for (uint64_t mode = 0; mode <= (*arch)->mode_mask; mode++)
            run_random_instructions(*arch, mode);
}

/** Without a flush Unicorn may run the old instruction, as a processor may. */
static void code_that_overwrites_itself_changes_no_register_that_goes_unread(void **state)
{
    const uint32_t words[] = {
        0xb9000401, // str w1, [x0, #4]
        0x91000673, // add x19, x19, #1
        0xd503201f, // nop
    };
    const uint32_t replacement = 0x91000694; // add x20, x20, #1
    const struct image image = {.arch = arch_by_name("aarch64")};
    struct trial *trial = allocate(1, sizeof *trial);
    struct engine *engine = &trial->engine;
    struct error error;
    guest_init(&trial->guest, &image);
    assert_true(engine_init(engine, &trial->guest, &error));
    uint8_t *code = address_space_map(
        engine, (struct mapping){CODE, CODE + CODE_SIZE,
                                 ACCESS_READ | ACCESS_WRITE | ACCESS_EXECUTE, .name = ""});
    assert_non_null(code);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        store_word(code + 4 * i, 4, false, words[i]);
    trial->code = code + 4;
    trial->steps_left = 2;
    engine->observe = check_after_last_step;
    engine->observer = trial;
    engine_set_register(engine, 0, CODE);
    engine_set_register(engine, 1, replacement);
    engine_jump(engine, CODE, 0);
    engine_run(engine);
    assert_int_equal(trial->checked, 1);
    engine_deinit(engine);
    guest_deinit(&trial->guest);
    free(trial);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_instructions_change_no_register_that_goes_unread),
        cmocka_unit_test(code_that_overwrites_itself_changes_no_register_that_goes_unread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
