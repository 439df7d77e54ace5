#include "emulated/synth/compose.h"

#include "emulated/synth/key.h"
#include "emulated/synth/plt.h"
#include "emulated/synth/routine_dialect.h"

enum {
    /** Neighbours take turns with this many sizes of frame, so the next one's rules are wrong. */
    NEIGHBOUR_SIZES = 7,
};

static const struct arch_code_shapes *shapes_of(const struct code *code)
{
    return code->arch->frames->code_shapes;
}

static bool has_epilogue(const struct frame *frame)
{
    return frame->ending != ENDING_NORETURN_CALL && frame->ending != ENDING_EXIT;
}

static const char *tag_of(const struct frame *frame, const char *key)
{
    return key_tag(key_named(function_keys, key), frame->function);
}

static struct excursion begin_excursion(struct code *code,
                                        void (*jump)(struct code *code, struct label target))
{
    struct excursion excursion = {code_new_label(code), code_new_label(code), cfi_here(code)};
    jump(code, excursion.out);
    code_place(code, excursion.back);
    return excursion;
}

static void run_excursion(struct code *code, const struct excursion *excursion)
{
    code_place(code, excursion->out);
    shapes_of(code)->nop(code);
    shapes_of(code)->branch(code, excursion->back);
}

/* Calls. */

static void push_arguments(struct code *code, const struct code_shape *shape)
{
    if (!shape->arguments)
        return;
    shapes_of(code)->add(code, shapes_of(code)->scratch, code->arch->sp_register, 0);
    shapes_of(code)->push(code, shape->arguments);
    // As gcc does. An exception has to take them off on its way to the pad.
    if (shape->has_landing_pad)
        cfi_args_size(code, pushed_size(code->arch, shape->arguments));
}

static void pop_arguments(struct code *code, const struct code_shape *shape)
{
    if (!shape->arguments)
        return;
    shapes_of(code)->raise_sp(code, pushed_size(code->arch, shape->arguments));
    if (shape->has_landing_pad)
        cfi_args_size(code, 0);
}

/** The function's `calls`, with the loads and unloads between them. */
static void emit_steps(const struct composition *composition)
{
    struct unit *unit = composition->unit;
    struct code *code = &unit->code;
    const struct arch_frames *emit = code->arch->frames;
    const struct function *function = composition->frame.function;
    const size_t *callees = unit->plan->graph.callees[composition->position];
    size_t next = 0;
    for (size_t call = 0; call <= function->call_count; call++) {
        for (; next < function->module_step_count &&
               function->module_steps[next].calls_before == call;
             next++) {
            const struct module_step *step = &function->module_steps[next];
            emit->system_call(
                code, step->is_load ? SYSCALL_NUMBER_LOAD_MODULE : SYSCALL_NUMBER_UNLOAD_MODULE,
                (uint32_t)module_index(unit->plan->program, &step->module));
        }
        if (call < function->call_count) {
            push_arguments(code, &function->code_shape);
            emit->call(code, plt_way_to(unit, callees[call]));
            pop_arguments(code, &function->code_shape);
        }
    }
}

/** The first, the last, and others evenly between them. */
static void call_neighbours(const struct composition *composition)
{
    struct code *code = &composition->unit->code;
    size_t count = composition->frame.function->code_shape.neighbours;
    size_t called = count < CALLED_NEIGHBOUR_LIMIT ? count : CALLED_NEIGHBOUR_LIMIT;
    for (size_t i = 0; i < called; i++) {
        size_t number = i ? i * (count - 1) / (called - 1) : 0;
        code->arch->frames->call(code, (struct label){composition->first_neighbour.id + number});
    }
}

static void enter_stack(const struct composition *composition)
{
    const struct plan *plan = composition->unit->plan;
    const struct frame *frame = &composition->frame;
    struct code *code = &composition->unit->code;
    const struct extra_stack *stack =
        &plan->stacks[stack_index(plan->program, &frame->function->stack)];
    code->arch->frames->enter_stack(code, frame, stack->end);
}

