#include "harness/judge/methods.h"

#include "harness/host/logical.h"
#include "harness/judge/logical.h"
#include "support/map.h"

#include <stdlib.h>

enum {
    /** A JVM inlines some 15 deep, and 100 where inlining is forced. */
    INLINING_DEPTH_LIMIT = 128
};

/** What a true frame asks of the list. */
struct expectation {
    struct frame_source source;
    /** Innermost first. A `method` of NULL stands for any. */
    const struct logical_frame *frames;
    size_t count;
    bool knows_bci;
    /** Any methods may come before its own. */
    bool may_have_inlined;
    bool may_be_left_out;
};

static struct expectation expectation_at(const struct judge_input *input, size_t index)
{
    static const struct logical_frame any = {.bci = NO_BCI};
    struct frame_source source = source_of(input, index);
    const struct code_position *position = source.position;
    if (source.kind & input->declares->hides)
        return (struct expectation){.source = source};
    if (position->frame_count == 0) {
        // Its method has returned in all but the jump, and is the one that the code began in.
        const struct code_position *entry =
            source.note->position_count ? source.note->positions : position;
        const struct logical_frame *own =
            entry->frame_count ? &entry->frames[entry->frame_count - 1] : &any;
        return (struct expectation){source, own, 1, .may_be_left_out = true};
    }
    return (struct expectation){
        source,
        position->frames,
        position->frame_count,
        .knows_bci = !position->knows_only_method,
        .may_have_inlined = position->knows_only_method && source.kind == KIND_COMPILED,
        .may_be_left_out = position->is_incomplete,
    };
}

static bool names(const struct answer *answer, size_t place, const char *method)
{
    const char *name =
        place < answer->logical_count ? answer_text(answer, answer->logicals[place].method) : NULL;
    return name && (!method || strcmp(name, method) == 0);
}

/** The first of the expected methods from `number` on that is at `place`, or their count. */
static size_t find_named(const struct answer *answer, size_t place,
                         const struct expectation *expected, size_t number)
{
    while (number < expected->count && !names(answer, place, expected->frames[number].method))
        number++;
    return number;
}

/** How the rest of the list stands to the rest of the truth, from a wrong method on. */
struct mismatch {
    /** The reported method is a later one of this frame, or of one further out. */
    bool is_in_frame;
    bool is_further_out;
    /** The true method comes later in the list. */
    bool is_delayed;
    size_t true_count;
    size_t reported_count;
};

static struct mismatch mismatch_at(const struct judge_input *input, const struct difference *at)
{
    const struct answer *answer = input->answer;
    struct expectation own = expectation_at(input, at->frame);
    struct mismatch mismatch = {
        .is_in_frame = find_named(answer, at->reported, &own, at->number) < own.count,
        .true_count = own.count - at->number,
        .reported_count = answer->logical_count - at->reported,
    };
    for (size_t i = at->frame + 1; i < input->truth->frames.count; i++) {
        struct expectation outer = expectation_at(input, i);
        mismatch.is_further_out |= find_named(answer, at->reported, &outer, 0) < outer.count;
        mismatch.true_count += outer.count;
    }
    for (size_t i = at->reported; i < answer->logical_count && !mismatch.is_delayed; i++)
        mismatch.is_delayed = names(answer, i, own.frames[at->number].method);
    return mismatch;
}

static enum aspect aspect_of(const struct mismatch *mismatch)
{
    bool is_early = mismatch->is_in_frame || mismatch->is_further_out;
    if (mismatch->reported_count == mismatch->true_count)
        return ASPECT_METHOD;
    if (mismatch->is_delayed && (!is_early || mismatch->reported_count > mismatch->true_count))
        return ASPECT_LOGICAL_SURPLUS;
    return is_early ? ASPECT_LOGICAL_MISSING : ASPECT_METHOD;
}

/** A frame's first method is wrong by the fault of the step to it, unless the rest fits. */
static enum aspect classify(const struct judge_input *input, const struct difference *at)
{
    struct mismatch mismatch = mismatch_at(input, at);
    enum aspect aspect = aspect_of(&mismatch);
    bool is_frames_own = mismatch.reported_count == mismatch.true_count ||
                         (aspect == ASPECT_LOGICAL_MISSING && mismatch.is_in_frame);
    return at->frame == 0 || at->number > 0 || is_frames_own ? aspect : ASPECT_PC;
}

