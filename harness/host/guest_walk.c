#include "harness/host/guest_walk.h"

#include "emulated/library/in_guest_walker.h"
#include "harness/host/walk_loop.h"

#include <stdio.h>
#include <string.h>

enum {
    /** Fewer than other unwinders get, because each frame costs thousands of instructions. */
    SURPLUS_FRAMES = 64,
    INSTRUCTIONS_PER_WALK = 2000000,
    INSTRUCTIONS_PER_FRAME = 20000,
    /** For one that indexes the tables when it first meets them. */
    INSTRUCTIONS_PER_MODULE_BYTE = 8,
};

/** The one that has walked last, while it is open. */
static struct session *latest;

static bool read_bytes(void *context, uint64_t address, void *buffer, size_t size, bool is_probe,
                       size_t frame_count)
{
    struct session *session = context;
    struct answer *answer = session->answer;
    size_t logged = answer->logged_count;
    uint32_t habits = session->descriptor.habits;
    session->descriptor.habits &= is_probe ? ~(uint32_t)TRUESTACK_UNCHECKED_READS : habits;
    bool ok = session->walk.read(&session->walk, address, buffer, size);
    session->descriptor.habits = habits;
    // Its frames are reported only at the end, but an explanation needs the step of each read.
    if (answer->logged_count > logged)
        answer->reads[logged].frame_count = frame_count;
    return ok;
}

static bool read_window(void *context, uint64_t sp, uint64_t window[WINDOW_SIZE])
{
    struct session *session = context;
    return session->walk.read_window(&session->walk, sp, window);
}

struct registers damaged_registers(const struct stop *stop)
{
    struct registers registers = *stop->snapshot.registers;
    for (uint32_t number = 0; stop->damage && number < REGISTER_LIMIT; number++)
        damage_register(stop->damage, &stop->snapshot, number, &registers.value[number]);
    return registers;
}

/** An abort freezes the answer, but the frames that were stored before it show where it struck. */
static void report_frames(struct session *session, struct in_guest_walker *walker)
{
    enum abort_reason abort_reason = session->answer->abort_reason;
    session->answer->abort_reason = ABORT_NONE;
    for (size_t i = 0, count = in_guest_walker_frame_count(walker); i < count; i++) {
        struct in_guest_frame given;
        in_guest_walker_frame(walker, i, &given);
        struct truestack_register registers[DRIVER_REGISTER_LIMIT];
        for (size_t j = 0; j < given.register_count; j++)
            registers[j] = (struct truestack_register){given.numbers[j], given.values[j], 0};
        struct truestack_frame frame = {sizeof frame, given.pc, given.sp, .registers = registers,
                                        .register_count = given.register_count};
        session->walk.report(&session->walk, &frame);
    }
    session->answer->abort_reason = abort_reason;
    session->answer->own_frames[0] = '\0';
    strncat(session->answer->own_frames, in_guest_walker_dropped(walker),
            sizeof session->answer->own_frames - 1);
}

static void note_abort(struct answer *answer, enum abort_reason abort_reason, const char *what,
                       const char *how)
{
    answer->abort_reason = abort_reason;
    snprintf(answer->reason, sizeof answer->reason, "%s%.170s", what, how);
}

static bool foresee(void *context, size_t distance, struct instant *instant)
{
    const struct session *session = context;
    const struct walk_loop *loop = session->loop;
    if (!loop || session->stop->ordinal + distance >= loop->count)
        return false;
    const struct step *step = &loop->trace->steps[loop->steps[session->stop->ordinal + distance]];
    *instant = (struct instant){session->stop->snapshot.guest->journal.forgotten + step->position,
                                step->site->pc};
    return true;
}

static struct in_guest_walk request_for(struct session *session, const struct registers *registers)
{
    const struct stop *stop = session->stop;
    size_t depth = stop->truth.frames.count;
    size_t size = session->view->total_size;
    return (struct in_guest_walk){
        .image = session->view->image,
        .map = stop->snapshot.map,
        .registers = registers,
        .pc = session->walk.pc,
        .npc = stop->snapshot.npc,
        .mode = stop->snapshot.mode,
        .frame_limit = depth + SURPLUS_FRAMES,
        // Without a search table, each step may read a whole module's tables.
        .instruction_limit = INSTRUCTIONS_PER_WALK + INSTRUCTIONS_PER_MODULE_BYTE * size +
                             depth * (INSTRUCTIONS_PER_FRAME + size),
        // A page that it has found once is expected to stay, and damage moves from walk to walk.
        .starts_afresh = stop->damage && stop->hides_whole_pages,
        .read = read_bytes,
        .read_window = read_window,
        .context = session,
        // The judge must know whether a read met the damage, and a core which bytes were read.
        .guest = stop->damage || stop->snapshot.map->pager ? NULL : stop->snapshot.guest,
        .moment = stop->snapshot.moment,
        .read_limit = session->read_limit,
        .foresee = foresee,
    };
}

void guest_walk_log_reads(const struct answer *answer)
{
    if (!latest || latest->answer != answer)
        return;
    struct in_guest_walk request = request_for(latest, latest->stop->snapshot.registers);
    in_guest_walker_repeat(latest->state, &request);
}

void guest_walk_forget(void *state)
{
    latest = NULL;
    in_guest_walker_forget(state);
}

enum truestack_ending guest_walk(void *state, struct truestack_walk *walk)
{
    struct session *session = latest = (struct session *)walk;
    const struct stop *stop = session->stop;
    struct registers damaged;
    if (stop->damage)
        damaged = damaged_registers(stop);
    struct in_guest_walk request =
        request_for(session, stop->damage ? &damaged : stop->snapshot.registers);
    struct error error;
    enum in_guest_end end = in_guest_walker_walk(state, &request, &error);
    report_frames(session, state);
    session->answer->unasked = driver_unasked_registers(stop->snapshot.arch);
    if (stop->damage && request.starts_afresh)
        session->answer->next_variant = stop->damage->next_paged_variant;
    if (end == IN_GUEST_DIED || session->answer->abort_reason == ABORT_WILD_READ)
        session->answer->crash_site.in_guest =
            printable_name(in_guest_walker_crash_site(state).text);
    if (end == IN_GUEST_DIED)
        note_abort(session->answer, ABORT_DEATH, "died: ", error.message);
    else if (end == IN_GUEST_PASSED_FRAME_LIMIT)
        note_abort(session->answer, ABORT_LOOP, "passed the limit of ", "frames");
    else if (end == IN_GUEST_PASSED_INSTRUCTION_LIMIT)
        note_abort(session->answer, ABORT_LOOP, "passed the limit of ", "instructions");
    return end == IN_GUEST_GAVE_UP ? walk->give_up(walk, "it returned an error")
                                   : TRUESTACK_UNSTATED;
}
