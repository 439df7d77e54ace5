/* How an unwinder gives its answer: frames, and the way that the walk ended. */
#include "harness/host/callbacks.h"

#include "harness/host/logical.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static void keep_callee_saved(const struct arch *arch, size_t index,
                              const struct truestack_register *value, struct reported_frame *kept)
{
    kept->known |= 1U << index;
    kept->registers[index] = value->low;
    size_t upper = index + arch->wide_count;
    if (upper >= arch_whole_count(arch)) {
        kept->known |= 1U << upper;
        kept->registers[upper] = value->high;
    }
}

__attribute__((noinline)) static void keep_listed_registers(struct session *session,
                                                            const struct truestack_frame *frame,
                                                            struct reported_frame *kept)
{
    struct answer *answer = session->answer;
    size_t index = answer->frame_count;
    bool truth_has_all = index < session->stop->truth.frames.count &&
                         snapshot_is_executed(&session->stop->snapshot) &&
                         session->stop->truth.frames.items[index].frame->interrupted;
    for (size_t i = 0; i < frame->register_count; i++) {
        struct truestack_register value = frame->registers[i];
        if (value.number >= REGISTER_LIMIT || !session->view->has_register[value.number])
            value.number =
                arch_register_by_dwarf_number(session->stop->snapshot.arch, value.number);
        if (value.number == NO_REGISTER)
            continue;
        unsigned slot = session->view->callee_saved_slot[value.number];
        if (slot) {
            keep_callee_saved(session->stop->snapshot.arch, slot - 1, &value, kept);
        } else if (truth_has_all && answer->other_count < OTHER_REGISTER_LIMIT) {
            answer->others[answer->other_count++] = (struct other_register){index, value};
        }
    }
}

static void keep_registers(struct session *session, const struct truestack_frame *frame,
                           struct reported_frame *kept)
{
    size_t count = session->view->narrow_count;
    if (frame->callee_saved) {
        kept->known = (uint32_t)frame->callee_saved_known & ((1U << count) - 1);
        memcpy(kept->registers, frame->callee_saved, count * sizeof(uint64_t));
    }
    if (frame->register_count)
        keep_listed_registers(session, frame, kept);
}

__attribute__((noinline)) static bool has_room_for_frame(struct session *session)
{
    struct answer *answer = session->answer;
    const struct snapshot *snapshot = &session->stop->snapshot;
    if (is_cut_off(session) || (snapshot_is_open_ended(snapshot) &&
                                answer->frame_count >= snapshot->provenance->open_depth))
        return false;
    return answer->frame_count + 1 < session->stop->truth.frames.count + SURPLUS_FRAME_LIMIT ||
           pass_limit(answer, "frames");
}

static bool report(struct truestack_walk *walk, const struct truestack_frame *frame)
{
    struct session *session = session_of(walk);
    struct answer *answer = session->answer;
    bool is_surely_welcome =
        answer->abort_reason == ABORT_NONE && answer->frame_count < session->welcome_frames;
    if (!is_surely_welcome && !has_room_for_frame(session))
        return false;
    struct truestack_frame whole;
    if (frame->size < sizeof whole)
        frame = memcpy(memset(&whole, 0, sizeof whole), frame, frame->size);

    struct reported_frame *kept = &answer->frames[answer->frame_count];
    // The byte before a resume address is odd in any mode.
    kept->pc = session->descriptor.pc_convention == TRUESTACK_PC_RESUME_MINUS_1
                   ? frame->pc
                   : frame->pc & ~walk->target->mode_mask;
    kept->sp = frame->sp;
    kept->is_guess = frame->flags & TRUESTACK_FRAME_GUESS;
    kept->is_hidden = false;
    kept->known = 0;
    kept->identity = frame->identity;
    kept->first_logical = (uint32_t)answer->logical_count;
    kept->logical_count = 0;
    if (session->descriptor.reports & TRUESTACK_REPORTS_REGISTERS)
        keep_registers(session, frame, kept);
    answer->shown_count++;
    answer->last_shown = answer->frame_count++;
    if (session->descriptor.hides)
        answer_skip_hidden(answer, session->stop, session->descriptor.hides);
    return true;
}

static bool report_logical(struct truestack_walk *walk, const struct truestack_logical_frame *frame)
{
    struct session *session = session_of(walk);
    return !is_cut_off(session) && (answer_add_logical(session->answer, frame) ||
                                    pass_limit(session->answer, "logical frames"));
}

static bool ignore_frame(struct truestack_walk *walk, const struct truestack_frame *frame)
{
    (void)frame;
    return !is_cut_off(session_of(walk));
}

static bool report_method_alone(struct truestack_walk *walk,
                                const struct truestack_logical_frame *frame)
{
    struct session *session = session_of(walk);
    return !is_cut_off(session) &&
           (answer_add_method(session->answer, frame) || pass_limit(session->answer, "methods"));
}

static bool report_local(struct truestack_walk *walk, const struct truestack_local *local)
{
    struct session *session = session_of(walk);
    return !is_cut_off(session) &&
           (answer_add_local(session->answer, local) || pass_limit(session->answer, "locals"));
}

static bool report_slot(struct truestack_walk *walk, const struct truestack_slot *slot)
{
    struct session *session = session_of(walk);
    return !is_cut_off(session) &&
           (answer_add_slot(session->answer, slot) || pass_limit(session->answer, "slots"));
}

static enum truestack_ending give_up(struct truestack_walk *walk, const char *reason)
{
    struct answer *answer = session_of(walk)->answer;
    if (answer->abort_reason == ABORT_NONE && reason)
        *(char *)mempcpy(answer->reason, reason, strnlen(reason, sizeof answer->reason - 1)) = '\0';
    return TRUESTACK_GAVE_UP;
}

static enum truestack_ending leave_out(struct truestack_walk *walk, uint64_t count)
{
    struct answer *answer = session_of(walk)->answer;
    char reason[sizeof answer->reason];
    answer->has_left_out = true;
    answer->left_out = count;
    snprintf(reason, sizeof reason, "its limit left out %lu frames", count);
    return give_up(walk, reason);
}

static enum truestack_ending crash(struct truestack_walk *walk, const char *reason)
{
    struct answer *answer = session_of(walk)->answer;
    give_up(walk, reason);
    if (answer->abort_reason == ABORT_NONE)
        answer->abort_reason = ABORT_DEATH;
    return TRUESTACK_GAVE_UP;
}

static void die(struct truestack_walk *walk, const char *reason)
{
    crash(walk, reason);
    // Our handler would name the caller as the place of the crash, which was in another process.
    signal(SIGABRT, SIG_DFL);
    abort();
}

void offer_reports(struct truestack_walk *walk, uint32_t reports)
{
    bool has_frames = !(reports & TRUESTACK_REPORTS_METHODS_ALONE);
    walk->report = has_frames ? report : ignore_frame;
    walk->report_logical = has_frames ? report_logical : report_method_alone;
    walk->report_local = report_local;
    walk->report_slot = report_slot;
    walk->give_up = give_up;
    walk->leave_out = leave_out;
    walk->crash = crash;
    walk->die = die;
}