enum diagnosis diagnose_step_to_method(const struct judge_input *input,
                                       const struct difference *difference)
{
    const struct answer *answer = input->answer;
    struct mismatch mismatch = mismatch_at(input, difference);
    enum aspect aspect = aspect_of(&mismatch);
    const char *name = answer_text(answer, answer->logicals[difference->reported].method);
    if (aspect == ASPECT_LOGICAL_SURPLUS && difference->reported > 0 && name &&
        names(answer, difference->reported - 1, name))
        return DIAGNOSIS_FRAME_REPEATED;
    return aspect == ASPECT_LOGICAL_MISSING ? DIAGNOSIS_CALLER_SKIPPED : diagnose_logical(aspect);
}

/** True if the list claims nothing false from here on: each method is a marked guess, or true. */
static bool only_guesses_are_wrong(const struct judge_input *input, const struct difference *at)
{
    const struct answer *answer = input->answer;
    size_t index = at->frame;
    size_t number = at->number;
    if (!answer->logicals[at->reported].is_guess)
        return false;
    for (size_t place = at->reported; place < answer->logical_count; place++) {
        for (; !answer->logicals[place].is_guess; index++, number = 0) {
            if (index == input->truth->frames.count)
                return snapshot_is_open_ended(input->snapshot);
            struct expectation expected = expectation_at(input, index);
            size_t found = find_named(answer, place, &expected, number);
            if (found < expected.count) {
                number = found + 1;
                break;
            }
            if (expected.may_have_inlined && number == 0)
                break;
        }
    }
    return true;
}

/** For a method with the right name. A kind or a compiler that is not given is not judged. */
static struct difference compare_details(const struct judge_input *input,
                                         const struct expectation *expected, struct difference at)
{
    const struct reported_logical *reported = &input->answer->logicals[at.reported];
    const char *compiler = answer_text(input->answer, reported->compiler);
    const char *true_compiler = expected->source.note->compiler;
    at.is_admitted = reported->is_guess;
    if ((reported->kind && reported->kind != expected->source.kind) ||
        (compiler && (!true_compiler || strcmp(compiler, true_compiler) != 0))) {
        at.aspect = ASPECT_KIND;
    } else if ((input->declares->reports & TRUESTACK_REPORTS_BCI) && expected->knows_bci &&
               reported->bci != expected->frames[at.number].bci) {
        at.aspect = ASPECT_BCI;
        at.is_admitted |= reported->bci == NO_BCI && true_frame_at(input, at.frame)->interrupted;
    }
    return at;
}

enum verdict verdict_of_methods(const struct judge_input *input,
                                const struct difference *difference)
{
    bool has_ended =
        difference->aspect == ASPECT_LOGICAL_END ||
        (difference->aspect == ASPECT_PRESENCE && difference->frame < input->truth->frames.count);
    return difference->aspect == ASPECT_NONE ? VERDICT_EXACT
           : difference->is_admitted         ? VERDICT_GAVE_UP
           : has_ended                       ? VERDICT_CUT_SHORT
                                             : VERDICT_WRONG;
}

/** One way to share out the list among the frames before `frame`, whose own begin at `place`. */
struct alignment {
    size_t frame;
    size_t place;
    /** The worst wrong bci or kind so far. Unlike a wrong method, it leaves the lists in step. */
    struct difference detail;
    /** The alignment that this one goes on from. The first has itself. */
    size_t parent;
};

/** A frame that may have more methods or fewer makes several alignments. The best is sought. */
struct search {
    const struct judge_input *input;
    VECTOR(struct alignment) alignments;
    VECTOR(size_t) pending;
    struct map seen;

    /* Of the best so far. */
    size_t best;
    enum verdict verdict;
    struct difference detail;
    /** Where the lists part, or end. */
    struct difference end;
};

static void keep_worse(const struct judge_input *input, struct difference *kept,
                       struct difference next)
{
    if (verdict_of_methods(input, &next) > verdict_of_methods(input, kept))
        *kept = next;
}

