/* From each architecture's <asm/fcntl.h> and <asm/ioctls.h>. */
#include "emulated/arch/linux_abi.h"

/** ARM, and so AArch64, has its own values of two more. */
#define GENERIC_FILE_NUMBERS                                                                       \
    .create = 0x40, .exclusive = 0x80, .truncate = 0x200, .append = 0x400, .nonblocking = 0x800,   \
    .close_on_exec = 0x80000, .path = 0x200000, .temporary = 0x400000, .get_lock = 5,              \
    .set_lock = 6, .wait_for_lock = 7, .unlocked = 2, .fionread = 0x541b, .fionbio = 0x5421,       \
    .fioclex = 0x5451, .fionclex = 0x5450

const struct file_numbers usual_file_numbers = {GENERIC_FILE_NUMBERS, .directory = 0x10000,
                                                .no_follow = 0x20000};
const struct file_numbers arm_file_numbers = {GENERIC_FILE_NUMBERS, .directory = 0x4000,
                                              .no_follow = 0x8000};

const struct file_numbers sparc_file_numbers = {
    .create = 0x200,
    .exclusive = 0x800,
    .truncate = 0x400,
    .append = 0x8,
    .nonblocking = 0x4000,
    .directory = 0x10000,
    .no_follow = 0x20000,
    .close_on_exec = 0x400000,
    .path = 0x1000000,
    .temporary = 0x2000000,
    .get_lock = 7,
    .set_lock = 8,
    .wait_for_lock = 9,
    .unlocked = 3,
    .fionread = 0x4004667f,
    .fionbio = 0x8004667e,
    .fioclex = 0x20006601,
    .fionclex = 0x20006602,
};