/** The landing pad runs as if the last call had thrown. It follows the epilogue, where it can. */
static void emit_calls(struct composition *composition, struct routine *routine)
{
    struct code *code = &composition->unit->code;
    const struct function *function = composition->frame.function;
    bool switches = function->stack.text && function->call_count;
    struct cfa_rule before = code->cfa;
    routine->call_site.start = code_address(code);
    call_neighbours(composition);
    if (switches)
        enter_stack(composition);
    emit_steps(composition);
    if (switches) {
        code->arch->frames->leave_stack(code);
        cfi_reinstate_cfa(code, before);
    }
    routine->call_site.end = code_address(code);
    if (!function->code_shape.has_landing_pad)
        return;
    if (has_epilogue(&composition->frame) && !function->code_shape.has_cold_part) {
        composition->pad = begin_excursion(code, shapes_of(code)->branch);
    } else {
        routine->call_site.pad = code_address(code);
        shapes_of(code)->nop(code);
    }
}

static void emit_noreturn_call(const struct composition *composition)
{
    const struct plan *plan = composition->unit->plan;
    const struct frame *frame = &composition->frame;
    struct code *code = &composition->unit->code;
    if (frame->function->stack.text)
        enter_stack(composition);
    push_arguments(code, &frame->function->code_shape);
    if (plan->needs_exit_mark[plan->frames[composition->position].target.id])
        code->arch->frames->mark_exit(code);
    code->arch->frames->call(code, frame->target);
}

/** clang keeps a leaf's return address in another register meanwhile, or links through that. */
static void call_outlined_code(struct composition *composition)
{
    struct code *code = &composition->unit->code;
    const struct arch_code_shapes *shapes = shapes_of(code);
    uint32_t link = code->arch->link_register;
    composition->outlined = code_new_label(code);
    if (shapes->millicode) {
        shapes->millicode->call(code, composition->outlined);
    } else if (link != NO_REGISTER && composition->frame.function->shape == SHAPE_LEAF) {
        shapes->add(code, shapes->scratch, link, 0);
        cfi_register(code, link, shapes->scratch);
        code->arch->frames->call(code, composition->outlined);
        shapes->add(code, link, shapes->scratch, 0);
        cfi_restore(code, link);
    } else {
        code->arch->frames->call(code, composition->outlined);
    }
}

/* The rule for the stack pointer. */

static bool has_window(const struct code *code, const struct frame *frame)
{
    return code->arch->register_windows && frame->function->shape != SHAPE_LEAF;
}

/** As in longjmp() and setcontext(), the CFA becomes a mere base for the other rules. */
static void begin_sp_rule(struct code *code, const struct frame *frame)
{
    const struct arch_code_shapes *shapes = shapes_of(code);
    uint32_t sp = code->arch->sp_register;
    uint32_t bias = (uint32_t)code->arch->stack_bias;
    bool is_saved = frame->function->code_shape.sp_rule == SP_SAVED;
    // A register window is always found at the CFA.
    uint32_t distance = has_window(code, frame) ? 0 : code->arch->word_size;
    if (is_saved)
        shapes->add(code, shapes->scratch, code->cfa.reg, code->cfa.offset - bias);
    if (distance)
        cfi_move_cfa(code, distance);
    if (is_saved) {
        cfi_register(code, sp, shapes->scratch);
        shapes->push(code, 1);
        cfi_offset(code, sp,
                   (int64_t)(distance + frame->depth + pushed_size(code->arch, 1)) -
                       shapes->argument_offset);
    } else {
        cfi_val_offset(code, sp, -(int64_t)(distance + bias));
        shapes->nop(code);
    }
}