/** Passes over the frame's methods. Returns where they part from the list, or ASPECT_NONE. */
static struct difference pass_frame(const struct judge_input *input,
                                    const struct expectation *expected, struct alignment *alignment)
{
    const struct answer *answer = input->answer;
    struct difference at = {.frame = alignment->frame, .reported = alignment->place};
    for (; at.number < expected->count; at.number++, at.reported++) {
        if (at.reported == answer->logical_count) {
            at.aspect = at.number ? ASPECT_LOGICAL_END : ASPECT_PRESENCE;
            at.is_admitted = answer->ending == TRUESTACK_GAVE_UP;
            return at;
        }
        if (!names(answer, at.reported, expected->frames[at.number].method)) {
            at.aspect = ASPECT_METHOD;
            at.is_admitted = only_guesses_are_wrong(input, &at);
            return at;
        }
        keep_worse(input, &alignment->detail, compare_details(input, expected, at));
    }
    alignment->frame++;
    alignment->place = at.reported;
    return at;
}

static void put_off(struct search *search, struct alignment alignment)
{
    uint64_t key =
        (alignment.frame * (REPORTED_ITEM_LIMIT + 1UL) + alignment.place) * VERDICT_COUNT +
        verdict_of_methods(search->input, &alignment.detail);
    if (!map_add_key(&search->seen, key))
        return;
    *VECTOR_ADD(&search->pending) = search->alignments.count;
    *VECTOR_ADD(&search->alignments) = alignment;
}

/** Among equals, the one that gets further is the fair one to blame by. */
static void conclude(struct search *search, const struct alignment *alignment,
                     struct difference end)
{
    struct difference worst = alignment->detail;
    keep_worse(search->input, &worst, end);
    enum verdict verdict = verdict_of_methods(search->input, &worst);
    if (verdict > search->verdict || (verdict == search->verdict && end.frame <= search->end.frame))
        return;
    search->best = alignment->parent;
    search->verdict = verdict;
    search->detail = alignment->detail;
    search->end = end;
}

/** Puts off each way in which the frame may have methods inlined into it, the fewest on top. */
static void allow_inlined(struct search *search, const struct expectation *expected,
                          const struct alignment *alignment)
{
    const struct answer *answer = search->input->answer;
    size_t rest = answer->logical_count - alignment->place;
    for (size_t count = rest < INLINING_DEPTH_LIMIT ? rest : INLINING_DEPTH_LIMIT; count; count--) {
        struct alignment longer = *alignment;
        longer.place += count;
        if (count == rest && answer->ending == TRUESTACK_GAVE_UP)
            conclude(search, alignment, pass_frame(search->input, expected, &longer));
        else if (names(answer, longer.place, expected->frames->method) &&
                 pass_frame(search->input, expected, &longer).aspect == ASPECT_NONE)
            put_off(search, longer);
    }
}

/** Follows one alignment to its end, or up to a frame that leaves a choice. */
static void follow(struct search *search, struct alignment alignment)
{
    const struct judge_input *input = search->input;
    while (alignment.frame < input->truth->frames.count) {
        struct expectation expected = expectation_at(input, alignment.frame);
        if (expected.may_be_left_out)
            put_off(search, (struct alignment){alignment.frame + 1, alignment.place,
                                               alignment.detail, alignment.parent});
        if (expected.may_have_inlined)
            allow_inlined(search, &expected, &alignment);
        struct difference end = pass_frame(input, &expected, &alignment);
        if (end.aspect != ASPECT_NONE) {
            conclude(search, &alignment, end);
            return;
        }
        if (expected.may_be_left_out || expected.may_have_inlined) {
            put_off(search, alignment);
            return;
        }
    }
    struct difference end = {.frame = alignment.frame, .reported = alignment.place};
    if (alignment.place < input->answer->logical_count &&
        !snapshot_is_open_ended(input->snapshot)) {
        end.aspect = ASPECT_PRESENCE;
        end.is_admitted = only_guesses_are_wrong(input, &end);
    }
    conclude(search, &alignment, end);
}

static void search_init(struct search *search, const struct judge_input *input)
{
    *search = (struct search){.input = input, .verdict = VERDICT_COUNT};
    put_off(search, (struct alignment){0});
    while (search->pending.count > 0 && search->verdict != VERDICT_EXACT) {
        size_t index = search->pending.items[--search->pending.count];
        struct alignment alignment = search->alignments.items[index];
        alignment.parent = index;
        follow(search, alignment);
    }
    if (search->end.aspect == ASPECT_METHOD)
        search->end.aspect = classify(input, &search->end);
}

