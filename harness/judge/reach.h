/* How far a walk must still be right when memory or registers were altered. */
#pragma once

#include "harness/judge/judge.h"

struct reach reach_despite_damage(const struct judge_input *input);

/** True if the answer is right as far as it must be. Its last sound frame may be held back. */
bool reach_excuses(const struct reach *reach, const struct judgement *judgement);
