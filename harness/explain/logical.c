#include "harness/explain/logical.h"

#include "harness/explain/listing.h"
#include "harness/host/logical.h"
#include "harness/judge/logical.h"
#include "harness/judge/methods.h"
#include "harness/judge/slots.h"

enum {
    METHOD_COLUMN = 10,
    LOCAL_COLUMN = 12,
    /** Of what an unwinder reported for one frame. */
    SHOWN_LIMIT = INLINED_LIMIT + 2,
};

/** An unwinder need not give a name. */
static struct name_text printable(const char *name)
{
    return printable_name(name ? name : "(no name)");
}

static void add_method(struct text *text, const char *method, int32_t bci, uint32_t kind,
                       const char *compiler, bool may_lack_kind)
{
    const char *kind_name = frame_kind_name(kind);
    text_add(text, "%s", printable(method).text);
    if (bci != NO_BCI)
        text_add(text, kind == KIND_NATIVE ? ":%d" : " @ %d", bci);
    if (kind != KIND_NATIVE && (kind || compiler || !may_lack_kind))
        text_add(text, " (%s)",
                 compiler && (kind == KIND_COMPILED || !kind) ? printable(compiler).text
                 : kind_name                                  ? kind_name
                                                              : "no kind");
}

static void add_true_local(struct text *text, const struct noted_local *local)
{
    text_add(text, "%s%s%s", local_type_names[local->type], local->name ? " " : "",
             local->name ? printable(local->name).text : "");
    if (local->is_live)
        text_add(text, " = 0x%lx", local->value);
    else
        text_add(text, ", dead");
}

static void add_reported_local(struct text *text, const struct answer *answer,
                               const struct reported_local *local)
{
    const char *kind = local->is_reference ? "reference" : "primitive";
    text_add(text, "%s", local->is_live ? kind : "dead");
    if (local->is_live && local->type)
        text_add(text, " %s", printable((const char[]){local->type, '\0'}).text);
    if (local->name)
        text_add(text, " %s", printable(answer_text(answer, local->name)).text);
    if (local->is_live)
        text_add(text, " = 0x%lx", local->value);
}

static void list_locals(struct text *text, const struct logical_frame *frame)
{
    for (size_t i = 0; i < frame->local_count; i++) {
        text_pad(text, LOCAL_COLUMN);
        text_add(text, "local %u: ", frame->locals[i].slot);
        add_true_local(text, &frame->locals[i]);
        text_add(text, "\n");
    }
}

static void add_reported_method(struct text *text, const struct judge_input *input, size_t place)
{
    const struct answer *answer = input->answer;
    const struct reported_logical *frame = &answer->logicals[place];
    add_method(text, answer_text(answer, frame->method), frame->bci, frame->kind,
               answer_text(answer, frame->compiler), gives_methods_alone(input));
    text_add(text, "%s", frame->is_guess ? " (a guess)" : "");
}

void add_reported_methods(struct text *text, const struct judge_input *input,
                          struct method_range reported)
{
    for (size_t i = 0; i < reported.count && i < SHOWN_LIMIT; i++) {
        text_add(text, "%s", i ? ", " : "");
        add_reported_method(text, input, reported.first + i);
    }
}

void list_logical_frames(struct text *text, const struct judge_input *input, size_t index,
                         struct method_range reported, size_t column)
{
    const struct answer *answer = input->answer;
    bool is_true = index < input->truth->frames.count;
    struct frame_source source = is_true ? source_of(input, index) : (struct frame_source){0};
    size_t true_count = !is_true ? 0
                        : answer ? expected_logical_count(input, index)
                                 : source.position->frame_count;
    if (is_true && answer && is_hidden(input, index))
        true_count = 0;
    for (size_t i = 0; i < true_count || (i < reported.count && i < SHOWN_LIMIT); i++) {
        if (i < true_count) {
            const struct logical_frame *frame = &source.position->frames[i];
            text_pad(text, METHOD_COLUMN);
            add_method(text, frame->method, frame->bci, source.kind, source.note->compiler, false);
        }
        if (answer && i < reported.count) {
            text_pad(text, column + 2);
            add_reported_method(text, input, reported.first + i);
        }
        text_add(text, "\n");
        if (!answer && i < true_count)
            list_locals(text, &source.position->frames[i]);
    }
}

