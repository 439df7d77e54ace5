/* Takes from the sandbox all that it could see or do of the host. */
#include "sandbox.h"

#include "emulated/library/sandbox_protocol.h"

#include <asm/prctl.h>
#include <asm/unistd.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/mman.h>
#include <linux/prctl.h>
#include <linux/seccomp.h>

enum {
    SIGNAL_KILL = 9
};

#define USER_END ((1UL << 47) - SANDBOX_PAGE_SIZE)

/* The linker's. */
extern const char program_start[] __asm__("__ehdr_start") __attribute__((visibility("hidden")));
extern const char program_end[] __asm__("_end") __attribute__((visibility("hidden")));

struct sandbox_memory *empty_address_space(void)
{
    uint64_t start = (uintptr_t)program_start;
    uint64_t end = ((uintptr_t)program_end + SANDBOX_PAGE_SIZE - 1) & -(uint64_t)SANDBOX_PAGE_SIZE;
    if (!(start >> SANDBOX_ADDRESS_BITS) || SYSTEM_CALL(munmap, 0, start) != 0 ||
        SYSTEM_CALL(munmap, end, USER_END - end) != 0)
        return NULL;
    long address = SYSTEM_CALL(mmap, 0, sizeof(struct sandbox_memory), PROT_READ | PROT_WRITE,
                               MAP_SHARED, SANDBOX_FILE);
    return address >> SANDBOX_ADDRESS_BITS > 0 ? (struct sandbox_memory *)address : NULL;
}

#define LOAD(member, half)                                                                         \
    BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, member) + sizeof(int) * (half))
#define RETURN(action) BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_##action)
#define SKIP_UNLESS(value, count) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, (uint32_t)(value), 0, count)
/** Three instructions. */
#define REQUIRE(member, half, value)                                                               \
    LOAD(member, half), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, (uint32_t)(value), 1, 0), RETURN(TRAP)

bool forbid_system_calls(void)
{
    uint64_t caller = (uintptr_t)after_system_call;
    // Code that an unwinder was misled into running could use our instruction too.
    struct sock_filter rules[] = {
        REQUIRE(arch, 0, AUDIT_ARCH_X86_64),
        REQUIRE(instruction_pointer, 0, caller),
        REQUIRE(instruction_pointer, 1, caller >> 32),
        LOAD(nr, 0),
        SKIP_UNLESS(__NR_read, 4),
        REQUIRE(args[0], 0, SANDBOX_SOCKET),
        RETURN(ALLOW),
        SKIP_UNLESS(__NR_write, 4),
        REQUIRE(args[0], 0, SANDBOX_SOCKET),
        RETURN(ALLOW),
        SKIP_UNLESS(__NR_mmap, 7),
        REQUIRE(args[3], 0, MAP_SHARED | MAP_FIXED | MAP_POPULATE),
        REQUIRE(args[4], 0, SANDBOX_FILE),
        RETURN(ALLOW),
        SKIP_UNLESS(__NR_munmap, 1),
        RETURN(ALLOW),
        SKIP_UNLESS(__NR_rt_sigreturn, 1),
        RETURN(ALLOW),
        SKIP_UNLESS(__NR_exit_group, 1),
        RETURN(ALLOW),
        RETURN(TRAP),
    };
    struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
    // Not every kernel or processor has these two. The second makes `cpuid` trap.
    SYSTEM_CALL(close_range, SANDBOX_FILE + 1, UINT32_MAX);
    SYSTEM_CALL(arch_prctl, ARCH_SET_CPUID, 0);
    return SYSTEM_CALL(prctl, PR_SET_PDEATHSIG, SIGNAL_KILL) == 0 &&
           SYSTEM_CALL(prctl, PR_SET_NO_NEW_PRIVS, 1) == 0 &&
           SYSTEM_CALL(prctl, PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}
