#include "fuzz/campaign/campaign.h"

#include "harness/built_in/asgct.h"
#include "harness/host/guest_unwinder.h"

enum {
    /** For reducing, after the search has ended. With the rest of the way out, it is under 2 s. */
    GRACE_MILLISECONDS = 1300
};

bool campaign_choose_rules(struct campaign *campaign, unsigned modes, struct error *error)
{
    const struct settings *settings = campaign->settings;
    const struct unwinder *unwinder = settings->unwinders.items;
    if ((unwinder->declares.hides & TRUESTACK_NATIVE) && !*unwinder->declares.runtimes)
        return FAIL(error,
                    "%s hides native frames and declares no `runtimes`, so it has no frame "
                    "to report",
                    unwinder->label);
    if (is_asgct(unwinder))
        return FAIL(error, "asgct is part of a real JVM, and cannot walk generated programs");
    for (const struct arch *const *arch = arches; *arch; arch++) {
        if (!arches_allow(settings->arches, *arch))
            continue;
        if (unwinder->is_guest && !guest_unwinder_was_built(unwinder, *arch, error))
            return false;
        if (!unwinder_walks(unwinder, *arch) && settings->arches[0])
            return FAIL(error, "%s does not walk %s", unwinder->label, (*arch)->name);
        for (enum fuzz_mode mode = MODE_INTACT;
             mode < MODE_COUNT && unwinder_walks(unwinder, *arch); mode++) {
            struct fuzz_rules rules = {*arch, mode, unwinder_declaration(unwinder, *arch),
                                       text_string(&settings->without)};
            if ((modes & (1U << mode)) && fuzz_mode_applies(&rules))
                campaign->rules[campaign->rule_count++] = rules;
        }
    }
    return campaign->rule_count > 0 ||
           FAIL(error, "what %s declares rules out every architecture or mode asked for",
                unwinder->label);
}

void campaign_end_in(struct campaign_end *end, uint64_t seconds)
{
    deadline_advance(&end->search, 1000 * seconds);
    deadline_advance(&end->reduction, 1000 * seconds + GRACE_MILLISECONDS);
}
