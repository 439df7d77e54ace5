/*
 * Running SPARC v9 code. Unicorn runs every instruction, but the register windows are ours: the
 * journal must see them, and a new one must hold junk.
 */
#include "emulated/ports/sparcv9/sparcv9.h"

#include "emulated/ports/sparcv9/fields.h"
#include "emulated/ports/sparcv9/kernel.h"
#include "emulated/ports/sparcv9/operands.h"
#include "emulated/ports/sparcv9/quad_conversions.h"
#include "emulated/ports/sparcv9/register_windows.h"
#include "emulated/ports/sparcv9/traps.h"
#include "emulated/ports/sparcv9/unicorn_state.h"

#include <unicorn/unicorn.h>

/** Makes Unicorn translate the next instruction anew. */
static void end_block(struct engine *engine)
{
    if (!engine->jump_delay)
        engine_jump(engine, unicorn_sparc_of(engine)->pc, 1);
}

static void complete(struct engine *engine, const struct instruction *instruction)
{
    struct unicorn_sparc *cpu = unicorn_sparc_of(engine);
    struct sparc_fields fields = sparc_fields_of(instruction->assist);
    uint64_t sum = sparc_operand_sum(engine, instruction->assist);
    if (instruction->opens_window)
        windows_save(engine);
    else if (instruction->closes_window)
        windows_restore(engine);
    switch (fields.op3) {
    case SPARC_OP3_SAVE:
    case SPARC_OP3_RESTORE:
        sparc_set_result(engine, fields.rd, sum);
        break;
    case SPARC_OP3_JMPL:
    case SPARC_OP3_RETURN:
        // From version 2.1.2, the hook of the delay slot has just overwritten it.
        cpu->npc = sum;
        break;
    case SPARC_OP3_READ_STATE:
        sparc_set_result(engine, fields.rd, engine->guest->instruction_count);
        break;
    case SPARC_OP3_WRITE_STATE:
        // Linux switches the FPU on again as soon as it is used.
        if (!(cpu->fprs & SPARC_FPU_ENABLED))
            end_block(engine);
        cpu->fprs |= SPARC_FPU_ENABLED;
        break;
    case SPARC_OP3_FPOP1:
        sparc_quiet_converted_nan(cpu, instruction->assist);
        break;
    case SPARC_OP3_FLUSH:
        end_block(engine);
        break;
    default:
        break;
    }
}

/** Unicorn would trap at the jump. To fail at its target instead says where the guest went. */
static void jump_to_misaligned(struct engine *engine, const struct instruction *instruction,
                               uint64_t target)
{
    uint64_t pc = engine->thread->site->pc;
    if (instruction->closes_window)
        windows_restore(engine);
    else
        sparc_set_result(engine, sparc_fields_of(instruction->assist).rd, pc);
    engine_resume(engine, pc + instruction->size, target);
}

static void assist(struct engine *engine, const struct instruction *instruction)
{
    unicorn_sparc_allow_window(engine);
    if (sparc_fields_of(instruction->assist).op3 == SPARC_OP3_FLUSHW)
        windows_spill_callers(engine);
    else if (instruction->opens_window)
        windows_make_room(engine);
    else if (instruction->closes_window && !windows_fill_caller(engine))
        return;
    uint64_t target = sparc_operand_sum(engine, instruction->assist);
    if (instruction->transfer != TRANSFER_NONE && target % instruction->size)
        jump_to_misaligned(engine, instruction, target);
}

static int register_id(uint32_t number)
{
    static const int groups[] = {UC_SPARC_REG_G0, UC_SPARC_REG_O0, UC_SPARC_REG_L0,
                                 UC_SPARC_REG_I0};
    return groups[number / 8] + (int)(number % 8);
}

static void save_hidden(struct engine *engine, void *bytes)
{
    *(struct sparc_specials *)bytes = sparc_get_specials(engine);
}

static void restore_hidden(struct engine *engine, const void *bytes)
{
    sparc_set_specials(engine, bytes);
}

const struct engine_port sparcv9_port = {
    .unicorn_arch = UC_ARCH_SPARC,
    .unicorn_mode = UC_MODE_SPARC64 | UC_MODE_BIG_ENDIAN,
    .state_size = sizeof(struct windows),
    .hidden_size = sizeof(struct sparc_specials),
    .register_id = register_id,
    .prepare = unicorn_sparc_prepare,
    .assist = assist,
    .complete = complete,
    .explain_trap = sparc_explain_trap,
    .finish_syscall = sparc_finish_syscall,
    .save_hidden = save_hidden,
    .restore_hidden = restore_hidden,
    .start_thread = sparc_start_thread,
};
