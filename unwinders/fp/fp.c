/* Follows the chain of frame pointers, or on SPARC of register windows, as a profiler does. */
#include <truestack.h>

#include <string.h>

enum {
    SPARC_I7 = 31,
    /** Where %i6 and %i7 are among a window's sixteen registers. */
    WINDOW_FP = 14,
    WINDOW_RETURN_ADDRESS = 15,
};

/** One link of the chain. A frame pointer of 0 marks the outermost frame. */
struct link {
    uint64_t fp;
    uint64_t return_address;
};

static const char *const leads_down = "the chain does not lead up the stack";
static const char *const in_thumb_code = "Thumb code keeps no chain of frame pointers in r11";

/** Frame records and save areas both keep the return address just above the frame pointer. */
static bool read_link(struct truestack_walk *walk, uint64_t address, struct link *link)
{
    return walk->read_word(walk, address, &link->fp) &&
           walk->read_word(walk, address + walk->target->word_size, &link->return_address);
}

static bool report(struct truestack_walk *walk, uint64_t pc)
{
    return walk->report(
        walk, &(struct truestack_frame){.size = sizeof(struct truestack_frame), .pc = pc});
}

static bool is_in_module(const struct truestack_walk *walk, uint64_t address)
{
    for (size_t i = 0; i < walk->module_count; i++)
        if (address >= walk->modules[i]->start && address < walk->modules[i]->end)
            return true;
    return false;
}

/** On ARM, gcc's frame pointer leads to the return address and clang's to the word below it. */
static bool read_record(struct truestack_walk *walk, uint64_t fp, struct link *link)
{
    uint64_t word = 0;
    bool is_clangs = strcmp(walk->target->arch, "arm") == 0 && walk->read_word(walk, fp, &word) &&
                     !is_in_module(walk, word);
    return read_link(walk, is_clangs ? fp : fp + (uint64_t)walk->target->record_offset, link);
}

static enum truestack_ending walk_records(struct truestack_walk *walk, uint64_t fp)
{
    uint64_t signing_mask;
    if (!walk->read_extra(walk, "signing_mask", &signing_mask))
        signing_mask = 0;

    for (struct link link; fp != 0; fp = link.fp) {
        if (!read_record(walk, fp, &link))
            return walk->give_up(walk, "a frame record is unreadable");
        if (!report(walk, link.return_address & ~signing_mask))
            return TRUESTACK_UNSTATED;
        if (link.return_address & walk->target->mode_mask)
            return walk->give_up(walk, in_thumb_code);
        if (link.fp != 0 && link.fp <= fp)
            return walk->give_up(walk, leads_down);
    }
    return TRUESTACK_COMPLETE;
}

static bool read_window_link(struct truestack_walk *walk, uint64_t sp, struct link *link)
{
    uint64_t window[16];
    if (!walk->read_window(walk, sp, window))
        return read_link(walk, sp + walk->target->stack_bias + (uint64_t)WINDOW_FP * sizeof *window,
                         link);
    *link = (struct link){window[WINDOW_FP], window[WINDOW_RETURN_ADDRESS]};
    return true;
}

static enum truestack_ending walk_windows(struct truestack_walk *walk, uint64_t fp)
{
    struct truestack_register i7;
    if (!walk->read_register(walk, SPARC_I7, &i7))
        return walk->give_up(walk, "%i7 is unknown");

    for (struct link link = {fp, i7.low}; link.fp != 0;) {
        if (!report(walk, link.return_address + walk->target->return_offset))
            return TRUESTACK_UNSTATED;
        // A frame's fp is its caller's sp.
        uint64_t sp = link.fp;
        if (!read_window_link(walk, sp, &link))
            return walk->give_up(walk, "a window's save area is unreadable");
        if (link.fp != 0 && link.fp <= sp)
            return walk->give_up(walk, leads_down);
    }
    return TRUESTACK_COMPLETE;
}

static enum truestack_ending walk_chain(void *state, struct truestack_walk *walk)
{
    (void)state;
    report(walk, walk->pc);
    uint64_t mode = 0;
    if (walk->target->mode_mask && walk->read_extra(walk, "mode", &mode) && mode)
        return walk->give_up(walk, in_thumb_code);
    struct truestack_register fp;
    if (!walk->read_register(walk, walk->target->fp_register, &fp))
        return walk->give_up(walk, "the frame pointer is unknown");
    bool has_windows = strcmp(walk->target->arch, "sparcv9") == 0;
    return has_windows ? walk_windows(walk, fp.low) : walk_records(walk, fp.low);
}

const struct truestack_unwinder *truestack_describe(const char *options)
{
    static const struct truestack_unwinder unwinder = {
        .size = sizeof(unwinder),
        .api_version = TRUESTACK_API_VERSION,
        .name = "fp",
        .about = "follows frame pointers, or SPARC's register windows, and reads no tables",
        .arches = "all",
        .without = "thumb",
        .walk = walk_chain,
    };
    return options[0] == '\0' ? &unwinder : NULL;
}
