#include "harness/run/generated_stops.h"

/** The package may be left out. */
static bool stands_for(const char *name, const char *whole)
{
    size_t length = strlen(name);
    size_t whole_length = strlen(whole);
    return length <= whole_length && strcmp(name, whole + whole_length - length) == 0 &&
           (length == whole_length ||
            (whole[whole_length - length - 1] == '.' && strchr(name, '.')));
}

static bool meets_code(struct generated_stop *stop, const struct site *site)
{
    const struct stop_point *point = stop->point;
    if (site->function != stop->last_code)
        stop->names_last_code = stands_for(point->name, site->function->name);
    stop->last_code = site->function;
    return stop->names_last_code &&
           (!stop->is_one_instruction || (site->pc == site->function->address + point->offset &&
                                          (!point->visit || point->visit == site->visits)));
}

static bool is_in_method(struct generated_stop *stop, const struct moment *moment)
{
    const struct origin *origin = &moment->chain->origin;
    if (!origin->source || !origin->source->position_count)
        return false;
    const struct code_position *position = origin->source->positions;
    const char *method = position->frames[position->frame_count - 1].method;
    if (method != stop->last_method)
        stop->names_last_method = stands_for(stop->point->name, method);
    stop->last_method = method;
    return stop->names_last_method;
}

static bool is_at_entry(struct generated_stop *stop, const struct moment *moment)
{
    return moment->site->pc == moment->chain->origin.entry && is_in_method(stop, moment);
}

void generated_stop_count(struct generated_stop *stop, const struct moment *moment)
{
    stop->entries += !moment->is_fault && is_at_entry(stop, moment);
}

static bool meets_method(struct generated_stop *stop, const struct moment *moment)
{
    const struct stop_point *point = stop->point;
    if (!stop->is_one_instruction)
        return is_in_method(stop, moment);
    return is_at_entry(stop, moment) && point->offset == 0 &&
           (!point->visit || stop->entries == point->visit);
}

bool generated_stop_meets(struct generated_stop *stop, const struct moment *moment)
{
    const struct site *site = moment->site;
    return !site->module && site->function &&
           (meets_code(stop, site) || meets_method(stop, moment));
}
