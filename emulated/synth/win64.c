#include "emulated/synth/win64.h"

#include "emulated/arch/instruction.h"
#include "emulated/arch/linux_abi.h"
#include "emulated/synth/asm_text.h"
#include "emulated/synth/saves.h"
#include "emulated/synth/synthesise.h"
#include "emulated/synth/win64_dialect.h"

static const struct variant *text_with(const struct function *function, const char *prefix)
{
    for (size_t i = 0; i < function->assembly.count; i++)
        if (asm_text_uses(&function->assembly.items[i], prefix))
            return &function->assembly.items[i];
    return NULL;
}

/** Whether something about the function makes sense only in a PE module. */
static bool function_needs_win64(const struct function *function)
{
    const struct win64_frame *keys = &function->win64;
    return function->shape == SHAPE_WIN64 || keys->frame_register.text || keys->frame_offset ||
           keys->save_by != SAVE_BY_PUSH || keys->machine_frame != MACHINE_FRAME_NONE ||
           keys->is_version_2 || keys->lacks_padding || keys->dialect ||
           text_with(function, ".seh_");
}

uint64_t win64_modules(const struct program *program)
{
    uint64_t modules = 0;
    for (size_t i = 0; i < program->module_count; i++)
        modules |= (uint32_t)(program->modules[i].format == MODULE_PE ||
                              (program->modules[i].is_registered &&
                               !module_registers_dwarf(&program->modules[i])))
                   << i;
    for (const struct function *function = program->functions;
         function < program->functions + program->function_count; function++)
        if (function_needs_win64(function))
            modules |= UINT64_C(1) << module_index(program, &function->module);
    return modules;
}

static bool has_frame_register(const struct function *function)
{
    return function->win64.frame_register.text || shape_has_frame_pointer(function->shape) ||
           function->stack.text;
}

static bool check_function(const struct function *function, struct error *error)
{
    const struct win64_frame *keys = &function->win64;
    struct name name = function->name;
    const struct variant *dwarf = text_with(function, ".cfi_");
    if (dwarf)
        return FAIL_AT(
            error, dwarf->place,
            "'%s' is in a PE module, which has no DWARF: use .seh_ directives, or put it "
            "in a module of its own",
            name.text);
    if (keys->frame_offset && !has_frame_register(function))
        return FAIL_AT(error, name.place, "'%s' has a 'frame_offset' but no 'frame_register'",
                       name.text);
    if (keys->machine_frame != MACHINE_FRAME_NONE && keys->is_version_2)
        return FAIL_AT(error, name.place,
                       "'%s' leaves its machine frame by 'ret', which version 2 cannot describe",
                       name.text);
    for (enum win64_word word = 0; word < WIN64_WORD_COUNT; word++) {
        uint64_t rivals =
            keys->dialect >> word & 1 ? keys->dialect & win64_dialect_rivals(word) : 0;
        if (rivals)
            return FAIL_AT(error, name.place, "the dialect of '%s' cannot have both '%s' and '%s'",
                           name.text, win64_dialect_word(word),
                           win64_dialect_word((size_t)__builtin_ctzll(rivals)));
    }
    return true;
}

bool win64_check(const struct program *program, struct error *error)
{
    uint64_t modules = win64_modules(program);
    for (size_t i = 0; i < program->module_count; i++) {
        const struct module_description *module = &program->modules[i];
        if (module->format == MODULE_ELF && modules >> i & 1)
            return FAIL_AT(error, module->name.place,
                           "'%s' has 'format: elf', but it or one of its functions is for Windows",
                           module->name.text);
        if (module_registers_dwarf(module) && modules & 1)
            return FAIL_AT(error, module->name.place,
                           "'%s' registers DWARF, which needs '%s' to be an ELF module",
                           module->name.text, MAIN_MODULE_NAME);
        if (module->is_registered && !module->is_anonymous)
            return FAIL_AT(error, module->name.place,
                           "only generated code is 'registered'; give '%s' 'anonymous: true'",
                           module->name.text);
    }
    for (const struct function *function = program->functions;
         function < program->functions + program->function_count; function++) {
        bool is_win64 = modules >> module_index(program, &function->module) & 1;
        if ((is_win64 && !check_function(function, error)) ||
            !saves_check(function, is_win64, error))
            return false;
    }
    return true;
}

/** Where a call to a function may end up, by way of tail calls. */
struct destination {
    bool is_foreign;
    bool has_machine_frame;
};

/** The mask of the register in the architecture's `callee_saved`, if it is a general one. */
static uint32_t general_register_bit(const struct arch *arch, uint32_t reg)
{
    for (size_t i = 0; i < arch_whole_count(arch) - arch->wide_count; i++)
        if (arch->callee_saved[i] == reg)
            return 1U << i;
    return 0;
}

