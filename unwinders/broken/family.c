#include "broken/family.h"

#include <string.h>

static const struct family *const families[] = {
    &hotspot_family, &methods_family, &slots_family, &jikes_family,
    &maxine_family,  &azul_family,    NULL,
};

static const struct family_defect *find(const char *name, const struct family **family)
{
    for (const struct family *const *each = families; (*family = *each); each++)
        for (const struct family_defect *defect = (*each)->defects; defect->name; defect++)
            if (strcmp(defect->name, name) == 0)
                return defect;
    return NULL;
}

static const char *open_defect(const struct truestack_target *target, const char *options,
                               void **state)
{
    const struct family *family = NULL;
    const struct family_defect *defect = find(options, &family);
    return defect ? family->open(target, defect->number, state) : "there is no such defect";
}

bool family_describe(const char *name, struct truestack_unwinder *unwinder)
{
    const struct family *family = NULL;
    const struct family_defect *defect = find(name, &family);
    if (!defect)
        return false;
    *unwinder = *family->reference;
    unwinder->name = "broken";
    unwinder->about = defect->about;
    unwinder->variants = NULL;
    unwinder->open = open_defect;
    if (family->declare)
        family->declare(defect->number, unwinder);
    return true;
}

void family_list(struct text *names)
{
    for (const struct family *const *each = families; *each; each++)
        for (const struct family_defect *defect = (*each)->defects; defect->name; defect++)
            text_add(names, " %s", defect->name);
}