static void end_sp_rule(struct code *code, const struct frame *frame, struct cfi_mark before)
{
    if (frame->function->code_shape.sp_rule == SP_SAVED)
        shapes_of(code)->raise_sp(code, pushed_size(code->arch, 1));
    else
        shapes_of(code)->nop(code);
    // To some readers DW_CFA_GNU_window_save has given sp this rule, which a restore would drop.
    if (has_window(code, frame))
        cfi_register(code, code->arch->sp_register, code->arch->fp_register);
    else
        cfi_restate(code, before);
}

/* The function, in order of address. */

/** The code that needs no frame follows the epilogue, unless no rule can say that it has none. */
static void shrink_wrap(struct composition *composition)
{
    struct code *code = &composition->unit->code;
    if (has_epilogue(&composition->frame) && !code->arch->register_windows) {
        composition->before_prologue = begin_excursion(code, shapes_of(code)->branch);
        return;
    }
    struct label prologue = code_new_label(code);
    shapes_of(code)->branch(code, prologue);
    emit_bare_return(code);
    code_place(code, prologue);
}

static void skip_unused_code(struct code *code, uint32_t size)
{
    struct label end = code_new_label(code);
    shapes_of(code)->branch(code, end);
    for (uint32_t done = 0; done < size; done += shapes_of(code)->nop_size)
        shapes_of(code)->nop(code);
    code_place(code, end);
}

/** Jumps over an epilogue, and returns its label. */
static struct label skip_epilogue(struct code *code, struct frame frame)
{
    struct excursion over = begin_excursion(code, shapes_of(code)->branch);
    if (!has_epilogue(&frame))
        frame.ending = ENDING_RETURN;
    code->arch->frames->epilogue(code, &frame);
    code_place(code, over.out);
    cfi_restore_state(code, over.rules);
    return over.back;
}

/** Returns the label of the first epilogue, if that comes before the body. */
static struct label emit_opening(struct composition *composition, struct routine *routine)
{
    struct code *code = &composition->unit->code;
    const struct frame *frame = &composition->frame;
    const struct code_shape *shape = &frame->function->code_shape;
    if (frame->checks_depth)
        code->arch->frames->check_depth(code);
    if (shape->is_shrink_wrapped)
        shrink_wrap(composition);
    code->arch->frames->prologue(code, frame);
    routine_begin_body(code, routine);

    struct label first = {0};
    for (uint32_t i = 0; i < shape->extra_epilogues; i++) {
        struct label epilogue = skip_epilogue(code, *frame);
        first = i ? first : epilogue;
    }
    if (shape->unused_code)
        skip_unused_code(code, shape->unused_code);
    routine->body_start = code_address(code);
    return first;
}

/**
 * Only the innermost frame of a recursion makes the other calls, so costs do not multiply. The rest
 * leave by `early_epilogue`, if there is one.
 */
static void emit_body(struct composition *composition, struct routine *routine,
                      struct label early_epilogue)
{
    struct code *code = &composition->unit->code;
    const struct arch_frames *emit = code->arch->frames;
    const struct frame *frame = &composition->frame;
    const struct code_shape *shape = &frame->function->code_shape;
    emit->fill(code, frame);
    if (shape->outlined == OUTLINED_BODY)
        call_outlined_code(composition);
    struct cfi_mark plain = cfi_here(code);
    if (shape->sp_rule)
        begin_sp_rule(code, frame);

    struct label done = code_new_label(code);
    if (frame->function->recurse)
        emit->recurse(code, frame, (struct label){composition->position},
                      early_epilogue.id && !shape->sp_rule ? early_epilogue : done);
    composition->cold_parent = seh_entry_since(&code->seh, routine->start);
    if (shape->has_cold_part)
        composition->cold = begin_excursion(code, emit->jump);
    else
        emit_calls(composition, routine);
    code_place(code, done);

    if (frame->ending == ENDING_NORETURN_CALL && !shape->has_cold_part)
        emit_noreturn_call(composition);
    else if (frame->ending == ENDING_EXIT)
        emit_exit(code);
    else if (shape->sp_rule && has_epilogue(frame))
        end_sp_rule(code, frame, plain);
    routine->body_end = code_address(code);
}

