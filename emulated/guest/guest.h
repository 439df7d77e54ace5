/* The state of a program that is running, whatever runs it. All that changes is in the journal. */
#pragma once

#include "emulated/arch/instruction.h"
#include "emulated/guest/memory.h"
#include "emulated/guest/pages.h"
#include "emulated/guest/thread.h"
#include "emulated/image/image.h"
#include "support/map.h"

/** What is known about one code address. What every visit needs comes first. */
struct site {
    uint64_t pc;
    /** The one that follows it, and the one that it last jumped to. Each may be NULL. */
    struct site *next;
    struct site *target;
    /** The guest's code_epoch when it was decoded. */
    uint64_t epoch;
    uint64_t visits;
    /** The recorder's note: its consumer's phase when that last ignored this instruction, or 0. */
    uint64_t ignored_in;
    /** NULL outside any. Modules that take turns at an address have a site each. */
    const struct module *module;
    /** NULL if no symbol covers it. */
    const struct symbol *function;
    /** The engine has nothing to do for `instruction`, before or after it. */
    bool is_plain;
    struct instruction instruction;
    /** The serial of the map when it was decoded, and whether the guest could not write here. */
    uint64_t map_serial;
    bool is_constant;
    /** That of `instruction`. See arch.mode_mask. */
    uint8_t mode;
    /** The bytes that were there then. */
    uint8_t code[16];
    /* More of the recorder's notes. */
    bool was_called;
    bool was_returned_to;
    /** If a call has had this as its resume address: that call's address, and when first. */
    uint64_t call_pc;
    uint64_t first_call_step;
};

/** How a run is shown to unwinders. */
struct view_options {
    /** Snapshots show only the register windows that were spilled, not all as a debugger would. */
    bool windows_are_live;
    /** In a signal handler, snapshots begin at the interrupted frame, as a profiler's walks do. */
    bool walks_from_context;
};

struct guest {
    const struct arch *arch;
    const struct image *image;
    struct view_options view;
    /** The first pc: the program's entry point, or its interpreter's. */
    uint64_t entry;
    struct journal journal;
    const struct memory_map *map;
    /** The one that is running. */
    struct thread *thread;
    /** How many have been started. */
    uint64_t thread_count;
    /** How many instructions have begun. */
    uint64_t instruction_count;
    /** It grows whenever code may have changed. */
    uint64_t code_epoch;
    /** How often a mapping with code has been taken away. */
    uint32_t code_unmappings;
    /** Lives as long as the guest. */
    struct arena arena;
    /** Of its mappings. */
    struct pages pages;

    /* Private. */
    struct map sites;
    bool has_transient_modules;
};

/** It has nothing mapped, and one thread. */
void guest_init(struct guest *guest, const struct image *image);
void guest_deinit(struct guest *guest);

/** NULL if the address is new. */
struct site *guest_find_site(const struct guest *guest, uint64_t pc);
/** Creates the site if it is new. */
struct site *guest_site(struct guest *guest, uint64_t pc);

/** The same for the resume address of a call, which is mostly known without a search. */
struct site *guest_site_after(struct guest *guest, struct site *call, uint64_t resume);

/** The same for a pc with its mode, with the instruction that is there now. */
struct site *guest_decoded_site(struct guest *guest, uint64_t pointer);

/** True if, whatever the epoch, nothing can have changed at the site since it was decoded. */
static inline bool guest_site_is_unchanged(const struct guest *guest, const struct site *site)
{
    return site->is_constant && site->map_serial == guest->map->serial;
}

/** As guest_decoded_site(), for an address that had this site in an earlier epoch. */
struct site *guest_renew_site(struct guest *guest, struct site *site);

/** Lets go of a mapping's pages, once the journal no longer needs them. */
void guest_release_pages(struct guest *guest, const struct mapping *mapping);

static inline uint64_t guest_register(const struct guest *guest, uint32_t number)
{
    return guest->thread->registers.value[number].low;
}

/** A mask for thread_update_registers(). */
static inline uint64_t registers_written_by(const struct instruction *instruction)
{
    return (~instruction->leaves_alone & ~VECTOR_REGISTERS) |
           (instruction->may_write_vectors ? VECTOR_REGISTERS : 0);
}

/** Where the running code would return to, if it were a function just entered. */
static inline uint64_t guest_resume_address(const struct guest *guest)
{
    const struct arch *arch = guest->arch;
    if (arch->link_register == NO_REGISTER)
        return memory_word(guest->map, arch, guest_register(guest, arch->sp_register),
                           arch->word_size);
    return pc_of_pointer(arch, guest_register(guest, arch->link_register)) + arch->return_offset;
}
