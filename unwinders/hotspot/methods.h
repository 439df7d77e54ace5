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

struct hs_variable {
    /** As in truestack_local. */
    char type;
    char name[HS_NAME_SIZE];
};

/** Notes which variables are in scope at `bci`. Only classes compiled with -g have any. */
void hs_enter_scope(struct hs_walk *walk, const struct hs_method *method, int32_t bci);

/** Finds the one of those that is in `slot`. False if there is none. */
bool hs_find_variable(struct hs_walk *walk, const struct hs_method *method, uint32_t slot,
                      struct hs_variable *variable);
