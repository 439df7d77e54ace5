/*
 * What an unwinder may ask of the guest: memory and registers, as damage leaves them. The general
 * cases are not inlined, so that the plain ones need no stack frame.
 */
#include "harness/host/callbacks.h"

#include <stdio.h>

enum {
    /* So many reads are failed one by one. After them, only ever fewer are. */
    FAILED_READS_PER_WALK = 4096,
    FAILED_READS_PER_FRAME = 256,
    HINT_REACH = 4096,
};

/** What only one walk of an exhaustive edit is refused is no excuse in the next. */
static void meet_damage(struct session *session, bool is_lasting)
{
    struct answer *answer = session->answer;
    if (answer->frames_before_damage == SIZE_MAX)
        answer->frames_before_damage = answer->last_shown;
    session->may_hold_damage |= is_lasting;
}

/** A walker that reads in a loop would otherwise take the square of its limit of reads. */
static uint64_t next_read_to_fail(const struct session *session, uint64_t failed)
{
    uint64_t plausible =
        FAILED_READS_PER_WALK + FAILED_READS_PER_FRAME * session->stop->truth.frames.count;
    return failed < plausible ? failed + 1 : 2 * failed;
}

static bool read_through_damage(struct session *session, uint64_t address, void *buffer,
                                size_t length)
{
    const struct damage *damage = session->stop->damage;
    const struct snapshot *snapshot = &session->stop->snapshot;
    uint64_t *next = &session->answer->next_variant;
    if (!damage)
        return memory_read(snapshot->map, address, buffer, length);
    if (damage->exhaustive == EDIT_FAIL_EACH_READ &&
        session->answer->read_count == damage->variant + 1) {
        *next = next_read_to_fail(session, damage->variant);
        meet_damage(session, false);
        return false;
    }
    uint64_t needed = damage->exhaustive == EDIT_CUT_EVERYWHERE
                          ? damage_cut_needed(damage, snapshot, address, length)
                          : 0;
    *next = needed && (!*next || needed < *next) ? needed : *next;
    bool ok = damage_read(damage, snapshot, address, buffer, length);
    if (!ok || damage_alters_span(damage, (struct span){address, length}))
        meet_damage(session, !needed);
    return ok;
}

static bool is_table_or_code(const struct mapping *mapping)
{
    return mapping->module && !(mapping->access & ACCESS_WRITE);
}

static void log_read(struct answer *answer, uint64_t address, size_t length, bool failed)
{
    if (answer->logged_count < READ_LOG_SIZE)
        answer->reads[answer->logged_count++] =
            (struct logged_read){address, length, answer->frame_count, failed};
}

/** Nearly every read is of an undamaged stack. Says whether this one is, and then counts it. */
static inline bool reads_plain_stack(struct session *session, uint64_t address, size_t length)
{
    struct answer *answer = session->answer;
    uint64_t offset = address - session->plain_stack.start;
    uint64_t end = 0;
    if (__builtin_add_overflow(offset, length, &end) || end > session->plain_stack.size ||
        answer->abort_reason != ABORT_NONE || answer->read_count >= session->read_limit)
        return false;
    answer->read_count++;
    log_read(answer, address, length, false);
    return true;
}

__attribute__((noinline)) static bool read_anything(struct truestack_walk *walk, uint64_t address,
                                                    void *buffer, size_t length)
{
    struct session *session = session_of(walk);
    struct answer *answer = session->answer;
    if (is_cut_off(session))
        return false;
    if (++answer->read_count > session->read_limit)
        return pass_limit(answer, "reads");

    const struct mapping *mapping = memory_find(session->stop->snapshot.map, address);
    struct pager *pager = session->stop->snapshot.map->pager;
    if (pager)
        pager->has_missed = false;
    bool ok = read_through_damage(session, address, buffer, length);
    if (ok && mapping && mapping == session->stack)
        session_see_stack_at(session, address);
    if (pager && pager->has_missed) {
        answer_note_dropped(answer, (struct span){address, length});
        return false;
    }
    if (!ok || !mapping || !is_table_or_code(mapping))
        log_read(answer, address, length, !ok);
    if (!ok && (session->descriptor.habits & TRUESTACK_UNCHECKED_READS)) {
        answer->abort_reason = ABORT_WILD_READ;
        snprintf(answer->reason, sizeof answer->reason,
                 "read 0x%lx, which cannot be read, and it does not check its reads", address);
    }
    return ok;
}

