/* The relocations that hand-written RISC-V code may need, from the psABI. */
#include "emulated/ports/riscv64/riscv64.h"
#include "emulated/synth/relocation.h"

#include <elf.h>

enum {
    BRANCH = FITS_SIGNED | IS_ALIGNED | IS_BRANCH,
    UPPER = FITS_SIGNED | HAS_SIGNED_LOW_PART,
};

static const struct relocation_kind relocations[] = {
    {R_RISCV_64, 8, FROM_ZERO, 0, 0, {{64, 0}}},
    {R_RISCV_32, 4, FROM_ZERO, FITS_SIGNED | FITS_UNSIGNED, 0, {{32, 0}}},
    {R_RISCV_32_PCREL, 4, FROM_PLACE, FITS_SIGNED, 0, {{32, 0}}},
    {R_RISCV_BRANCH, 4, FROM_PLACE, BRANCH, 1, {{4, 8}, {6, 25}, {1, 7}, {1, 31}}},
    {R_RISCV_JAL, 4, FROM_PLACE, BRANCH, 1, {{10, 21}, {1, 20}, {8, 12}, {1, 31}}},
    {R_RISCV_RVC_BRANCH, 2, FROM_PLACE, BRANCH, 1, {{2, 3}, {2, 10}, {1, 2}, {2, 5}, {1, 12}}},
    {R_RISCV_RVC_JUMP,
     2,
     FROM_PLACE,
     BRANCH,
     1,
     {{3, 3}, {1, 11}, {1, 2}, {1, 7}, {1, 6}, {2, 9}, {1, 8}, {1, 12}}},
    // An auipc and the jalr that follows it, as one word.
    {R_RISCV_CALL, 8, FROM_PLACE, UPPER | IS_BRANCH, 0, {{12, 52}, {20, 12}}},
    {R_RISCV_CALL_PLT, 8, FROM_PLACE, UPPER | IS_BRANCH, 0, {{12, 52}, {20, 12}}},
    {R_RISCV_HI20, 4, FROM_ZERO, UPPER, 12, {{20, 12}}},
    {R_RISCV_LO12_I, 4, FROM_ZERO, 0, 0, {{12, 20}}},
    {R_RISCV_LO12_S, 4, FROM_ZERO, 0, 0, {{5, 7}, {7, 25}}},
    {R_RISCV_PCREL_HI20, 4, FROM_PLACE, UPPER | IS_PARTNER, 12, {{20, 12}}},
    {R_RISCV_PCREL_LO12_I, 4, FROM_PARTNER, 0, 0, {{12, 20}}},
    {R_RISCV_PCREL_LO12_S, 4, FROM_PARTNER, 0, 0, {{5, 7}, {7, 25}}},
    // Assemblers leave every distance in code to the linker, even those in unwind tables.
    {R_RISCV_SET6, 1, FROM_ZERO, 0, 0, {{6, 0}}},
    {R_RISCV_SET8, 1, FROM_ZERO, 0, 0, {{8, 0}}},
    {R_RISCV_SET16, 2, FROM_ZERO, 0, 0, {{16, 0}}},
    {R_RISCV_SET32, 4, FROM_ZERO, 0, 0, {{32, 0}}},
    {R_RISCV_ADD8, 1, FROM_ZERO, ADDS, 0, {{8, 0}}},
    {R_RISCV_ADD16, 2, FROM_ZERO, ADDS, 0, {{16, 0}}},
    {R_RISCV_ADD32, 4, FROM_ZERO, ADDS, 0, {{32, 0}}},
    {R_RISCV_ADD64, 8, FROM_ZERO, ADDS, 0, {{64, 0}}},
    {R_RISCV_SUB6, 1, FROM_ZERO, SUBTRACTS, 0, {{6, 0}}},
    {R_RISCV_SUB8, 1, FROM_ZERO, SUBTRACTS, 0, {{8, 0}}},
    {R_RISCV_SUB16, 2, FROM_ZERO, SUBTRACTS, 0, {{16, 0}}},
    {R_RISCV_SUB32, 4, FROM_ZERO, SUBTRACTS, 0, {{32, 0}}},
    {R_RISCV_SUB64, 8, FROM_ZERO, SUBTRACTS, 0, {{64, 0}}},
    // After `.option relax`. It only gives leave to shorten the code, which stays as it was
    // written.
    {R_RISCV_RELAX, 2, FROM_ZERO, 0, 0, {{0}}},
    {0},
};

const struct arch_assembly riscv64_assembly = {
    .triple = "riscv64-linux-gnu",
    .gnu_options = {"-march=rv64gc", "-mno-relax"},
    .clang_options = {"-march=rv64gc", "-mno-relax"},
    .relocations = relocations,
};
