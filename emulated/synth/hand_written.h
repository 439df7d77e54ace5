/* From a function's `asm` or `bytes` to an object for one architecture. */
#pragma once

#include "emulated/synth/object.h"

/** Checks what does not depend on the architecture, for any function. */
bool hand_written_check(const struct function *function, struct error *error);

/** The variant for `arch`. If there is none, the error is ERROR_UNSUPPORTED and names `key`. */
bool variant_choose(const struct variant **chosen, const struct variants *variants, const char *key,
                    const struct arch *arch, struct error *error);

/** Code that was meant for another architecture is ERROR_UNSUPPORTED. */
bool hand_written_build(struct object *object, const struct program *program,
                        const struct function *function, const struct arch *arch,
                        struct arena *arena, struct error *error);
