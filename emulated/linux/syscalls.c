#include "emulated/linux/syscalls.h"

#include "emulated/machine/address_space.h"
#include "support/endian.h"
#include "support/random.h"

// Linux's numbers. They are the same on all our architectures, but for SPARC's ENOSYS.
enum {
    GUEST_EBADF = 9,
    GUEST_EAGAIN = 11,
    GUEST_ENOMEM = 12,
    GUEST_EFAULT = 14,
    GUEST_EINVAL = 22,
    GUEST_ENOSYS = 38,
    GUEST_MAP_FIXED = 0x10,
    GUEST_MAP_ANONYMOUS = 0x20,
    GUEST_FUTEX_COMMAND = 0x7f,
    GUEST_FUTEX_WAKE = 1,
    GUEST_ARCH_SET_FS = 0x1002,
    GUEST_SIGABRT = 6,
    GUEST_STDERR = 2,
    GUEST_IOV_MAX = 1024,
    GUEST_PID = 1000,
};

static uint64_t failure(int number)
{
    return (uint64_t)-number;
}

static uint64_t write_output(struct process *process, uint64_t descriptor, uint64_t address,
                             uint64_t size)
{
    if (descriptor > GUEST_STDERR)
        return failure(GUEST_EBADF);
    char tail[LAST_WORDS_SIZE];
    size_t count = size < sizeof tail ? size : sizeof tail;
    if (!memory_read(process->machine.map, address + size - count, tail, count))
        return failure(GUEST_EFAULT);
    for (size_t i = 0; descriptor == GUEST_STDERR && i < count; i++) {
        size_t length = strlen(process->last_words);
        if (length == LAST_WORDS_SIZE)
            memmove(process->last_words, process->last_words + 1, length--);
        process->last_words[length] = (char)(tail[i] >= ' ' && tail[i] <= '~' ? tail[i] : ' ');
    }
    return size;
}

static uint64_t write_vector(struct process *process, const uint64_t *args)
{
    bool big_endian = process->machine.arch->big_endian;
    if (args[2] > GUEST_IOV_MAX)
        return failure(GUEST_EINVAL);
    uint64_t total = 0;
    for (uint64_t i = 0; i < args[2]; i++) {
        uint8_t vector[16];
        if (!memory_read(process->machine.map, args[1] + i * sizeof vector, vector, sizeof vector))
            return failure(GUEST_EFAULT);
        uint64_t written = write_output(process, args[0], load_word(vector, 8, big_endian),
                                        load_word(vector + 8, 8, big_endian));
        if ((int64_t)written < 0)
            return written;
        total += written;
    }
    return total;
}

/** The break never goes down, so that memory above it is always zero, as malloc assumes. */
static uint64_t move_break(struct process *process, uint64_t wanted)
{
    if (wanted <= process->heap_break || wanted >= process->machine.image->layout.mmap_base)
        return process->heap_break;
    if (wanted > process->heap_end) {
        // Doubling keeps the number of mappings small.
        uint64_t end = page_align_up(process->machine.arch,
                                     wanted + (process->heap_end - process->heap_start));
        struct mapping more = {process->heap_end, end, ACCESS_READ | ACCESS_WRITE,
                               .name = "[heap]"};
        if (!address_space_map(&process->machine, more))
            return process->heap_break;
        process->heap_end = end;
    }
    return process->heap_break = wanted;
}

static bool page_range(const struct arch *arch, const uint64_t *args, uint64_t *end)
{
    *end = page_align_up(arch, args[0] + args[1]);
    return args[0] % arch->page_size == 0 && *end > args[0];
}

static unsigned access_of(uint64_t protection)
{
    return protection & (ACCESS_READ | ACCESS_WRITE | ACCESS_EXECUTE);
}

static uint64_t map_memory(struct process *process, uint64_t *args)
{
    struct machine *machine = &process->machine;
    bool is_fixed = args[3] & GUEST_MAP_FIXED;
    if (!(args[3] & GUEST_MAP_ANONYMOUS))
        return failure(GUEST_EBADF);
    if (!is_fixed)
        args[0] = process->next_mapping;
    struct mapping wanted = {.start = args[0], .access = access_of(args[2]), .name = ""};
    if (!page_range(machine->arch, args, &wanted.end))
        return failure(GUEST_EINVAL);
    if (wanted.end > machine->image->layout.stack_end ||
        (is_fixed && !address_space_unmap(machine, wanted.start, wanted.end)) ||
        !address_space_map(machine, wanted))
        return failure(GUEST_ENOMEM);
    if (!is_fixed)
        process->next_mapping = wanted.end + machine->arch->page_size;
    return wanted.start;
}

static uint64_t change_memory(struct machine *machine, enum syscall call, const uint64_t *args)
{
    uint64_t end = 0;
    if (!page_range(machine->arch, args, &end))
        return failure(GUEST_EINVAL);
    bool ok = call == SYSCALL_MUNMAP
                  ? address_space_unmap(machine, args[0], end)
                  : address_space_protect(machine, args[0], end, access_of(args[2]));
    return ok ? 0 : failure(GUEST_ENOMEM);
}

