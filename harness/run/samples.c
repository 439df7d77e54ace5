#include "harness/run/samples.h"

#include "emulated/arch/disassemble.h"
#include "harness/explain/explain.h"
#include "harness/explain/listing.h"
#include "harness/explain/reads.h"
#include "harness/explain/slots.h"
#include "harness/names/demangle.h"
#include "harness/names/plt.h"
#include "harness/run/selection.h"
#include "support/random.h"

#include <stdlib.h>
#include <string.h>

enum {
    FUNCTION_BYTES_LISTED = 64 << 10,
    /** Finding one may mean reading all the rows before it. */
    RULES_LISTED = 2048,
    FRAMES_LISTED = 16,
    FRAMES_AROUND_A_FAULT = 3,
    LINES_LISTED = 160,
};

/** Returns the instruction's size, or 0 if there is no code here. */
static size_t add_instruction(struct text *text, const struct judge_input *input, uint64_t start,
                              uint64_t pc, bool lists_rule)
{
    const struct snapshot *snapshot = input->snapshot;
    size_t available = 0;
    const uint8_t *code = memory_span(snapshot->map, pc, ACCESS_EXECUTE, &available);
    struct disassembly instruction =
        code ? disassemble(snapshot->arch, code, available, snapshot_pointer_to(snapshot, pc))
             : (struct disassembly){.text = "(no code)"};
    text_add(text, "%lu\t%s\t", pc - start, instruction.text);
    const struct cfi_row *row = NULL;
    struct cfi_names names = register_names(snapshot->arch);
    if (!lists_rule)
        text_add(text, "...");
    else if (code_index_row(input->code_index, snapshot->map, pc, listed_tables(input), &row) ==
             CFI_FOUND)
        cfi_format_cfa(text, row, &names);
    text_add(text, "\n");
    return instruction.size;
}

static void add_function(struct shared_records *shared_records, uint64_t key,
                         const struct judge_input *input, const struct function_id *function)
{
    struct text text = {0};
    struct name_text name = function_name(function);
    struct name_text label = function->symbol ? demangled(function->symbol) : name;
    text_add(&text, "%s\n%s\n", name.text, strcmp(label.text, name.text) != 0 ? label.text : "");
    size_t count = 0;
    for (uint64_t pc = function->start, size = 1;
         size > 0 && pc < function->end && pc - function->start < FUNCTION_BYTES_LISTED; pc += size)
        size = add_instruction(&text, input, function->start, pc, count++ < RULES_LISTED);
    shared_records_add(shared_records, &(struct record){.key = key, .kind = RECORD_FUNCTION},
                       &text);
    text_deinit(&text);
}

static bool is_plain_word(const char *line)
{
    static const char ending[] = ": local";
    size_t length = strcspn(line, "\n");
    return length > strlen(ending) &&
           strncmp(line + length - strlen(ending), ending, strlen(ending)) == 0;
}

static const char *next_line(const char *line)
{
    const char *end = strchrnul(line, '\n');
    return *end ? end + 1 : end;
}

/** Adds `lines`, with each run of locals shown by its ends, and then empties it. */
static void add_abridged(struct text *text, struct text *lines)
{
    const char *line = text_string(lines);
    for (size_t count = 0; *line && count < LINES_LISTED; count++) {
        const char *next = next_line(line);
        text_add(text, "%.*s", (int)(next - line), line);
        const char *kept = next;
        while (is_plain_word(line) && is_plain_word(kept) && is_plain_word(next_line(kept)))
            kept = next_line(kept);
        if (kept != next)
            text_add(text, " ...\n");
        line = kept;
    }
    if (*line)
        text_add(text, " ... `show` prints the rest\n");
    text_deinit(lines);
}

static void add_frames(struct text *text, const struct walk_result *judged, uint64_t anchor)
{
    const struct judge_input *input = &judged->input;
    size_t count = input->truth->frames.count;
    size_t fault = judged->judgement.difference.frame;
    bool is_near = fault <= FRAMES_LISTED + FRAMES_AROUND_A_FAULT;
    size_t end = is_near && fault + FRAMES_AROUND_A_FAULT > FRAMES_LISTED
                     ? fault + FRAMES_AROUND_A_FAULT
                     : FRAMES_LISTED;
    list_frames(text, input, 0, end, anchor);
    if (!is_near && judged->judgement.verdict != VERDICT_EXACT) {
        text_add(text, "   ...\n");
        end = fault + FRAMES_AROUND_A_FAULT;
        list_frames(text, input, fault - FRAMES_AROUND_A_FAULT, end, anchor);
    }
    if (count > end || input->answer->frame_count > end)
        text_add(text, "   ... %zu true frames in all, and %zu reported\n", count,
                 input->answer->frame_count);
}

