#include "harness/result/likely_causes.h"

#include "harness/judge/traits.h"
#include "support/map.h"
#include "support/random.h"
#include "support/words.h"

#include <stdlib.h>

enum {
    TRAIT_LIMIT = 256,
    WORD_BITS = 64,
    /** A fault of ordinary steps that shows in so many scenarios would show in unusual ones too. */
    WIDESPREAD = 3,
    /** One that shows in so many, on several architectures, can give any symptom on any. */
    PERVASIVE = 10,
    /** One cause is likelier than so many with a trait in common. */
    COINCIDENCE = 3,
};

/** Most programs have these, so they point to no cause. */
static const char ordinary_traits[] =
    "frame_0 prologue epilogue outermost cfa_from_fp return_address_in_register fp sp leaf saves "
    "tail_call recurse dialect rare_dialect asm bytes";

/** Diagnoses that one fault can give. */
enum family {
    FAMILY_STEP,
    FAMILY_REGISTER,
    FAMILY_METHOD,
    FAMILY_VALUE,
    /** The diagnosis is a cause in itself, whatever the traits. */
    FAMILY_EVIDENT,
};

struct trait_set {
    uint64_t bits[TRAIT_LIMIT / WORD_BITS];
    /** For hand-written code, of which traits say little: the hash of its scenario. Else 0. */
    uint64_t scenario;
};

struct member {
    struct finding_ref ref;
    /** A hash of all in which two findings of one cause must agree, and of that and `family`. */
    uint64_t party;
    uint64_t key;
    enum family family;
    /** It is a wrong frame or register, whether or not that is evident. */
    bool is_of_step;
    struct trait_set traits;
    unsigned oddity;
    /** One bit each. */
    uint64_t arch;
    unsigned symptom;
    /** Hashes of its scenario, and of that and its function. */
    uint64_t scenario;
    uint64_t place;
    struct cluster *cluster;
};

struct cluster {
    /** The first of its members, which has no trait that the others lack. */
    const struct member *leader;
    /* Of the members that have no more traits than that. */
    uint64_t arches;
    unsigned symptoms;
    uint64_t last_scenario;
    size_t scenario_count;
    /** The scenarios and the architectures of all its members. */
    struct map all_scenarios;
    uint64_t all_arches;
    /** The cluster that it has become a part of, or NULL. */
    struct cluster *parent;
    /** The places of all its members. */
    struct map places;
};

struct attributor {
    const struct case_list *list;
    /** By the hash of a trait, where its bit is in `slots`. */
    struct map slot_by_trait;
    char slots[TRAIT_LIMIT];
    VECTOR(struct member) members;
    VECTOR(struct cluster *) clusters;
};

static enum family family_of(struct finding_kind kind)
{
    if (kind.verdict >= VERDICT_CRASH || kind.diagnosis == DIAGNOSIS_SIGNATURE_BITS ||
        kind.diagnosis == DIAGNOSIS_STACK_BIAS)
        return FAMILY_EVIDENT;
    if (kind.diagnosis == DIAGNOSIS_WRONG_REGISTER || kind.diagnosis == DIAGNOSIS_REGISTER_LOST)
        return FAMILY_REGISTER;
    if (kind.diagnosis >= DIAGNOSIS_WRONG_BCI)
        return FAMILY_VALUE;
    return kind.diagnosis >= DIAGNOSIS_LOGICAL_MISSING ? FAMILY_METHOD : FAMILY_STEP;
}

static struct trait_set read_traits(struct attributor *attributor, const char *words)
{
    struct trait_set set = {0};
    struct text unusual = {0};
    words_add_difference(&unusual, words, ordinary_traits);
    for (char *rest = unusual.bytes, *word = NULL; (word = strsep(&rest, " "));) {
        uint64_t hash = mix_string(0, word);
        struct map *slots = &attributor->slot_by_trait;
        if (!map_get(slots, hash))
            map_put(slots, hash, &attributor->slots[slots->count % TRAIT_LIMIT]);
        size_t bit = (size_t)((char *)map_get(slots, hash) - attributor->slots);
        set.bits[bit / WORD_BITS] |= 1UL << bit % WORD_BITS;
    }
    text_deinit(&unusual);
    return set;
}

/** Who made the code's tables. Each library has its own copy of the toolchain's code. */
static const char *author_of(const struct finding_result *finding)
{
    static const enum trait toolchains[] = {TRAIT_START_UP, TRAIT_LINKER_STUB};
    for (size_t i = 0; finding->traits && i < COUNT_OF(toolchains); i++)
        if (words_include(finding->traits, trait_names[toolchains[i]]))
            return trait_names[toolchains[i]];
    return finding->library ? finding->library : "";
}