static uint64_t give_bytes(struct machine *machine, uint64_t address, const void *bytes,
                           size_t size, uint64_t result)
{
    return memory_write(machine->map, &machine->journal, address, bytes, size)
               ? result
               : failure(GUEST_EFAULT);
}

static uint64_t give_random(struct process *process, uint64_t address, uint64_t size)
{
    uint64_t words[32];
    for (size_t i = 0; i < COUNT_OF(words); i++)
        words[i] = next_random(&process->random_state);
    size = size < sizeof words ? size : sizeof words;
    return give_bytes(&process->machine, address, words, size, size);
}

/** Each instruction takes a microsecond. */
static uint64_t give_time(struct machine *machine, uint64_t address)
{
    uint8_t time[16];
    store_word(time, 8, machine->arch->big_endian, machine->instruction_count / 1000000);
    store_word(time + 8, 8, machine->arch->big_endian, machine->instruction_count % 1000000 * 1000);
    return give_bytes(machine, address, time, sizeof time, 0);
}

static uint64_t result_of(struct process *process, enum syscall call, uint64_t *args)
{
    struct machine *machine = &process->machine;
    switch (call) {
    case SYSCALL_READ:
        return args[0] == 0 ? 0 : failure(GUEST_EBADF);
    case SYSCALL_WRITE:
        return write_output(process, args[0], args[1], args[2]);
    case SYSCALL_WRITEV:
        return write_vector(process, args);
    case SYSCALL_BRK:
        return move_break(process, args[0]);
    case SYSCALL_MMAP:
        return map_memory(process, args);
    case SYSCALL_MUNMAP:
    case SYSCALL_MPROTECT:
        return change_memory(machine, call, args);
    case SYSCALL_FUTEX:
        return (args[1] & GUEST_FUTEX_COMMAND) == GUEST_FUTEX_WAKE ? 0 : failure(GUEST_EAGAIN);
    case SYSCALL_GETRANDOM:
        return give_random(process, args[0], args[1]);
    case SYSCALL_CLOCK_GETTIME:
        return give_time(machine, args[1]);
    case SYSCALL_ARCH_PRCTL:
        if (args[0] != GUEST_ARCH_SET_FS)
            return failure(GUEST_EINVAL);
        machine->arch->cpu->set_thread_pointer(machine, args[1]);
        return 0;
    case SYSCALL_GET_ID:
        return GUEST_PID;
    case SYSCALL_NO_EFFECT:
        return 0;
    default:
        return failure(GUEST_ENOSYS);
    }
}

/** Explains a call that ends the run badly. */
static void report_end(const struct process *process, enum syscall call, const uint64_t *args,
                       struct error *error)
{
    const struct machine *machine = &process->machine;
    struct address_text place = image_describe(machine->image, machine->site->pc);
    const char *said = process->last_words[0] ? "; its last output: " : "";
    uint64_t signal = call == SYSCALL_KILL ? args[1] : args[2];
    if (call == SYSCALL_SPAWN)
        (void)FAIL(error,
                   "the guest starts a thread or a process at %s; only single-threaded programs "
                   "can be checked",
                   place.text);
    else if (call == SYSCALL_EXIT)
        (void)FAIL(error, "the guest exited with status %lu at %s%s%s", args[0] & 0xff, place.text,
                   said, process->last_words);
    else if (signal == GUEST_SIGABRT)
        (void)FAIL(error, "the guest aborted at %s%s%s", place.text, said, process->last_words);
    else
        (void)FAIL(error, "the guest was killed by signal %lu at %s", signal, place.text);
}

bool syscall_perform(struct process *process, enum process_end *end, struct error *error)
{
    struct machine *machine = &process->machine;
    const struct arch_cpu *cpu = machine->arch->cpu;
    const struct syscall_number *known = cpu->syscalls;
    while (known->call != SYSCALL_UNKNOWN &&
           known->number != machine_register(machine, cpu->syscall_number_register))
        known++;
    uint64_t args[SYSCALL_ARGUMENT_COUNT];
    for (size_t i = 0; i < COUNT_OF(args); i++)
        args[i] = machine_register(machine, cpu->syscall_arguments[i]);

    if (known->call == SYSCALL_EXIT && (args[0] & 0xff) == 0) {
        *end = PROCESS_EXITED;
        return false;
    }
    if (known->call == SYSCALL_EXIT || known->call == SYSCALL_SPAWN ||
        known->call == SYSCALL_KILL || known->call == SYSCALL_TGKILL) {
        report_end(process, known->call, args, error);
        *end = PROCESS_FAILED;
        return false;
    }
    cpu->finish_syscall(machine, result_of(process, known->call, args));
    machine_jump(machine, machine->site->pc + machine->site->instruction.size, 0);
    return true;
}
