/* Where a scenario's signals land, and what handles them. */
#pragma once

#include "harness/run/selection.h"
#include "harness/scenario/signals.h"

struct landings {
    const struct image *image;
    const struct signal_spec *specs;
    size_t count;
    struct selection places[SIGNAL_NESTING_LIMIT];
    struct signal_delivery deliveries[SIGNAL_NESTING_LIMIT];
};

/** Adds the alternate stacks that the signals need to `image`. Deinit `landings` either way. */
bool landings_init(struct landings *landings, const struct signal_specs *signals,
                   struct image *image, struct code_index *code_index, struct error *error);
void landings_deinit(struct landings *landings);

/** As recording.interrupt. None lands before its handler has been loaded. */
bool landings_interrupt(struct landings *landings, const struct moment *moment,
                        struct signal_delivery *signal);

/** After the run: fails if a signal never landed somewhere that it should have. */
bool landings_check_reached(struct landings *landings, struct error *error);
