#include "harness/explain/side_by_side.h"

#include "harness/explain/listing.h"

#include <stdlib.h>

enum {
    INDENT = 3,
    GAP = 3,
    /** The frame's number, its true pc and its true sp come before the answers. */
    LEADING_COLUMNS = 3,
    WIDTH_LIMIT = 60,
};

/** The cells, row by row. */
struct table {
    struct arena arena;
    VECTOR(const char *) cells;
    size_t column_count;
    uint64_t anchor;
    /** The cell that is being written. */
    struct text cell;
};

static void end_cell(struct table *table)
{
    *VECTOR_ADD(&table->cells) = arena_take_text(&table->arena, &table->cell);
}

static void add_cell(struct table *table, const char *text)
{
    text_add(&table->cell, "%s", text);
    end_cell(table);
}

static bool is_hidden(const struct judge_input *truth, const struct column *column, size_t row)
{
    return column->input.truth->hides_trampolines && row > 0 && row < truth->truth->frames.count &&
           is_trampoline(true_frame_at(truth, row));
}

/** Adds nothing, and returns false, if the row would be empty. `next` has each column's frame. */
static bool add_row(struct table *table, const struct judge_input *truth,
                    const struct column *columns, const struct answer_rows *rows, size_t *next,
                    size_t row)
{
    uint64_t anchor = table->anchor;
    size_t cell_count = table->cells.count;
    bool is_needed = row < truth->truth->frames.count;
    text_add(&table->cell, "#%zu", row);
    end_cell(table);
    add_cell(table, is_needed ? true_pc(truth, row).text : "");
    if (is_needed)
        text_add(&table->cell, "sp=%s", stack_address(true_frame_at(truth, row)->sp, anchor).text);
    end_cell(table);
    for (size_t i = 0; i + LEADING_COLUMNS < table->column_count; i++) {
        const struct answer *answer = columns[i].input.answer;
        bool is_left_out = is_hidden(truth, &columns[i], row);
        is_needed |= next[i] < rows[i].count;
        struct method_range methods = answer_rows_methods(&rows[i], next[i]);
        if (next[i] < rows[i].count && (is_left_out || (rows[i].places && methods.count == 0)))
            text_add(&table->cell, "(hidden)");
        else if (next[i] < rows[i].count && rows[i].places)
            add_reported_methods(&table->cell, &columns[i].input, methods);
        else if (next[i] < rows[i].count)
            add_reported_frame(&table->cell, &columns[i].input, next[i], anchor);
        else if (next[i] == rows[i].count && !is_left_out)
            text_add(&table->cell, "%s", ending_of(answer));
        next[i] += !is_left_out;
        end_cell(table);
    }
    table->cells.count = is_needed ? table->cells.count : cell_count;
    return is_needed;
}

static void lay_out(struct text *text, const struct table *table)
{
    size_t *widths = allocate(table->column_count, sizeof *widths);
    for (size_t i = 0; i < table->cells.count; i++) {
        size_t length = strlen(table->cells.items[i]);
        size_t *width = &widths[i % table->column_count];
        *width = length > *width && length <= WIDTH_LIMIT ? length : *width;
    }
    for (size_t i = 0, start = INDENT; i < table->cells.count; i++) {
        if (*table->cells.items[i]) {
            text_pad(text, start);
            text_add(text, "%s", table->cells.items[i]);
        }
        start += widths[i % table->column_count] + GAP;
        if ((i + 1) % table->column_count == 0) {
            text_add(text, "\n");
            start = INDENT;
        }
    }
    free(widths);
}

void list_side_by_side(struct text *text, const struct judge_input *truth,
                       const struct column *columns, size_t count, size_t first, size_t end,
                       uint64_t anchor)
{
    struct table table = {.column_count = LEADING_COLUMNS + count, .anchor = anchor};
    size_t *next = allocate(count, sizeof *next);
    struct answer_rows *rows = allocate(count, sizeof *rows);
    add_cell(&table, "");
    add_cell(&table, snapshot_chain_name(truth->snapshot));
    add_cell(&table, "");
    for (size_t i = 0; i < count; i++) {
        add_cell(&table, columns[i].label);
        answer_rows_init(&rows[i], &columns[i].input);
        for (size_t row = 0; row < first; row++)
            next[i] += !is_hidden(truth, &columns[i], row);
    }
    for (size_t row = first; row < end && add_row(&table, truth, columns, rows, next, row); row++)
        continue;
    // Past the last expected frame of a core, nothing is judged.
    if (!snapshot_is_open_ended(truth->snapshot)) {
        add_cell(&table, "");
        add_cell(&table, "verdict");
        add_cell(&table, "");
        for (size_t i = 0; i < count; i++)
            add_cell(&table, verdict_names[columns[i].judgement.verdict]);
    }
    lay_out(text, &table);
    for (size_t i = 0; i < count; i++)
        answer_rows_deinit(&rows[i]);
    free(rows);
    free(next);
    free((void *)table.cells.items);
    arena_deinit(&table.arena);
}
