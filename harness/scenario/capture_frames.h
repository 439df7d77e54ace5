/* The registers and the expected frames of a stored core. */
#pragma once

#include "harness/scenario/capture.h"

/** A mapping from names to values. Besides registers, it may have pc, npc and thread_pointer. */
bool read_registers(struct reader *reader, const struct node *value, const struct arch *arch,
                    struct core_thread *thread);

/** The capture's thread is read already. */
bool read_capture_frames(struct reader *reader, const struct node *value, struct capture *capture);
