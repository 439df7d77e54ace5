#include "emulated/image/generated_code.h"

#include <string.h>

/** The index of the first that ends above the address. */
static size_t first_above(const struct generated_code *code, uint64_t address)
{
    size_t low = 0;
    for (size_t high = code->symbols.count; low < high;) {
        size_t middle = (low + high) / 2;
        const struct symbol *symbol = code->symbols.items[middle];
        if (symbol->address + symbol->size <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void generated_code_add(struct generated_code *code, const struct symbol *symbol)
{
    size_t count = code->symbols.count;
    size_t first = first_above(code, symbol->address);
    size_t end = first;
    while (end < count && code->symbols.items[end]->address < symbol->address + symbol->size)
        end++;
    *VECTOR_ADD(&code->symbols) = NULL;
    const struct symbol **symbols = code->symbols.items;
    memmove((void *)&symbols[first + 1], (const void *)&symbols[end],
            (count - end) * sizeof(const void *));
    symbols[first] = symbol;
    code->symbols.count = first + 1 + count - end;
}

const struct symbol *generated_code_at(const struct generated_code *code, uint64_t address)
{
    size_t index = first_above(code, address);
    return index < code->symbols.count && code->symbols.items[index]->address <= address
               ? code->symbols.items[index]
               : NULL;
}