static void emit_closing(const struct composition *composition, struct routine *routine)
{
    struct code *code = &composition->unit->code;
    const struct arch_frames *emit = code->arch->frames;
    if (has_epilogue(&composition->frame))
        emit->epilogue(code, &composition->frame);
    if (composition->frame.ending == ENDING_NORETURN_CALL && emit->pad)
        emit->pad(code, &composition->frame);
    if (composition->pad.out.id) {
        routine->call_site.pad = code_address(code);
        cfi_restore_state(code, composition->pad.rules);
        run_excursion(code, &composition->pad);
    }
    if (composition->before_prologue.out.id) {
        cfi_restate(code, composition->before_prologue.rules);
        run_excursion(code, &composition->before_prologue);
    }
}

static void add_neighbours(struct composition *composition, struct arena *arena)
{
    struct code *code = &composition->unit->code;
    const struct arch_frames *emit = code->arch->frames;
    const struct function *owner = composition->frame.function;
    composition->first_neighbour.id = code->labels.count;
    for (uint32_t i = 0; i < owner->code_shape.neighbours; i++) {
        struct function function = {.shape = SHAPE_SP,
                                    .size = (1 + i % NEIGHBOUR_SIZES) * STACK_ALIGNMENT};
        struct frame frame = {.function = &function};
        struct routine routine = routine_begin_in(
            code, composition->frame.mode, arena_format(arena, "%s.%u", owner->name.text, i + 1),
            UNWIND_INFO_FULL);
        routine.tag = tag_of(&composition->frame, "neighbours");
        code_place(code, code_new_label(code));
        emit->lay_out(&frame);
        emit->prologue(code, &frame);
        emit->epilogue(code, &frame);
        unit_add_routine(composition->unit, routine_end(code, routine));
    }
}

/** No branch changes the mode, so a linker leads such a tail call through a veneer. */
static void plan_veneer(struct composition *composition)
{
    struct code *code = &composition->unit->code;
    struct frame *frame = &composition->frame;
    composition->has_veneer = frame->ending == ENDING_TAIL_CALL &&
                              !code_is_far(code, frame->target) &&
                              code_mode_of(code, frame->target) != frame->mode;
    if (composition->has_veneer) {
        composition->beyond_veneer = frame->target;
        frame->target = code_new_label(code);
    }
}

bool compose_function(struct composition *composition, struct unit *unit, size_t position,
                      struct arena *arena, struct error *error)
{
    struct code *code = &unit->code;
    const struct frame *planned = &unit->plan->frames[position];
    const struct function *function = planned->function;
    *composition = (struct composition){unit, position, .frame = *planned};
    code_set_mode(code, planned->mode);
    if (callee_count(function) > function->call_count)
        composition->frame.target = plt_way_to(unit, planned->target.id);
    plan_veneer(composition);
    if (function->code_shape.outlined == OUTLINED_SAVES) {
        composition->frame.save_routine = code_new_label(code);
        composition->frame.restore_routine = code_new_label(code);
    }
    add_neighbours(composition, arena);

    uint32_t lead = routine_lead(unit, function);
    bytes_pad_to(&code->text, code->text.size + lead);
    struct routine routine = routine_begin_function(code, planned);
    routine.lead = lead;
    code_place(code, (struct label){position});
    emit_body(composition, &routine, emit_opening(composition, &routine));
    emit_closing(composition, &routine);
    unit_add_routine(unit, routine_end(code, routine));

    bool branches = function->code_shape.extra_epilogues || function->code_shape.unused_code ||
                    composition->before_prologue.out.id;
    return !branches || code_address(code) - routine.start < BRANCH_REACH ||
           FAIL_AT(error, function->name.place,
                   "'%s' is too long for its branches, which reach %d MiB", function->name.text,
                   BRANCH_REACH >> 20);
}