/** The same for any other memory of an undamaged execution. Gives the bytes, or NULL. */
static inline const uint8_t *read_plain_memory(struct session *session, uint64_t address,
                                               size_t length)
{
    struct answer *answer = session->answer;
    if (!session->has_plain_memory || answer->abort_reason != ABORT_NONE ||
        answer->read_count >= session->read_limit)
        return NULL;
    size_t *last = &session->last_mappings[address / HINT_REACH % COUNT_OF(session->last_mappings)];
    const struct mapping *mapping = memory_find_near(session->stop->snapshot.map, address, last);
    if (!mapping || !(mapping->access & ACCESS_READ) || length > mapping->end - address)
        return NULL;
    answer->read_count++;
    if (is_table_or_code(mapping)) {
        session->plain_table.start = mapping->start;
        session->plain_table.word_count = mapping->end - mapping->start - (sizeof(uint64_t) - 1);
        session->plain_table.bytes = mapping->bytes;
    } else {
        log_read(answer, address, length, false);
    }
    return mapping->bytes + (address - mapping->start);
}

static bool read_bytes(struct truestack_walk *walk, uint64_t address, void *buffer, size_t length)
{
    struct session *session = session_of(walk);
    const uint8_t *bytes = length == 0 ? NULL
                           : reads_plain_stack(session, address, length)
                               ? session->plain_stack.bytes + (address - session->plain_stack.start)
                               : read_plain_memory(session, address, length);
    if (!bytes)
        return read_anything(walk, address, buffer, length);
    // Sizes that are constant need no call.
    if (length == sizeof(uint64_t))
        memcpy(buffer, bytes, sizeof(uint64_t));
    else if (length == sizeof(uint32_t))
        memcpy(buffer, bytes, sizeof(uint32_t));
    else
        memcpy(buffer, bytes, length);
    return true;
}

__attribute__((noinline)) static bool read_any_word(struct truestack_walk *walk, uint64_t address,
                                                    uint64_t *word)
{
    uint8_t bytes[sizeof *word] = {0};
    if (!read_bytes(walk, address, bytes, walk->target->word_size))
        return false;
    *word = load_word(bytes, walk->target->word_size, walk->target->big_endian);
    return true;
}

static bool read_word(struct truestack_walk *walk, uint64_t address, uint64_t *word)
{
    struct session *session = session_of(walk);
    const uint8_t *bytes = session->plain_stack.bytes;
    uint64_t offset = address - session->plain_stack.start;
    const struct truestack_target *target = walk->target;
    if (!reads_plain_stack(session, address, target->word_size))
        return read_any_word(walk, address, word);
    *word = load_word(bytes + offset, target->word_size, target->big_endian);
    return true;
}

/** libunwind reads a word for each byte of its tables. */
static inline bool read_host_word_elsewhere(struct session *session, uint64_t address,
                                            uint64_t *word)
{
    struct answer *answer = session->answer;
    uint64_t offset = address - session->plain_table.start;
    if (offset >= session->plain_table.word_count || answer->abort_reason != ABORT_NONE ||
        answer->read_count >= session->read_limit)
        return read_any_word(&session->walk, address, word);
    answer->read_count++;
    memcpy(word, session->plain_table.bytes + offset, sizeof *word);
    return true;
}

/** For a target whose words are like the host's. */
static bool read_host_word(struct truestack_walk *walk, uint64_t address, uint64_t *word)
{
    struct session *session = session_of(walk);
    const uint8_t *bytes = session->plain_stack.bytes;
    uint64_t offset = address - session->plain_stack.start;
    if (!reads_plain_stack(session, address, sizeof *word))
        return read_host_word_elsewhere(session, address, word);
    memcpy(word, bytes + offset, sizeof *word);
    return true;
}