static void explain_local(struct text *text, const struct judge_input *input,
                          const struct difference *difference)
{
    const struct answer *answer = input->answer;
    const struct logical_frame *frame =
        &source_of(input, difference->frame).position->frames[difference->number];
    const struct reported_logical *logical =
        &answer->logicals[answer->frames[difference->frame].first_logical + difference->number];
    const struct reported_local *reported = NULL;
    const struct noted_local *local = NULL;
    for (size_t i = 0; i < logical->local_count; i++)
        if (answer->locals[logical->first_local + i].slot == difference->expected)
            reported = &answer->locals[logical->first_local + i];
    for (size_t i = 0; i < frame->local_count; i++)
        if (frame->locals[i].slot == difference->expected)
            local = &frame->locals[i];

    text_add(text, "   For local %lu of %s it gave ", difference->expected,
             printable(frame->method).text);
    if (reported)
        add_reported_local(text, answer, reported);
    text_add(text, "%s; the truth is ", reported ? "" : "nothing");
    if (local)
        add_true_local(text, local);
    text_add(text, "%s.\n", local ? "" : "that it has no value here");
}

static void explain_slot(struct text *text, const struct judge_input *input,
                         const struct difference *difference, uint64_t anchor)
{
    struct arena arena = {0};
    struct name_text label = printable(differing_label(input, difference, &arena));
    arena_deinit(&arena);
    if (difference->aspect == ASPECT_SLOT)
        text_add(text, "   It put '%s' of #%zu at %s; ", label.text, difference->frame,
                 stack_address(difference->reported, anchor).text);
    else
        text_add(text, "   It did not describe '%s' of #%zu; ", label.text, difference->frame);
    if (difference->expected)
        text_add(text, "that is at %s.\n", stack_address(difference->expected, anchor).text);
    else
        text_add(text, "the frame has no such slot.\n");
}

void explain_logical(struct text *text, const struct judge_input *input,
                     const struct difference *difference, uint64_t anchor)
{
    if (difference->aspect == ASPECT_LOCAL)
        explain_local(text, input, difference);
    else if (difference->aspect == ASPECT_SLOT || difference->aspect == ASPECT_SLOT_MISSING)
        explain_slot(text, input, difference, anchor);
    else if (difference->aspect == ASPECT_IDENTITY_CHANGED)
        text_add(text, "   It gave #%zu the identity 0x%lx, and at an earlier stop 0x%lx.\n",
                 difference->frame, difference->reported, difference->expected);
    else if (difference->aspect == ASPECT_IDENTITY_SHARED)
        text_add(text, "   It gave #%zu the identity 0x%lx, like the frame before.\n",
                 difference->frame, difference->reported);
    else if (difference->aspect == ASPECT_LEFT_OUT)
        text_add(text, "   It said that it left out %lu %s; it left out %lu.\n",
                 difference->reported, gives_methods_alone(input) ? "methods" : "frames",
                 difference->expected);
}

const char *source_blame_text(const struct judge_input *input, const struct cause *cause)
{
    bool is_logical = cause->difference.aspect > ASPECT_REGISTER;
    bool is_managed = source_of(input, cause->culprit.frame).kind != KIND_NATIVE;
    if (cause->culprit.blame == BLAME_MISSING && (is_logical || is_managed))
        return is_logical ? "The tables do not say what runs at this pc."
                          : "The tables do not say how to get through this frame at this pc.";
    return cause->culprit.blame == BLAME_UNWINDER &&
                   (is_logical || is_managed || is_hidden(input, cause->culprit.frame))
               ? "The tables are right here."
               : NULL;
}