static uint64_t key_of(const struct case_result *result, const struct finding_result *finding,
                       const struct member *member)
{
    struct finding_kind kind = finding->kind;
    uint64_t key = mix_bits(member->party ^ member->family);
    if (member->family >= FAMILY_VALUE)
        key = mix_bits(key ^ kind.diagnosis);
    // One bad pointer is used at several instructions of a function.
    if (finding->crash_site && kind.diagnosis == DIAGNOSIS_DIED)
        key = mix_text(key, finding->crash_site, strcspn(finding->crash_site, "+"));
    if (kind.blame != BLAME_UNWINDER)
        key = mix_string(key ^ (kind.diagnosis == DIAGNOSIS_PAST_ROOT), author_of(finding));
    return kind.blame == BLAME_METADATA && result->arch ? mix_string(key, result->arch) : key;
}

static struct member member_of(struct attributor *attributor, struct finding_ref ref)
{
    const struct case_result *result = &attributor->list->cases.items[ref.case_index];
    const struct finding_result *finding = finding_at(attributor->list, ref);
    struct finding_kind kind = finding->kind;
    struct member member = {
        .ref = ref,
        .family = family_of(kind),
        .traits = read_traits(attributor, finding->traits),
        .symptom = concerns_the_root(kind.diagnosis) ? 1
                   : kind.verdict < VERDICT_WRONG    ? 2
                                                     : 4,
        .scenario = mix_string(0, result->scenario),
    };
    bool is_unwinders = kind.blame == BLAME_UNWINDER || kind.verdict >= VERDICT_CRASH;
    member.party = mix_string(
        mix_bits(kind.blame << 2 | (unsigned)finding->is_known << 1 | finding->is_ignored),
        is_unwinders ? result->unwinder : "");
    member.is_of_step = member.family <= FAMILY_REGISTER ||
                        (member.family == FAMILY_EVIDENT && kind.verdict < VERDICT_CRASH);
    member.key = key_of(result, finding, &member);
    member.place = mix_string(member.scenario, finding->function);
    for (size_t i = 0; arches[i] && result->arch; i++)
        member.arch |= (uint64_t)(strcmp(arches[i]->name, result->arch) == 0) << i;
    if (finding->traits &&
        (words_include(finding->traits, "asm") || words_include(finding->traits, "bytes")))
        member.traits.scenario = member.scenario;
    member.oddity = member.traits.scenario != 0;
    for (size_t i = 0; i < COUNT_OF(member.traits.bits); i++)
        member.oddity += (unsigned)__builtin_popcountl(member.traits.bits[i]);
    return member;
}

static int plainest_first(const void *left, const void *right)
{
    const struct member *a = left;
    const struct member *b = right;
    if (a->oddity != b->oddity)
        return a->oddity < b->oddity ? -1 : 1;
    if (a->ref.case_index != b->ref.case_index)
        return a->ref.case_index < b->ref.case_index ? -1 : 1;
    return a->ref.finding_index < b->ref.finding_index ? -1 : 1;
}

static bool has_traits_of(const struct member *member, const struct member *other)
{
    for (size_t i = 0; i < COUNT_OF(other->traits.bits); i++)
        if (other->traits.bits[i] & ~member->traits.bits[i])
            return false;
    return !other->traits.scenario || other->traits.scenario == member->traits.scenario;
}

static bool explains(const struct cluster *cluster, const struct member *member)
{
    const struct member *leader = cluster->leader;
    if (leader->key != member->key)
        return false;
    if (leader->family == FAMILY_EVIDENT)
        return true;
    if (!has_traits_of(member, leader))
        return false;
    return leader->oddity > 0 || member->oddity == 0 ||
           (cluster->scenario_count >= WIDESPREAD && (cluster->arches & member->arch) &&
            (cluster->symptoms & member->symptom));
}

/** Where a step fails, it is no news that the same step with more traits fails too. */
static void join_plainer(struct attributor *attributor, struct member *member)
{
    for (size_t i = 0; i < attributor->clusters.count && !member->cluster; i++)
        if (explains(attributor->clusters.items[i], member))
            member->cluster = attributor->clusters.items[i];
    if (!member->cluster) {
        member->cluster = allocate(1, sizeof *member->cluster);
        member->cluster->leader = member;
        *VECTOR_ADD(&attributor->clusters) = member->cluster;
    }
    struct cluster *cluster = member->cluster;
    map_add_key(&cluster->places, member->place);
    map_add_key(&cluster->all_scenarios, member->scenario);
    cluster->all_arches |= member->arch;
    if (member->oddity > cluster->leader->oddity)
        return;
    cluster->arches |= member->arch;
    cluster->symptoms |= member->symptom;
    cluster->scenario_count += member->scenario != cluster->last_scenario;
    cluster->last_scenario = member->scenario;
}

