#include "harness/run/expected_names.h"

#include "harness/run/settings.h"
#include "harness/terms/terms.h"
#include "support/suggest.h"

#include <string.h>

static bool check_name(const struct image *image, struct name name, struct error *error)
{
    // Hand-written code has ranges and stubs with no symbol: sub_4012f0, f.cold, f@plt.
    if (image_symbol(image, name.text) || is_unnamed(name.text) || strpbrk(name.text, ".@"))
        return true;
    struct suggestion suggestion = {.typed = name.text};
    image_suggest_symbol(image, &suggestion);
    return FAIL_AT(error, name.place, "there is no function '%.80s' on %s%s", name.text,
                   image->arch->name, suggestion_text(&suggestion));
}

bool expected_names_check(const struct scenario *scenario, const struct image *image,
                          struct error *error)
{
    if (!image->runtime)
        return true;
    for (size_t i = 0; i < scenario->frame_count; i++)
        if (!check_name(image, scenario->frames[i], error))
            return false;
    for (size_t i = 0; i < scenario->known_count; i++) {
        const struct known *known = &scenario->known[i];
        if (arches_allow(known->arches, image->arch) &&
            !check_name(image, (struct name){known->function, known->place}, error))
            return false;
    }
    return true;
}
