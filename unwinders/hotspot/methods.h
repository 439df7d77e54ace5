/* A Method's name, bytecodes and table of variables. */
#pragma once

#include "hotspot/frame.h"

enum {
    /** A longer name is cut short. */
    HS_NAME_SIZE = 1024,
};

struct hs_method {
    uint64_t constant_part;
    uint64_t pool;
    uint64_t bytecodes;
    uint16_t code_size;
    uint16_t max_locals;
    bool is_native;
};

struct hs_method hs_read_method(struct hs_walk *walk, uint64_t address);

/** As in "java.lang.Thread.run". */
void hs_name_method(struct hs_walk *walk, const struct hs_method *method, char name[HS_NAME_SIZE]);

/** A LocalVariableTable, which only classes compiled with -g have. */
struct hs_variables {
    uint64_t first;
    uint16_t count;
};

struct hs_variable {
    /** As in truestack_local. */
    char type;
    char name[HS_NAME_SIZE];
};

struct hs_variables hs_find_variables(struct hs_walk *walk, const struct hs_method *method);

/** Finds the variable that is in scope in `slot` at `bci`. False if there is none. */
bool hs_find_variable(struct hs_walk *walk, const struct hs_method *method,
                      struct hs_variables table, uint32_t slot, int32_t bci,
                      struct hs_variable *variable);
