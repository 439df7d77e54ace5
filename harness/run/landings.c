#include "harness/run/landings.h"

#include "emulated/arch/signal_frame.h"
#include "emulated/image/module_code.h"

enum {
    /** Enough for a handler with the largest frame. */
    SIGNAL_STACK_SIZE = 1280 << 10,
    GAP_ABOVE = 1 << 20,
    /** An overflow of the first stack must not run into it. */
    GAP_BELOW = 32 << 20,
};

static struct extra_stack add_signal_stack(struct image *image, enum signal_stack where)
{
    const struct layout *layout = &image->layout;
    const char *name = where == SIGNAL_STACK_ABOVE ? "signal above" : "signal below";
    for (size_t i = 0; i < image->stack_count; i++)
        if (strcmp(image->stacks[i].name, name) == 0)
            return image->stacks[i];
    uint64_t start =
        where == SIGNAL_STACK_ABOVE
            ? layout->stack_end + GAP_ABOVE
            : layout->stack_end - page_align_up(image->arch, layout->stack_size) - GAP_BELOW;
    return image_add_stack(image, (struct extra_stack){name, start, start + SIGNAL_STACK_SIZE});
}

/** From the last module that has one, because the C library has a function of that name too. */
static uint64_t trampoline_of(const struct image *image)
{
    size_t count = 0;
    const struct symbol *symbol = NULL;
    for (size_t i = image->module_count; !symbol; i--)
        symbol = module_symbols(&image->modules[i - 1], TRAMPOLINE_NAME, &count);
    const struct arch_signals *layout = image->arch->signals;
    return symbol->address + symbol->size - (layout->code_size - layout->nop_size);
}

static bool find_handler(struct landings *landings, size_t index)
{
    struct signal_delivery *delivery = &landings->deliveries[index];
    const struct symbol *handler =
        delivery->handler ? NULL
                          : image_symbol(landings->image, landings->specs[index].handler.text);
    if (handler && handler->is_function)
        delivery->handler = handler->address | image_mode_of(landings->image, handler->name);
    return delivery->handler;
}

static bool check_handler(struct landings *landings, size_t index, struct error *error)
{
    struct name name = landings->specs[index].handler;
    if (find_handler(landings, index))
        return true;
    struct suggestion suggestion = {.typed = name.text};
    image_suggest_symbol(landings->image, &suggestion);
    return FAIL_AT(error, name.place, "there is no function '%s'%s", name.text,
                   suggestion_text(&suggestion));
}

bool landings_init(struct landings *landings, const struct signal_specs *signals,
                   struct image *image, struct code_index *code_index, struct error *error)
{
    *landings = (struct landings){.image = image, .specs = signals->items, .count = signals->count};
    for (size_t i = 0; i < signals->count; i++) {
        const struct signal_spec *spec = &signals->items[i];
        landings->deliveries[i].trampoline = trampoline_of(image);
        if (!image_may_grow(image) && !check_handler(landings, i, error))
            return false;
        if (spec->stack != SIGNAL_STACK_SAME)
            landings->deliveries[i].stack = add_signal_stack(image, spec->stack);
        if (!selection_init(&landings->places[i], code_index, spec->at, spec->at_count, error))
            return false;
    }
    return true;
}

void landings_deinit(struct landings *landings)
{
    for (size_t i = 0; i < landings->count; i++)
        selection_deinit(&landings->places[i]);
}

bool landings_interrupt(struct landings *landings, const struct moment *moment,
                        struct signal_delivery *signal)
{
    struct moment landing = {
        .site = moment->site, .chain = moment->chain, .is_fault = moment->is_fault};
    size_t depth = moment->signal_depth;
    if (depth >= landings->count || !find_handler(landings, depth) ||
        selection_choose(&landings->places[depth], &landing) != CHOICE_STOP)
        return false;
    *signal = landings->deliveries[depth];
    return true;
}

bool landings_check_reached(struct landings *landings, struct error *error)
{
    for (size_t i = 0; i < landings->count; i++)
        if (!check_handler(landings, i, error) ||
            !selection_check_reached(&landings->places[i], error))
            return false;
    return true;
}