/** A wrong CFA spoils the pc in one frame, and on another architecture only a register. */
static bool is_mostly_where(const struct cluster *cluster, const struct cluster *other)
{
    const struct member *a = cluster->leader;
    const struct member *b = other->leader;
    if (a->party != b->party || a->family > FAMILY_REGISTER || b->family > FAMILY_REGISTER)
        return false;
    size_t shared = 0;
    for (size_t i = 0; i < cluster->places.capacity; i++)
        shared += cluster->places.entries[i].value &&
                  map_get(&other->places, cluster->places.entries[i].key);
    return 2 * shared > cluster->places.count;
}

/** Where steps fail nearly everywhere, a few with more traits fail in other ways. */
static bool is_offshoot_of(const struct cluster *cluster, const struct cluster *other)
{
    const struct member *a = cluster->leader;
    const struct member *b = other->leader;
    return a->party == b->party && a->is_of_step && b->family <= FAMILY_REGISTER &&
           other->all_scenarios.count >= PERVASIVE + cluster->all_scenarios.count &&
           __builtin_popcountll(other->all_arches) > 1 && has_traits_of(a, b);
}

static void join_by_place(struct attributor *attributor)
{
    struct cluster **clusters = attributor->clusters.items;
    for (size_t i = 0; i < attributor->clusters.count; i++)
        for (size_t j = 0; j < i && !clusters[i]->parent; j++)
            if (is_mostly_where(clusters[i], clusters[j]) ||
                is_offshoot_of(clusters[i], clusters[j]))
                clusters[i]->parent = clusters[j];
}

static bool stands_alone_with(const struct cluster *cluster, uint64_t key, size_t bit)
{
    return !cluster->parent && cluster->leader->key == key &&
           (cluster->leader->traits.bits[bit / WORD_BITS] >> bit % WORD_BITS & 1);
}

/** The cluster at `first` takes in the later ones that have its most common trait, if enough do. */
static void join_by_trait(struct attributor *attributor, size_t first)
{
    struct cluster **clusters = attributor->clusters.items;
    uint64_t key = clusters[first]->leader->key;
    size_t best_bit = 0;
    size_t best_count = 0;
    for (size_t bit = 0; bit < TRAIT_LIMIT; bit++) {
        if (!stands_alone_with(clusters[first], key, bit))
            continue;
        size_t count = 0;
        for (size_t i = first; i < attributor->clusters.count; i++)
            count += stands_alone_with(clusters[i], key, bit);
        best_bit = count > best_count ? bit : best_bit;
        best_count = count > best_count ? count : best_count;
    }
    for (size_t i = first + 1; best_count >= COINCIDENCE && i < attributor->clusters.count; i++)
        if (stands_alone_with(clusters[i], key, best_bit))
            clusters[i]->parent = clusters[first];
}

struct attribution *attribute_findings(const struct case_list *list, size_t *count)
{
    struct attributor attributor = {.list = list};
    for (size_t i = 0; i < list->cases.count; i++)
        for (size_t j = 0; j < list->cases.items[i].finding_count; j++)
            *VECTOR_ADD(&attributor.members) = member_of(&attributor, (struct finding_ref){i, j});
    struct member *members = attributor.members.items;
    *count = attributor.members.count;
    if (*count > 0)
        qsort(members, *count, sizeof *members, plainest_first);
    for (size_t i = 0; i < *count; i++)
        join_plainer(&attributor, &members[i]);
    join_by_place(&attributor);
    for (size_t i = 0; i < attributor.clusters.count; i++)
        join_by_trait(&attributor, i);

    struct attribution *attributions = allocate(*count + 1, sizeof *attributions);
    for (size_t i = 0; i < *count; i++) {
        const struct cluster *root = members[i].cluster;
        while (root->parent)
            root = root->parent;
        attributions[i] = (struct attribution){members[i].ref, (size_t)(root->leader - members),
                                               members[i].oddity};
    }
    for (size_t i = 0; i < attributor.clusters.count; i++) {
        map_deinit(&attributor.clusters.items[i]->places);
        map_deinit(&attributor.clusters.items[i]->all_scenarios);
        free(attributor.clusters.items[i]);
    }
    free((void *)attributor.clusters.items);
    free(members);
    map_deinit(&attributor.slot_by_trait);
    return attributions;
}