__attribute__((noinline)) static bool read_any_register(struct truestack_walk *walk,
                                                        uint32_t dwarf_number,
                                                        struct truestack_register *value)
{
    const struct stop *stop = session_of(walk)->stop;
    uint32_t number = arch_register_by_dwarf_number(stop->snapshot.arch, dwarf_number);
    struct register_value known;
    if (stop->damage && number < REGISTER_LIMIT && unwind_set_has(&stop->damage->withheld, number))
        meet_damage(session_of(walk), true);
    if (!damage_register(stop->damage, &stop->snapshot, number, &known))
        return false;
    const struct provenance *provenance = stop->snapshot.provenance;
    enum register_fate fate =
        provenance
            ? provenance->register_fate(provenance, number, session_of(walk)->descriptor.name)
            : REGISTER_KEPT;
    if (fate == REGISTER_UNKNOWN)
        return false;
    struct answer *answer = session_of(walk)->answer;
    if (fate == REGISTER_DROPPED && answer->dropped_register == NO_REGISTER)
        answer->dropped_register = number;
    *value = (struct truestack_register){dwarf_number, known.low, known.high};
    return true;
}

static bool read_register(struct truestack_walk *walk, uint32_t number,
                          struct truestack_register *value)
{
    const struct session *session = session_of(walk);
    if (!session->plain_registers || number >= REGISTER_LIMIT ||
        !session->view->has_register[number])
        return read_any_register(walk, number, value);
    const struct register_value *known = &session->plain_registers[number];
    *value = (struct truestack_register){number, known->low, known->high};
    return true;
}

static bool read_extra(struct truestack_walk *walk, const char *name, uint64_t *value)
{
    const struct snapshot *snapshot = &session_of(walk)->stop->snapshot;
    const struct arch *arch = snapshot->arch;
    uint32_t thread = snapshot->arch->thread_register;
    if (strcmp(name, "signing_mask") == 0 && arch->signing_mask)
        *value = arch->signing_mask;
    else if (strcmp(name, "mode") == 0 && arch->mode_mask)
        *value = snapshot->mode;
    else if (strcmp(name, "npc") == 0 && arch->has_delay_slots)
        *value = snapshot->npc;
    else if (strcmp(name, "thread_pointer") == 0)
        *value = thread == NO_REGISTER ? snapshot->registers->thread_pointer
                                       : snapshot->registers->value[thread].low;
    else
        return false;
    return true;
}

static bool read_window(struct truestack_walk *walk, uint64_t sp, uint64_t registers[16])
{
    const struct stop *stop = session_of(walk)->stop;
    return stop->snapshot.may_lack_windows &&
           damage_window(stop->damage, &stop->snapshot, sp, registers);
}

/** A core notes what is read of it, and `fail_each_read` goes by the order of reads. */
static bool is_predictable(const struct stop *stop)
{
    return snapshot_is_executed(&stop->snapshot) && !stop->snapshot.map->pager &&
           !(stop->damage && stop->damage->exhaustive == EDIT_FAIL_EACH_READ);
}

static bool peek(struct truestack_walk *walk, uint64_t address, void *buffer, size_t length)
{
    const struct stop *stop = session_of(walk)->stop;
    return is_predictable(stop) &&
           damage_read(stop->damage, &stop->snapshot, address, buffer, length);
}

static bool peek_register(struct truestack_walk *walk, uint32_t dwarf_number,
                          struct truestack_register *value)
{
    const struct stop *stop = session_of(walk)->stop;
    uint32_t number = arch_register_by_dwarf_number(stop->snapshot.arch, dwarf_number);
    struct register_value known;
    if (!is_predictable(stop) || !damage_register(stop->damage, &stop->snapshot, number, &known))
        return false;
    *value = (struct truestack_register){dwarf_number, known.low, known.high};
    return true;
}

void offer_reads(struct truestack_walk *walk)
{
    bool has_host_words = walk->target->word_size == sizeof(uint64_t) && !walk->target->big_endian;
    walk->read = read_bytes;
    walk->read_word = has_host_words ? read_host_word : read_word;
    walk->read_register = read_register;
    walk->read_extra = read_extra;
    walk->read_window = read_window;
    walk->peek = peek;
    walk->peek_register = peek_register;
}
