#include "harness/host/walk_loop.h"

#include "harness/host/mapped.h"

void walk_loop_prepare(struct walk_loop *loop)
{
    struct stop *stop = loop->stop;
    stop->ordinal = loop->at->ordinal;
    stop->truth.hides_trampolines = loop->habits & TRUESTACK_HIDES_TRAMPOLINES;
    stop->is_mapped = loop->habits & TRUESTACK_MAPPED_MEMORY;
    stop->hides_whole_pages = stop->is_mapped || (loop->habits & HABIT_PROBES_PAGES);
    stop_prepare(stop, loop->trace, loop->steps[stop->ordinal], loop->plan, loop->at->variant);
}

void walk_loop_advance(struct walk_loop *loop)
{
    loop->at->variant = loop->answer->next_variant;
    loop->at->ordinal += loop->at->variant == 0;
}

bool walk_loop_run(struct walk_loop *loop, struct session *session, struct walk_hooks hooks,
                   struct error *error)
{
    session->loop = loop;
    while (loop->at->ordinal < loop->count) {
        walk_loop_prepare(loop);
        if (hooks.wants && !hooks.wants(hooks.context)) {
            *loop->at = (struct position){.ordinal = loop->at->ordinal + 1};
            continue;
        }
        if (!mapped_prepare(loop->stop, error))
            return false;
        hooks.begin(hooks.context);
        session_walk(session, loop->stop, loop->answer);
        if (!hooks.end(hooks.context))
            break;
        walk_loop_advance(loop);
    }
    return true;
}
