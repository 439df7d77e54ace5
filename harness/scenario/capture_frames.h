/* The registers and the expected frames of a stored core. */
#pragma once

#include "harness/scenario/capture.h"

extern const struct key capture_frame_keys[];

/* Their target is a capture. */
key_reader read_capture_thread, read_capture_frames;
key_writer write_capture_thread, write_capture_frames;
