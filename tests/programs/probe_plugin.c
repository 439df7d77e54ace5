/*
 * The reference unwinder, loaded from the path REFERENCE, with one defect or one thing to observe.
 * Its option is a word, perhaps followed by "=VALUE":
 *
 *   log=FILE      a line for each module that comes or goes, and for each walk: its pc, its npc,
 *                 its number of frames, and the first address that it failed to read, less the sp
 *   errs=N        frame N's pc is wrong
 *   keeps=N       it gives up after N frames
 *   dies-at=N     it aborts if its Nth read, from 1, is the first to fail
 *   peeks=N       it reads N bytes above the sp, and then errs in frame 1
 *   forgets       it keeps the modules that its first walk saw
 *   guards=N      it aborts unless there are N stacks, each over unreadable memory
 *   hides         it leaves trampolines out, and declares so; also `says-hides` and `does-hide`
 */
#include <truestack.h>

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef REFERENCE
#define REFERENCE "build/unwinders/cfi.so"
#endif

static char word[32];
static char value[4096];
static long number;
static const struct truestack_unwinder *reference;
static bool has_walked;

/** The walk that is under way. */
static struct {
    struct truestack_walk host;
    long frames;
    long reads;
    long failed_offset;
} now;

static bool is(const char *wanted)
{
    return strcmp(word, wanted) == 0;
}

static void log_line(const char *what, const char *detail)
{
    if (!is("log"))
        return;
    FILE *file = fopen(value, "a");
    if (!file || fprintf(file, "%s %s\n", what, detail) < 0 || fclose(file) != 0)
        abort();
}

static bool note_read(bool ok, uint64_t address)
{
    now.reads++;
    if (ok || now.failed_offset >= 0)
        return ok;
    if (is("dies-at") && now.reads == number)
        abort();
    now.failed_offset = (long)(address - now.host.sp - now.host.target->stack_bias);
    return false;
}

static bool read_bytes(struct truestack_walk *walk, uint64_t address, void *buffer, size_t length)
{
    return note_read(now.host.read(walk, address, buffer, length), address);
}

static bool read_word(struct truestack_walk *walk, uint64_t address, uint64_t *result)
{
    return note_read(now.host.read_word(walk, address, result), address);
}

static bool is_in_trampoline(const struct truestack_walk *walk, uint64_t pc)
{
    struct truestack_span span;
    return walk->modules[0]->find_symbol(walk->modules[0], "sigreturn", &span) &&
           pc - span.address < span.length;
}

static bool report(struct truestack_walk *walk, const struct truestack_frame *given)
{
    struct truestack_frame frame = *given;
    long index = now.frames++;
    if ((is("hides") || is("does-hide")) && index > 0 && is_in_trampoline(walk, frame.pc))
        return true;
    if (is("keeps") && index >= number)
        return true;
    if ((is("errs") && index == number) || (is("peeks") && index == 1))
        frame.pc += 4;
    return now.host.report(walk, &frame);
}

static void check_guards(struct truestack_walk *walk)
{
    uint64_t unused = 0;
    long count = 0;
    for (size_t i = 0; i < walk->mapping_count; i++) {
        const struct truestack_mapping *mapping = &walk->mappings[i];
        if (strncmp(mapping->name, "[stack", 6) != 0 || !mapping->access)
            continue;
        count++;
        if (walk->read_word(walk, mapping->start - 8, &unused) ||
            !walk->read_word(walk, mapping->start, &unused))
            abort();
    }
    if (count != number || walk->sp + walk->target->stack_bias - walk->stack_start >
                               walk->stack_end - walk->stack_start)
        abort();
}

static enum truestack_ending walk_probed(void *state, struct truestack_walk *walk)
{
    uint64_t npc = 0;
    uint64_t unused = 0;
    walk->read_extra(walk, "npc", &npc);
    if (is("guards"))
        check_guards(walk);
    if (is("peeks"))
        walk->read_word(walk, walk->sp + walk->target->stack_bias + (uint64_t)number, &unused);

    now.host = *walk;
    now.frames = now.reads = 0;
    now.failed_offset = -1;
    walk->report = report;
    walk->read = read_bytes;
    walk->read_word = read_word;
    enum truestack_ending ending = reference->walk(state, walk);
    *walk = now.host;
    has_walked = true;

    char line[128];
    snprintf(line, sizeof line, "%lx %lx %ld %ld", walk->pc, npc, now.frames, now.failed_offset);
    log_line("walk", line);
    return is("keeps") && now.frames > number ? walk->give_up(walk, "that is enough") : ending;
}

static void module_loaded(void *state, const struct truestack_module *module)
{
    log_line("load", module->name);
    if (!is("forgets") || !has_walked)
        reference->module_loaded(state, module);
}

static void module_unloaded(void *state, const struct truestack_module *module)
{
    log_line("unload", module->name);
    if (!is("forgets"))
        reference->module_unloaded(state, module);
}

static const char *open_probed(const struct truestack_target *target, const char *options,
                               void **state)
{
    (void)options;
    return reference->open(target, "", state);
}

const struct truestack_unwinder *truestack_describe(const char *options)
{
    static struct truestack_unwinder probe;
    const struct truestack_unwinder *(*describe)(const char *) = NULL;
    *(void **)&describe = dlsym(dlopen(REFERENCE, RTLD_NOW), "truestack_describe");
    reference = describe("");
    sscanf(options, "%31[^=]=%4095[^\n]", word, value);
    number = strtol(value, NULL, 0);

    probe = *reference;
    probe.name = "probe";
    probe.open = open_probed;
    probe.walk = walk_probed;
    probe.module_loaded = module_loaded;
    probe.module_unloaded = module_unloaded;
    probe.habits |= is("hides") || is("says-hides") ? TRUESTACK_HIDES_TRAMPOLINES : 0;
    return &probe;
}
