#include "harness/host/family.h"

#include <stdlib.h>

void family_init(struct family *family, pid_t worker)
{
    *family = (struct family){0};
    *VECTOR_ADD(&family->members) = (struct relative){.pid = worker};
}

void family_deinit(struct family *family)
{
    free(family->members.items);
}

static struct relative relative_of(const struct family *family, const struct process_facts *facts)
{
    for (size_t i = 0; i < family->members.count; i++)
        if (family->members.items[i].pid == facts->pid)
            return family->members.items[i];
    return (struct relative){facts->pid, process_cpu_microseconds(facts->pid),
                             facts->resident_bytes};
}

void family_update(struct family *family)
{
    struct family now = {0};
    process_list descendants = {0};
    *VECTOR_ADD(&now.members) = family->members.items[0];
    process_descendants(family->members.items[0].pid, &descendants);
    for (size_t i = 0; i < descendants.count; i++)
        *VECTOR_ADD(&now.members) = relative_of(family, &descendants.items[i]);
    free(descendants.items);
    family_deinit(family);
    *family = now;
}

struct usage family_look(struct family *family)
{
    struct usage usage = {.is_idle = true};
    for (size_t i = 0; i < family->members.count; i++) {
        struct relative *member = &family->members.items[i];
        struct process_facts facts;
        if (!process_facts_of(member->pid, &facts))
            continue;
        uint64_t cpu = process_cpu_microseconds(member->pid);
        if (cpu > member->cpu_microseconds)
            usage.cpu_microseconds += cpu - member->cpu_microseconds;
        member->cpu_microseconds = cpu;
        if (!member->inherited_bytes)
            member->inherited_bytes = facts.resident_bytes;
        if (facts.resident_bytes > member->inherited_bytes)
            usage.grown_bytes += facts.resident_bytes - member->inherited_bytes;
        usage.worker_is_asleep |= i == 0 && facts.is_asleep;
        usage.is_idle &= facts.is_asleep;
    }
    // A runtime's main thread may only wait for the one that does the work.
    for (size_t i = 0; i < family->members.count && usage.is_idle; i++)
        usage.is_idle = process_threads_are_asleep(family->members.items[i].pid);
    return usage;
}
