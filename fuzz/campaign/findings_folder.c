#include "fuzz/campaign/findings_folder.h"

#include "harness/scenario/writer.h"
#include "support/file.h"
#include "support/folder.h"
#include "support/random.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    NAME_LENGTH_LIMIT = 80
};

bool findings_folder_create(struct findings_folder *folder, struct error *error)
{
    bool ok = (make_folders(folder->path) &&
               access(arena_format(&folder->arena, "%s/.", folder->path), W_OK) == 0) ||
              FAIL_AT(error, (struct place){.file = folder->path},
                      "cannot write to this folder: %s", strerror(errno));
    arena_deinit(&folder->arena);
    return ok;
}

void findings_folder_deinit(struct findings_folder *folder)
{
    free((void *)folder->causes.items);
    arena_deinit(&folder->arena);
}

/** The same fault gets the same name in every run, so a folder can be used again. */
static const char *path_for(struct findings_folder *folder, const char *words, const char *identity,
                            const char *extension)
{
    uint64_t hash = 0;
    for (; *identity; identity++)
        hash = mix_bits(hash ^ (uint8_t)*identity);
    char name[NAME_LENGTH_LIMIT + 1] = "";
    for (size_t length = 0; *words && length < NAME_LENGTH_LIMIT; words++)
        if (isalnum((unsigned char)*words) || (length > 0 && name[length - 1] != '-'))
            name[length++] = (char)(isalnum((unsigned char)*words) ? *words : '-');
    return arena_format(&folder->arena, "%s/%s-%08lx.%s", folder->path, name, hash >> 32,
                        extension);
}

/** A file that is there already may have been edited, so it stays. */
static bool write_if_absent(const char *path, const struct text *text, struct error *error)
{
    return access(path, F_OK) == 0 || file_write(path, text->bytes, text->length, error);
}

static bool add_reduction(struct findings_folder *folder, const struct reduction *reduction,
                          struct error *error)
{
    for (size_t i = 0; i < folder->causes.count; i++)
        if (cause_includes(reduction->cause, folder->causes.items[i]))
            return true;
    const char *path = path_for(folder, reduction->cause, reduction->cause, "yaml");
    if (!write_if_absent(path, &reduction->yaml, error))
        return false;
    *VECTOR_ADD(&folder->causes) = arena_string(&folder->arena, reduction->cause);
    folder->count++;
    folder->written(folder->context, path, reduction);
    return true;
}

static bool keep(struct findings_folder *folder, const struct scenario *scenario, const char *kind,
                 struct error *error)
{
    struct text yaml = {0};
    bool ok = scenario_write(&yaml, scenario, error) &&
              write_if_absent(path_for(folder, kind, text_string(&yaml), "txt"), &yaml, error);
    text_deinit(&yaml);
    return ok;
}

bool findings_folder_keep_unconfirmed(struct findings_folder *folder,
                                      const struct scenario *scenario, struct error *error)
{
    folder->unconfirmed++;
    return keep(folder, scenario, "unconfirmed", error);
}

bool findings_folder_keep_error(struct findings_folder *folder, const struct scenario *scenario,
                                const struct error *reason, struct error *error)
{
    if (keep(folder, scenario, "error", error))
        *error = *reason;
    return false;
}

bool findings_folder_add(struct findings_folder *folder, const struct scenario *scenario,
                         const struct arch *arch, const struct suspect *suspect,
                         struct error *error)
{
    struct symptom symptoms[] = {{.verdict = verdict_names[VERDICT_CRASH]},
                                 {.verdict = verdict_names[VERDICT_HANG]}};
    struct name_text diagnosis;
    if (suspect) {
        // A case has one finding about the root, with the worst of its verdicts.
        diagnosis = diagnosis_text(suspect->diagnosis, suspect->distance);
        symptoms[0] = (struct symptom){
            concerns_the_root(suspect->diagnosis) ? NULL : verdict_names[suspect->verdict],
            diagnosis.text, blame_names[suspect->blame]};
    }
    // No unwinder can be exact without a table, and the file must pass once the fault is mended.
    struct scenario failing = *scenario;
    if (suspect && suspect->blame == BLAME_MISSING && suspect->verdict == VERDICT_WRONG)
        failing.level = LEVEL_HONEST;
    for (size_t i = 0; i < (suspect ? 1 : COUNT_OF(symptoms)); i++) {
        struct reduction reduction;
        struct error reason;
        bool is_confirmed =
            reduce(&reduction, &failing, arch, folder->settings, symptoms[i], &reason);
        bool is_absent = reduction.has_no_finding;
        bool ok = is_confirmed && add_reduction(folder, &reduction, error);
        reduction_deinit(&reduction);
        if (!is_absent)
            return is_confirmed ? ok : findings_folder_keep_error(folder, scenario, &reason, error);
    }
    return findings_folder_keep_unconfirmed(folder, scenario, error);
}
