#include "emulated/synth/runtime.h"

#include <strings.h>

const struct runtime_shape *runtime_shape_by_name(const char *name)
{
    for (const struct runtime *const *runtime = runtimes; *runtime; runtime++)
        for (const struct runtime_shape *shape = (*runtime)->shapes; shape->name; shape++)
            if (strcasecmp(shape->name, name) == 0)
                return shape;
    return NULL;
}

const struct runtime_port *runtime_port_for(const struct runtime *runtime, const struct arch *arch)
{
    for (const struct runtime_port *port = runtime->ports; port->arch; port++)
        if (port->arch == arch)
            return port;
    return NULL;
}

const struct runtime_format *runtime_format_by_name(const struct runtime *runtime, const char *name)
{
    for (const struct runtime *const *owner = runtimes; *owner; owner++)
        for (const struct runtime_format *format = (*owner)->formats; format && format->name;
             format++)
            if ((*owner == runtime || format->list) && strcasecmp(format->name, name) == 0)
                return format;
    return NULL;
}

const struct runtime *runtime_of_program(const struct program *program)
{
    for (size_t i = 0; i < program->function_count; i++)
        if (program->functions[i].managed)
            return program->functions[i].managed->runtime;
    return NULL;
}

uint32_t runtime_key_limit(const struct runtime_key *key)
{
    uint32_t count = 0;
    while (key->words && key->words[count])
        count++;
    return key->words ? count - 1 : key->limit;
}
