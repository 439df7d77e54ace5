/* Walkers of frame records that use the C library freely, and abort if it tells them a lie. */
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <ucontext.h>
#include <unistd.h>

#ifdef __x86_64__
#define PC(context) ((uintptr_t)(context).uc_mcontext.gregs[REG_RIP])
#define FP(context) ((uintptr_t)(context).uc_mcontext.gregs[REG_RBP])
#else
#define PC(context) ((uintptr_t)(context).uc_mcontext.pc)
#define FP(context) ((uintptr_t)(context).uc_mcontext.regs[29])
#endif

static int pipe_ends[2] = {-1, -1};

static void require(int condition)
{
    if (!condition)
        abort();
}

__attribute__((constructor)) static void construct(void)
{
    require(pipe(pipe_ends) == 0);
}

/** Asks in five ways, which must agree. */
static int can_read(uintptr_t address)
{
    char *page = (char *)(address & -(uintptr_t)4096);
    unsigned char byte = 0;
    uintptr_t copy = 0;
    struct iovec to = {&copy, sizeof copy};
    struct iovec from = {(void *)address, sizeof copy};
    int can = process_vm_readv(getpid(), &to, 1, &from, 1, 0) == sizeof copy;
    require(can == (mincore(page, 1, &byte) == 0));
    require(can == (msync(page, 1, MS_ASYNC) == 0));
    require(can == (write(pipe_ends[1], (void *)address, 1) == 1));
    require(syscall(SYS_rt_sigprocmask, ~0, address, NULL, 8) < 0 && can == (errno != EFAULT));
    require(!can || (read(pipe_ends[0], &byte, 1) == 1 && byte == *(unsigned char *)address &&
                     copy == *(uintptr_t *)address));
    return can;
}

int prober(uintptr_t *pcs, int size, const ucontext_t *context)
{
    int count = 0;
    pcs[count++] = PC(*context);
    require(!can_read(0x1000));
    for (uintptr_t *record = (uintptr_t *)FP(*context); record && count < size;
         record = (uintptr_t *)record[0]) {
        if (!can_read((uintptr_t)record))
            return -1;
        pcs[count++] = record[1];
    }
    return count;
}

static int holds_pc(struct dl_phdr_info *info, size_t size, void *pc)
{
    for (int i = 0; size == sizeof *info && i < info->dlpi_phnum; i++)
        if (info->dlpi_phdr[i].p_type == PT_LOAD &&
            (uintptr_t)pc - info->dlpi_addr - info->dlpi_phdr[i].p_vaddr <
                info->dlpi_phdr[i].p_memsz)
            return 1;
    return 0;
}

static void require_code_of_a_file(uintptr_t pc)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    uintptr_t start = 0;
    uintptr_t end = 0;
    char line[400];
    char *rest = line;
    while (pc >= end) {
        require(fgets(line, sizeof line, maps) != NULL);
        start = strtoul(line, &rest, 16);
        end = strtoul(rest + 1, &rest, 16);
    }
    fclose(maps);
    off_t offset = strtol(rest + strlen(" r-xp"), NULL, 16) + (off_t)(pc - start);
    unsigned char byte = 0;
    int file = open(strtok(strrchr(line, ' '), " \n"), O_RDONLY);
    require(pc >= start && rest[3] == 'x' && pread(file, &byte, 1, offset) == 1);
    require(byte == *(unsigned char *)pc && close(file) == 0);
}

int inquirer(uintptr_t *pcs, int size, const ucontext_t *context)
{
    static __thread volatile int walks = 7;
    static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
    // glibc's type is larger than what the kernel fills.
    ucontext_t *copy = malloc(sizeof *copy);
    for (size_t i = 0; i < sizeof *copy; i++)
        ((volatile char *)copy)[i] = ((const char *)context)[i];
    struct dl_find_object found;
    void *pc = (void *)PC(*copy);
    require(walks++ >= 7 && pthread_rwlock_wrlock(&lock) == 0);
    require(dl_iterate_phdr(holds_pc, pc) && dl_iterate_phdr(holds_pc, (void *)inquirer));
    require(_dl_find_object(pc, &found) == 0 && found.dlfo_map_start <= pc &&
            pc < found.dlfo_map_end);
    require(_dl_find_object((void *)0x1000, &found) != 0);
    require_code_of_a_file((uintptr_t)pc);
    require_code_of_a_file((uintptr_t)inquirer);
    int count = prober(pcs, size, copy);
    free(copy);
    require(pthread_rwlock_unlock(&lock) == 0);
    return count;
}
