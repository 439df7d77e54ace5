#include "harness/run/first_visits.h"

#include "support/random.h"

void first_visits_deinit(struct first_visits *visits)
{
    map_deinit(&visits->epochs);
    map_deinit(&visits->instructions);
}

bool first_visits_note(struct first_visits *visits, const struct moment *moment)
{
    const struct site *site = moment->site;
    if (!moment->chain)
        return true;
    if ((uintptr_t)map_get(&visits->epochs, (uintptr_t)site) == site->epoch)
        return false;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    map_put(&visits->epochs, (uintptr_t)site, (void *)(uintptr_t)site->epoch);
    size_t size = 0;
    const uint8_t *code = memory_span(moment->chain->guest->map, site->pc, ACCESS_EXECUTE, &size);
    if (size > site->instruction.size)
        size = site->instruction.size;
    uint64_t hash = mix_text(mix_bits((uintptr_t)site), (const char *)code, code ? size : 0);
    return map_add_key(&visits->instructions, hash);
}