/* What lies after the segment's functions. */

static void add_cold_part(struct composition *composition, struct arena *arena)
{
    struct unit *unit = composition->unit;
    struct code *code = &unit->code;
    struct routine routine =
        routine_begin_function(code, &unit->plan->frames[composition->position]);
    routine.name = arena_format(arena, "%s.cold", routine.name);
    if (routine.given_rules)
        routine.fde = FDE_NONE;
    code_place(code, composition->cold.out);
    cfi_restate(code, composition->cold.rules);
    if (routine.fde != FDE_NONE && composition->cold_parent != SEH_NO_ENTRY)
        seh_chain(&code->seh, composition->cold_parent, routine.start, SEH_NO_LIMIT);
    routine_begin_body(code, &routine);
    emit_calls(composition, &routine);
    if (composition->frame.ending == ENDING_NORETURN_CALL)
        emit_noreturn_call(composition);
    else
        code->arch->frames->jump(code, composition->cold.back);
    if (composition->frame.ending == ENDING_NORETURN_CALL && code->arch->frames->pad)
        code->arch->frames->pad(code, &composition->frame);
    unit_add_routine(unit, routine_end(code, routine));
}

/** Its caller's return address stays where it was, which no ABI promises, so a rule has to. */
static void emit_outlined_code(struct code *code, const struct frame *frame)
{
    const struct arch_code_shapes *shapes = shapes_of(code);
    if (shapes->millicode) {
        shapes->nop(code);
        shapes->millicode->leave(code);
        return;
    }
    if (code->arch->link_register != NO_REGISTER && frame->function->shape == SHAPE_LEAF)
        cfi_same_value(code, shapes->scratch);
    shapes->nop(code);
    emit_bare_return(code);
}

static void add_outlined(const struct composition *composition, const char *name,
                         struct label label, enum fde_kind kind,
                         void (*emit)(struct code *code, const struct frame *frame))
{
    struct code *code = &composition->unit->code;
    struct routine routine =
        routine_begin_in(code, composition->frame.mode, name, UNWIND_INFO_FULL);
    routine.tag = tag_of(&composition->frame, "outlined");
    routine.fde = kind;
    code_place(code, label);
    if (kind == FDE_SECOND_LINK) {
        cfi_same_value(code, code->arch->link_register);
        cfi_same_value(code, code->arch->second_link_register);
    }
    emit(code, &composition->frame);
    unit_add_routine(composition->unit, routine_end(code, routine));
}

static void add_veneer(const struct composition *composition, const char *name)
{
    struct code *code = &composition->unit->code;
    code_set_mode(code, composition->frame.mode);
    code_place(code, composition->frame.target);
    unit_add_routine(composition->unit,
                     emit_stub(code, code->mode, name, composition->beyond_veneer));
}

void compose_distant_parts(struct composition *composition, struct arena *arena)
{
    const struct frame *frame = &composition->frame;
    const struct code_shape *shape = &frame->function->code_shape;
    const struct arch_millicode *millicode = shapes_of(&composition->unit->code)->millicode;
    const char *name = frame->function->name.text;
    if (shape->has_cold_part)
        add_cold_part(composition, arena);
    if (composition->has_veneer)
        add_veneer(composition, arena_format(arena, "%s.veneer", name));
    if (shape->outlined == OUTLINED_BODY)
        add_outlined(composition, arena_format(arena, "%s.outlined", name), composition->outlined,
                     millicode ? FDE_SECOND_LINK : FDE_ORDINARY, emit_outlined_code);
    if (shape->outlined == OUTLINED_SAVES && millicode) {
        add_outlined(composition, arena_format(arena, "%s.save", name), frame->save_routine,
                     FDE_SECOND_LINK, millicode->save);
        add_outlined(composition, arena_format(arena, "%s.restore", name), frame->restore_routine,
                     FDE_ORDINARY, millicode->restore);
    }
}
