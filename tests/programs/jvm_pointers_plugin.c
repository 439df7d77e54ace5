/*
 * Finds its way about a real HotSpot by raw pointers alone, as a profiler does. It reports no
 * frames: the reason with which it gives up says what it found.
 */
#include <stdio.h>
#include <string.h>
#include <truestack.h>

enum {
    /** glibc keeps the values of the first pthread keys this close to the thread pointer. */
    THREAD_DESCRIPTOR_WORDS = 256,
};

/** An entry of gHotSpotVMStructs. */
struct field {
    const char *type;
    const char *name;
    const char *field_type;
    int32_t is_static;
    uint64_t offset;
    uint64_t address;
};

static const struct field *const *fields;

static const void *at(uint64_t address)
{
    return (const void *)address; // NOLINT(performance-no-int-to-ptr)
}

static uint64_t word(uint64_t address)
{
    return *(const uint64_t *)at(address);
}

/** A field's offset, or a static one's address. */
static uint64_t place_of(const char *type, const char *name)
{
    const struct field *field = *fields;
    while (strcmp(field->type, type) != 0 || strcmp(field->name, name) != 0)
        field++;
    return field->is_static ? field->address : field->offset;
}

static void load_module(void *state, const struct truestack_module *module)
{
    (void)state;
    struct truestack_span symbol;
    if (module->find_symbol(module, "gHotSpotVMStructs", &symbol))
        fields = at(symbol.address);
}

/** Says whether the thread's own storage names a JavaThread whose stack holds the sp. */
static bool finds_own_thread(struct truestack_walk *walk)
{
    uint64_t storage = 0;
    walk->read_extra(walk, "thread_pointer", &storage);
    uint64_t list = word(place_of("ThreadsSMRSupport", "_java_thread_list"));
    const uint64_t *threads = at(word(list + place_of("ThreadsList", "_threads")));
    uint32_t count = *(const uint32_t *)at(list + place_of("ThreadsList", "_length"));
    for (uint32_t i = 0; i < count; i++) {
        if (word(threads[i] + place_of("JavaThread", "_stack_base")) - walk->sp <
            word(threads[i] + place_of("JavaThread", "_stack_size")))
            return memmem(at(storage), THREAD_DESCRIPTOR_WORDS * sizeof(uint64_t), &threads[i],
                          sizeof(uint64_t));
    }
    return false;
}

/** The VM writes and patches its code as it runs, so a stale copy would differ. */
static bool finds_own_code(struct truestack_walk *walk)
{
    uint64_t code = 0;
    return walk->pc >= word(place_of("CodeCache", "_low_bound")) &&
           walk->pc < word(place_of("CodeCache", "_high_bound")) &&
           walk->read_word(walk, walk->pc, &code) && memcmp(at(walk->pc), &code, sizeof code) == 0;
}

static enum truestack_ending walk_stack(void *state, struct truestack_walk *walk)
{
    (void)state;
    char found[64];
    snprintf(found, sizeof found, "thread %s, code %s", finds_own_thread(walk) ? "found" : "lost",
             finds_own_code(walk) ? "found" : "lost");
    return walk->give_up(walk, found);
}

const struct truestack_unwinder *truestack_describe(const char *options)
{
    static const struct truestack_unwinder unwinder = {
        .size = sizeof(unwinder),
        .api_version = TRUESTACK_API_VERSION,
        .name = "jvm_pointers",
        .habits = TRUESTACK_MAPPED_MEMORY,
        .reports = TRUESTACK_REPORTS_METHODS_ALONE,
        .runtimes = "hotspot",
        .module_loaded = load_module,
        .walk = walk_stack,
    };
    (void)options;
    return &unwinder;
}
