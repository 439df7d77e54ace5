/* The stack word by word, each with its owner and its meaning. */
#pragma once

#include "emulated/truth/slots.h"
#include "harness/judge/judge.h"
#include "support/text.h"

/** Adds what a slot holds: "return address", "saved rbx". */
void add_slot_meaning(struct text *text, const struct arch *arch, const struct slot *slot);

/** Lists every stack that the frames are on. Fails, after that, if two frames claim one word. */
bool list_slots(struct text *text, const struct judge_input *input, struct error *error);