static void add_slots(struct text *text, const struct judge_input *input)
{
    struct truth inner = *input->truth;
    struct judge_input shallow = *input;
    shallow.truth = &inner;
    if (inner.frames.count > FRAMES_LISTED) {
        inner.frames.count = FRAMES_LISTED;
        text_add(text, " ... only the innermost %d frames\n", FRAMES_LISTED);
    }
    struct text lines = {0};
    struct error error;
    if (!list_slots(&lines, &shallow, &error))
        text_add(text, " %s\n", error.message);
    add_abridged(text, &lines);
}

static void add_sample(struct text *text, const struct walk_result *judged)
{
    const struct judge_input *input = &judged->input;
    for (size_t i = 0; i < judged->cause_count; i++) {
        const struct cause *cause = &judged->causes[i];
        text_add(text, "%s in the step from #%zu; blame: %s\n",
                 diagnosis_text(cause->diagnosis, cause->distance).text, cause->culprit.frame,
                 blame_phrases[cause->culprit.blame]);
    }
    if (input->answer->reason[0])
        text_add(text, "%s: %s\n", input->answer->abort_reason ? "cut off" : "it gave up",
                 input->answer->reason);
    // With S at a caller, the lines stay the same from one instruction to the next.
    uint64_t anchor =
        judged->cause_count > 0
            ? explanation_anchor(input, judged->causes)
            : expected_sp(input, true_frame_at(input, input->truth->frames.count > 1));
    text_add(text, "\f\n");
    add_frames(text, judged, anchor);
    text_add(text, "\f\n");
    add_slots(text, input);
    text_add(text, "\f\n");
    struct text reads = {0};
    list_reads(&reads, input, anchor);
    add_abridged(text, &reads);
}

void samples_add_walk(struct shared_records *shared_records, const struct record_index *earlier,
                      const struct sampled_walk *walk)
{
    const struct walk_result *judged = walk->judged;
    const struct judge_input *input = &judged->input;
    const struct snapshot *snapshot = input->snapshot;
    struct function_id function =
        code_index_function_of(input->code_index, snapshot->map, true_frame_at(input, 0));
    // Modules that take turns at one address have different symbols.
    uint64_t owner = mix_bits(mix_bits(function.start) ^ (uintptr_t)function.symbol);
    struct plt_entry stub;
    if (!function.symbol && function.module && plt_entry_at(function.module, snapshot->pc, &stub)) {
        function = (struct function_id){stub.start, stub.start, stub.name.text, function.module};
        owner = mix_string(stub.start, stub.name.text);
    }
    struct record walks = {
        .owner = owner,
        .kind = judged->cause_count > 0 && !judged->is_idle ? RECORD_FAILING_WALKS
                                                            : RECORD_PASSING_WALKS,
        .verdict = judged->judgement.verdict,
        .count = 1,
        .ordinal = (uint32_t)walk->ordinal,
        .opened_at = (uint32_t)walk->opened_at,
    };
    walks.key = mix_bits(mix_bits(walks.owner ^ snapshot->pc) ^ (walks.kind << 8 | walks.verdict));
    for (size_t i = 0; i < judged->cause_count; i++)
        walks.key = mix_bits(walks.key ^ walk->findings[i]);
    struct record *same = shared_records_find(shared_records, walks.key);
    if (same) {
        same->count++;
        return;
    }
    if (!shared_records_find(shared_records, walks.owner) &&
        !map_get(&earlier->by_key, walks.owner))
        add_function(shared_records, walks.owner, input, &function);

    // These only save work: samples_to_json() would drop such a sample, at any -j.
    struct text text = {0};
    if (!map_get(&earlier->by_key, walks.key)) {
        for (size_t i = 0; i < judged->cause_count; i++)
            text_add(&text, "%s%lx", i ? " " : "", walk->findings[i]);
        text_add(&text, "\n");
        add_instruction(&text, input, function.start, snapshot->pc, true);
        text_add(&text, "%s\n", selection_name_step(snapshot->image, walk->step).text);
        if (earlier->counts[walks.kind] < SAMPLE_LIMIT &&
            shared_records->index.counts[walks.kind] < SAMPLE_LIMIT)
            add_sample(&text, judged);
    }
    shared_records_add(shared_records, &walks, &text);
    text_deinit(&text);
}

uint64_t samples_first_finding(const struct record *walks)
{
    return strtoull(walks->text, NULL, 16);
}

static uint64_t history_key(uint64_t subject)
{
    return mix_bits(subject ^ RECORD_HISTORY);
}

void samples_add_history(struct shared_records *shared_records, const struct finding *finding,
                         uint64_t subject, const char *earlier_stop)
{
    struct record history = {
        .key = history_key(subject), .owner = finding->key, .kind = RECORD_HISTORY};
    struct text text = {0};
    text_add(&text, "%s", earlier_stop);
    shared_records_add(shared_records, &history, &text);
    text_deinit(&text);
}

const char *samples_history(const struct record_index *records, uint64_t subject)
{
    const struct record *history = map_get(&records->by_key, history_key(subject));
    return history ? history->text : NULL;
}