static void search_deinit(struct search *search)
{
    free(search->alignments.items);
    free(search->pending.items);
    map_deinit(&search->seen);
}

/** For a list that is right as far as it goes. It is judged only if the truth has one count. */
static struct difference compare_omitted(const struct judge_input *input, struct difference end)
{
    const struct answer *answer = input->answer;
    size_t count = 0;
    if (!answer->has_left_out || end.reported < answer->logical_count ||
        snapshot_is_open_ended(input->snapshot))
        return end;
    for (size_t i = 0; i < input->truth->frames.count; i++) {
        struct expectation expected = expectation_at(input, i);
        if (expected.may_have_inlined || expected.may_be_left_out)
            return end;
        count += expected.count;
    }
    count -= answer->logical_count;
    return count == answer->left_out ? end
                                     : (struct difference){.aspect = ASPECT_LEFT_OUT,
                                                           .reported = answer->left_out,
                                                           .expected = count};
}

struct judgement judge_methods(const struct judge_input *input)
{
    struct search search;
    search_init(&search, input);
    struct judgement judgement = {.difference = compare_omitted(input, search.end),
                                  .right_count = search.end.frame};
    // A crash is blamed on where the list ends.
    if (search.detail.aspect != ASPECT_NONE && input->answer->abort_reason == ABORT_NONE &&
        verdict_of_methods(input, &search.detail) >
            verdict_of_methods(input, &judgement.difference))
        judgement.difference = search.detail;
    judgement.verdict = verdict_of(input, &judgement.difference);
    search_deinit(&search);
    return judgement;
}

size_t *align_methods(const struct judge_input *input)
{
    size_t count = input->truth->frames.count;
    size_t *places = allocate(count + 1, sizeof *places);
    struct search search;
    search_init(&search, input);
    memset(places + 1, -1, count * sizeof *places);
    for (size_t i = search.best; i > 0; i = search.alignments.items[i].parent)
        places[search.alignments.items[i].frame] = search.alignments.items[i].place;
    for (size_t i = 0; i < count; i++) {
        size_t end = places[i] + expectation_at(input, i).count;
        if (i == search.end.frame && search.end.reported > end)
            end = search.end.reported;
        if (places[i + 1] == SIZE_MAX)
            places[i + 1] = end < input->answer->logical_count ? end : input->answer->logical_count;
    }
    search_deinit(&search);
    return places;
}

/** A recursion makes the same mistake at each level. */
static bool is_repeat(const struct judge_input *input, const struct difference *a,
                      const struct difference *b)
{
    return a->aspect == b->aspect &&
           (a->frame == b->frame ||
            true_frame_at(input, a->frame)->pc == true_frame_at(input, b->frame)->pc);
}

size_t find_further_method_faults(const struct judge_input *input,
                                  const struct judgement *judgement, struct further_fault *faults,
                                  size_t limit)
{
    struct search search;
    search_init(&search, input);
    size_t count = 0;
    size_t *places = search.detail.aspect != ASPECT_NONE ? align_methods(input) : NULL;
    for (size_t i = 0; places && i <= search.end.frame && i < input->truth->frames.count; i++) {
        struct expectation expected = expectation_at(input, i);
        if (places[i + 1] == places[i])
            continue;
        struct alignment alone = {i, expected.may_have_inlined ? places[i + 1] - 1 : places[i],
                                  .detail = {0}};
        pass_frame(input, &expected, &alone);
        bool is_new = alone.detail.aspect != ASPECT_NONE && count < limit &&
                      !is_repeat(input, &alone.detail, &judgement->difference);
        for (size_t j = 0; is_new && j < count; j++)
            is_new = !is_repeat(input, &alone.detail, &faults[j].difference);
        if (is_new)
            faults[count++] = (struct further_fault){.difference = alone.detail};
    }
    struct difference end = compare_omitted(input, search.end);
    if (end.aspect != ASPECT_NONE && end.aspect != judgement->difference.aspect && count < limit)
        faults[count++] = (struct further_fault){.difference = end};
    free(places);
    search_deinit(&search);
    return count;
}
