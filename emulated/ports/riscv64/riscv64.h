/* RV64GC with the LP64D calling convention, as the RISC-V ELF psABI describes it. */
#pragma once

#include "emulated/arch/arch.h"

/** DWARF register numbers. Up to 31 they are also those of the encoding. */
enum {
    RISCV_ZERO = 0,
    RISCV_RA = 1,
    RISCV_SP = 2,
    RISCV_TP = 4,
    RISCV_T0 = 5,
    RISCV_T1 = 6,
    RISCV_T2 = 7,
    RISCV_S0 = 8,
    RISCV_A0 = 10,
    RISCV_A7 = 17,
    RISCV_T3 = 28,
    RISCV_F0 = 32,
    /** Of each kind. */
    RISCV_REGISTER_COUNT = 32,
};

/** The low seven bits of an instruction of four bytes. */
enum riscv_opcode {
    OP_LOAD = 0x03,
    OP_LOAD_FP = 0x07,
    OP_IMMEDIATE = 0x13,
    OP_AUIPC = 0x17,
    OP_IMMEDIATE_32 = 0x1b,
    OP_STORE = 0x23,
    OP_STORE_FP = 0x27,
    OP_ATOMIC = 0x2f,
    OP_REGISTER = 0x33,
    OP_LUI = 0x37,
    OP_FMADD = 0x43,
    OP_FMSUB = 0x47,
    OP_FNMSUB = 0x4b,
    OP_FNMADD = 0x4f,
    OP_FP = 0x53,
    OP_BRANCH = 0x63,
    OP_JALR = 0x67,
    OP_JAL = 0x6f,
    OP_SYSTEM = 0x73,
};

struct instruction;
struct text;

/** As engine_port.decode. An instruction's `assist` is the whole of it. */
void riscv64_decode(const uint8_t *code, size_t size, struct instruction *instruction);

/** As arch_decoder.format. */
void riscv64_format(struct text *text, uint32_t word, size_t size, uint64_t pc);

enum {
    RISCV_EBREAK = 0x00100073
};

/** Unicorn's numbers for traps. */
enum {
    RISCV_TRAP_BREAKPOINT = 3,
    RISCV_TRAP_MISALIGNED = 6,
};

extern const struct arch arch_riscv64;
extern const struct arch_decoder riscv64_decoder;
extern const struct engine_port riscv64_port;
extern const struct arch_linux riscv64_linux;
extern const struct arch_vdso riscv64_vdso;
extern const struct arch_assembly riscv64_assembly;
extern const struct arch_signals riscv64_signals;
extern const struct arch_core_notes riscv64_core_notes;
extern const struct arch_frames riscv64_frames;
extern const struct arch_linking riscv64_linking;
extern const struct arch_samples riscv64_samples;