/** Linux takes its argument in a register that Windows preserves. */
static bool makes_system_call(const struct frame *frame, const struct function *function)
{
    return function->module_step_count || frame->ending == ENDING_EXIT ||
           frame->ending == ENDING_RETURN_OR_EXIT;
}

static bool choose_frame_register(struct frame *frame, const struct function *function,
                                  const struct arch *arch, struct error *error)
{
    struct name name = function->win64.frame_register;
    if (!has_frame_register(function))
        return true;
    frame->frame_register = name.text ? arch_register_by_name(arch, name.text) : arch->fp_register;
    uint32_t bit = general_register_bit(arch, frame->frame_register);
    if (!bit)
        return FAIL_AT(error, name.place,
                       "'%.80s' cannot be a frame register; use rbx, rbp, rsi, rdi or r12 to r15",
                       name.text);
    if (makes_system_call(frame, function) &&
        frame->frame_register == arch->linux_abi->syscall_arguments[0])
        return FAIL_AT(error, name.place,
                       "%s cannot be the frame register of '%s', which needs it to load a module "
                       "or to end the run",
                       name.text, function->name.text);
    return !(bit & frame->owed_saves) ||
           FAIL_AT(error, name.place,
                   "%s cannot be the frame register of '%s', because it calls ELF code, which need "
                   "not preserve that",
                   name.text, function->name.text);
}

static bool plan_function(struct plan *plan, size_t position, struct destination *destinations,
                          struct error *error)
{
    const struct function *function = &plan->program->functions[position];
    const struct arch *win64 = plan->arch->win64;
    struct frame *frame = &plan->frames[position];
    bool is_win64 = plan->win64_modules >> module_index(plan->program, &function->module) & 1;
    struct destination *own = &destinations[position];
    *own = frame->ending == ENDING_TAIL_CALL ? destinations[frame->target.id] : *own;
    own->is_foreign |= !is_win64;
    own->has_machine_frame |= function->win64.machine_frame != MACHINE_FRAME_NONE;

    if (frame->ending == ENDING_NORETURN_CALL && destinations[frame->target.id].has_machine_frame &&
        (!is_win64 || function->win64.lacks_padding))
        return FAIL_AT(
            error, function->noreturn_call.place,
            "a machine frame holds an exact pc, and after this call that is outside '%s'",
            function->name.text);
    if (!is_win64 || is_hand_written(function))
        return true;
    if (makes_system_call(frame, function))
        frame->owed_saves = general_register_bit(win64, win64->linux_abi->syscall_arguments[0]);
    for (size_t i = 0; i < function->call_count + (frame->ending == ENDING_NORETURN_CALL); i++)
        if (destinations[plan->graph.callees[position][i]].is_foreign)
            frame->owed_saves = plan->arch->convention.unpreserved;
    // Its call to itself comes back from wherever its tail call goes.
    if (function->recurse && own->is_foreign)
        frame->owed_saves = plan->arch->convention.unpreserved;
    return choose_frame_register(frame, function, win64, error);
}

/** Only a call that is built for a PE module leaves a home area. A tail call passes on its own. */
static void give_dialects(struct plan *plan, const bool *is_entered, struct arena *arena)
{
    const struct program *program = plan->program;
    bool *lacks_home = arena_copy(arena, is_entered, program->function_count * sizeof(bool));
    lacks_home[0] |= !(plan->win64_modules & 1);
    for (size_t rank = program->function_count; rank-- > 0;) {
        size_t position = plan->graph.callees_first[rank];
        const struct function *function = &program->functions[position];
        bool is_win64 = plan->win64_modules >> module_index(program, &function->module) & 1;
        for (size_t i = 0; i < callee_count(function); i++) {
            bool is_tail_call = i == function->call_count && function->tail_call.text;
            lacks_home[plan->graph.callees[position][i]] |=
                !is_win64 || is_hand_written(function) || (is_tail_call && lacks_home[position]);
        }
        plan->frames[position].win64_dialect =
            function->win64.dialect & ~(lacks_home[position] ? WIN64_DIALECT(HOME_SAVES) : 0);
    }
}

bool win64_plan(struct plan *plan, const bool *is_entered, struct arena *arena, struct error *error)
{
    size_t count = plan->program->function_count;
    if (!plan->win64_modules)
        return true;
    give_dialects(plan, is_entered, arena);
    struct destination *destinations = arena_allocate(arena, count, sizeof *destinations);
    for (size_t rank = 0; rank < count; rank++)
        if (!plan_function(plan, plan->graph.callees_first[rank], destinations, error))
            return false;
    return true;
}
