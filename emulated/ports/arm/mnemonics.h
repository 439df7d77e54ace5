/*
 * The instructions that frames are made of, in the instruction set of the code's mode. Operands
 * are in the assembler's order. Thumb takes two bytes where that leaves the flags alone.
 */
#pragma once

#include "emulated/ports/arm/arm.h"
#include "emulated/synth/code.h"

enum condition {
    EQUAL = 0,
    NOT_EQUAL = 1,
    NOT_BELOW = 2,
    ALWAYS = 14,
};

enum operation {
    AND,
    SUB,
    ADD,
    BIC,
};

/** In a list of registers. */
#define LISTED(reg) (1U << (reg))

/** Whether arm_immediate() takes it. */
bool arm_is_immediate(const struct code *code, enum operation operation, uint32_t value);
void arm_immediate(struct code *code, enum operation operation, uint32_t to, uint32_t from,
                   uint32_t value);
void arm_operate(struct code *code, enum operation operation, uint32_t to, uint32_t left,
                 uint32_t right);
void arm_mov(struct code *code, uint32_t to, uint32_t from);
/** `movw`, and `movt` if the value needs it. */
void arm_mov_constant(struct code *code, uint32_t to, uint32_t value);
void arm_mov_address(struct code *code, uint32_t to, struct label label);
void arm_cmp(struct code *code, uint32_t left, uint32_t right);
/** `mask` is below 256. */
void arm_tst(struct code *code, uint32_t reg, uint32_t mask);
void arm_ldr(struct code *code, uint32_t to, uint32_t base, uint32_t offset);
void arm_str(struct code *code, uint32_t from, uint32_t base, uint32_t offset);
void arm_push(struct code *code, uint32_t list);
void arm_pop(struct code *code, uint32_t list);
void arm_vpush(struct code *code, uint32_t first, uint32_t count);
void arm_vpop(struct code *code, uint32_t first, uint32_t count);
void arm_vmov(struct code *code, uint32_t to, uint32_t low, uint32_t high);
void arm_b(struct code *code, struct label target);
/** It becomes `blx` if the target is in the other mode. */
void arm_bl(struct code *code, struct label target);
/** In Thumb code it reaches 254 bytes. */
void arm_b_if(struct code *code, enum condition condition, struct label target);
void arm_bx(struct code *code, uint32_t target);
void arm_blx(struct code *code, uint32_t target);
void arm_nop(struct code *code);
void arm_svc(struct code *code);
/** `add ip, pc`, twice `add ip, ip`, and `ldr pc, [ip]!`. Not for Thumb code. */
void arm_jump_through(struct code *code, uint64_t slot);

/** Instructions that run only on a condition: up to four, and a transfer only as the last. */
struct conditional {
    enum condition condition;
    size_t start;
};

/** In Thumb code these make an IT block. */
struct conditional arm_begin_if(struct code *code, enum condition condition);
void arm_end_if(struct code *code, struct conditional block);

/* Members of arch_frames, for the instructions above. */
void arm_link(uint8_t *instruction, int64_t distance);
void arm_link_address(uint8_t *instructions, uint64_t address);
