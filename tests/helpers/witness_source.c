/*
 * A program is a tree of functions, each of which runs once. Every statement is followed by a
 * probe, except that a function may end without one, so that the compiler can make a tail call.
 */
#include "helpers/witness_source.h"

#include "helpers/test.h"
#include "support/random.h"

#include <stdbool.h>

enum {
    FEWEST_FUNCTIONS = 3,
    MOST_FUNCTIONS = 8,
    MOST_STATEMENTS = 3,
    /** Of statements inside each other, in one function or several. */
    NESTING_LIMIT = 10,
    /** SPARC has eight register windows. */
    DEEPEST_RECURSION = 10,
    /** What a stack needs for ordinary frames, signal frames and libgcc's unwinder. */
    STACK_SLACK = 48 << 10,
    /** One program in this many has a long call. */
    SPIN_RARITY = 16,
};

/** Each text has @ for the name of the buffer. */
struct jump_kind {
    unsigned needs;
    const char *declaration;
    const char *first_time;
    const char *jump;
};

static const struct jump_kind jump_kinds[] = {
    {0, "static jmp_buf @;", "!_setjmp(@)", "_longjmp(@, 1);"},
    {0, "static sigjmp_buf @;", "!sigsetjmp(@, 1)", "siglongjmp(@, 1);"},
    {0, "static ucontext_t @; static volatile int @_visits;", "getcontext(&@), !@_visits++",
     "setcontext(&@); __builtin_trap();"},
    {WITNESS_BUILTIN_LONGJMP, "static void *@[5];", "!__builtin_setjmp(@)",
     "__builtin_longjmp(@, 1);"},
};

enum switch_kind {
    BY_SWAPCONTEXT,
    BY_SETCONTEXT,
    BY_LONGJMP,
};

static const char *const switch_macros[] = {"SWITCH_BY_SWAPCONTEXT", "SWITCH_BY_SETCONTEXT",
                                            "SWITCH_BY_LONGJMP"};

/** A place that a statement inside it may jump, throw or yield to. */
struct target {
    const struct target *outer;
    const char *name;
    const struct jump_kind *jump;
    enum switch_kind switches;
};

/** What encloses a statement when it runs. Each list has the innermost first. */
struct scope {
    const struct target *jumps;
    const struct target *catches;
    const struct target *coroutines;
    unsigned depth;
    bool is_on_alternate_stack;
    /** A handler that has switched to another context still needs it. */
    bool is_alternate_stack_taken;
};

struct generator {
    /** Takes declarations, and each function when it is finished. */
    struct text *file;
    unsigned features;
    unsigned seed;
    uint64_t random;
    unsigned name_count;
    int functions_left;
    int spins_left;
    /** The sum of all arrays so far that lie in frames. */
    size_t local_bytes;
    bool uses_alternate_stack;
    /** The statement before has left for this place, so more of them would never run. */
    const struct target *leaving_for;
};

/** Adds a statement to `body`, or returns false if it cannot stand in that scope. */
typedef bool statement_writer(struct generator *g, struct text *body, struct scope scope);

static void add_statement(struct generator *g, struct text *body, struct scope scope);

static unsigned below(struct generator *g, size_t limit)
{
    return (unsigned)(next_random(&g->random) % limit);
}

static bool one_in(struct generator *g, unsigned count)
{
    return below(g, count) == 0;
}

static const char *new_name(struct generator *g, const char *kind)
{
    return formatted("%s_%u_%u", kind, g->seed, ++g->name_count);
}

/** `pattern` with `name` in place of each @. */
static const char *with_name(const char *pattern, const char *name)
{
    struct text text = {0};
    for (const char *c = pattern; *c; c++)
        text_add(&text, "%s", *c == '@' ? name : (const char[]){*c, '\0'});
    const char *result = formatted("%s", text_string(&text));
    text_deinit(&text);
    return result;
}

static const struct target *any_of(struct generator *g, const struct target *target)
{
    while (target->outer && one_in(g, 3))
        target = target->outer;
    return target;
}

static void add_probe(struct text *body)
{
    text_add(body, "probe(self);\n");
}

static void add_block(struct generator *g, struct text *body, struct scope scope)
{
    for (unsigned left = 1 + below(g, MOST_STATEMENTS); left && !g->leaving_for; left--) {
        add_statement(g, body, scope);
        if (left > 1 || one_in(g, 2))
            add_probe(body);
    }
}

/** Moves `body` into the file. `head` has @ for the name, and ends by declaring `self`. */
static const char *define(struct generator *g, const char *kind, const char *head,
                          struct text *body)
{
    const char *name = new_name(g, kind);
    text_add(g->file, "SEPARATE %s\n%s}\n\n", with_name(head, name), text_string(body));
    text_deinit(body);
    return name;
}

#define CALLEE_HEAD "void @(struct stated_frame *call) {\nENTER(@);"

static struct text new_body(struct generator *g, struct scope scope)
{
    struct text body = {0};
    g->functions_left--;
    add_probe(&body);
    add_block(g, &body, scope);
    return body;
}

/* Calls and frames. */

static bool write_call(struct generator *g, struct text *body, struct scope scope)
{
    struct text callee = new_body(g, scope);
    const char *name = define(g, "function", CALLEE_HEAD, &callee);
    text_add(body, "%s(at_call(self));\n",
             one_in(g, 3) ? formatted("hidden_callee(%s)", name) : name);
    return true;
}

static bool write_recursion(struct generator *g, struct text *body, struct scope scope)
{
    size_t bytes_before = g->local_bytes;
    struct text callee = new_body(g, scope);
    // Each level has the function's arrays.
    size_t level_bytes = g->local_bytes - bytes_before;
    unsigned depth = 1 + below(g, level_bytes < STACK_SLACK ? DEEPEST_RECURSION : 1);
    g->local_bytes += depth * level_bytes;
    const char *name = define(g, "recursive",
                              "void @(struct stated_frame *call, int depth) {\nENTER(@);\n"
                              "if (depth) { @(at_call(self), depth - 1); probe(self); return; }",
                              &callee);
    text_add(body, "%s(at_call(self), %u);\n", name, depth);
    return true;
}

static bool write_array(struct generator *g, struct text *body, struct scope scope)
{
    static const struct {
        unsigned needs;
        unsigned size;
        const char *declaration;
    } arrays[] = {
        {0, 200, "void *@ = __builtin_alloca(hidden_size(200));"},
        {0, 72, "char @[hidden_size(72)];"},
        {0, 5000, "char @[5000];"},
        {0, 70000, "char @[70000];"},
        {WITNESS_REALIGNMENT, 256, "char @[64] __attribute__((aligned(128)));"},
    };
    unsigned choice = below(g, COUNT_OF(arrays));
    if (arrays[choice].needs & ~g->features)
        return false;
    const char *name = new_name(g, "array");
    g->local_bytes += arrays[choice].size;
    text_add(body, "{\n%s\nkeep(%s);\n", with_name(arrays[choice].declaration, name), name);
    add_statement(g, body, scope);
    text_add(body, "keep(%s);\n}\n", name);
    return true;
}

/* Non-local jumps and exceptions. */

/** Runs `statement`, which never returns, here or in a function of its own. */
static void add_exit(struct generator *g, struct text *body, const char *statement, bool is_apart)
{
    if (!is_apart) {
        text_add(body, "%s\n", statement);
        return;
    }
    struct text callee = {0};
    text_add(&callee, "probe(self);\n%s\n", statement);
    text_add(body, "%s(at_call(self));\n",
             define(g, "noreturn", "__attribute__((noreturn)) " CALLEE_HEAD, &callee));
}

static void arrive_at(struct generator *g, const struct target *target)
{
    if (g->leaving_for == target)
        g->leaving_for = NULL;
}

static bool write_setjmp(struct generator *g, struct text *body, struct scope scope)
{
    const struct jump_kind *kind = &jump_kinds[below(g, COUNT_OF(jump_kinds))];
    if (kind->needs & ~g->features)
        return false;
    struct target target = {scope.jumps, new_name(g, "buffer"), .jump = kind};
    scope.jumps = &target;
    text_add(g->file, "%s\n", with_name(kind->declaration, target.name));
    text_add(body, "if (%s) {\n", with_name(kind->first_time, target.name));
    add_block(g, body, scope);
    text_add(body, "}\n");
    add_probe(body);
    arrive_at(g, &target);
    return true;
}

static bool write_longjmp(struct generator *g, struct text *body, struct scope scope)
{
    if (!scope.jumps)
        return false;
    const struct target *target = g->leaving_for = any_of(g, scope.jumps);
    // __builtin_longjmp() may not be in the function that it jumps to.
    add_exit(g, body, with_name(target->jump->jump, target->name),
             target->jump->needs == WITNESS_BUILTIN_LONGJMP || one_in(g, 3));
    return true;
}

static bool write_try(struct generator *g, struct text *body, struct scope scope)
{
    const struct target target = {.outer = scope.catches};
    scope.catches = &target;
    text_add(body, "try {\n");
    add_block(g, body, scope);
    bool rethrows = target.outer && one_in(g, 2);
    text_add(body, "} catch (int) {\nprobe(self);\n%s}\n", rethrows ? "throw;\n" : "");
    if (rethrows && g->leaving_for == &target)
        g->leaving_for = target.outer;
    arrive_at(g, &target);
    return true;
}

static bool write_cleanup(struct generator *g, struct text *body, struct scope scope)
{
    if (!scope.catches)
        return false;
    // A longjmp may not pass a destructor.
    scope.jumps = NULL;
    text_add(body, "{\ncleanup %s = {self};\n", new_name(g, "guard"));
    add_block(g, body, scope);
    text_add(body, "}\n");
    return true;
}

static bool write_throw(struct generator *g, struct text *body, struct scope scope)
{
    if (!scope.catches)
        return false;
    g->leaving_for = scope.catches;
    add_exit(g, body, "throw 1;", one_in(g, 3));
    return true;
}

/* Coroutines and signals. */

/** Declares a pointer to a static, local or allocated `stack` between two contexts. */
static const char *add_stack(struct generator *g, struct text *body, size_t local_bytes)
{
    const char *name = new_name(g, "area");
    size_t size = STACK_SLACK + ((local_bytes + 15) & ~(size_t)15);
    text_add(g->file, "struct %s { ucontext_t before; char stack[%zu]; ucontext_t after; };\n",
             name, size);
    const char *declaration = "struct @ *@ = (struct @ *)allocate(sizeof *@);";
    if (one_in(g, 3)) {
        declaration = "static struct @ @_static; struct @ *@ = &@_static;";
    } else if (one_in(g, 2)) {
        declaration = "struct @ @_local; struct @ *@ = &@_local;";
        g->local_bytes += size + STACK_SLACK / 4;
    }
    text_add(body, "%s\n", with_name(declaration, name));
    return name;
}

/** Defines a coroutine's function, and declares a stack for it. Returns how to prepare both. */
static const char *add_context(struct generator *g, struct text *body, struct scope scope,
                               const char **area)
{
    size_t local_bytes = g->local_bytes;
    struct text entry = new_body(g, scope);
    if (scope.coroutines->switches == BY_LONGJMP)
        text_add(&entry, "_longjmp(%s.outside.buffer, 1);\n", scope.coroutines->name);
    const char *name = define(g, "entry", "void @(void) {\nENTER_CONTEXT(@);", &entry);
    *area = add_stack(g, body, g->local_bytes - local_bytes);
    return formatted("%s, %s->stack, sizeof %s->stack", name, *area, *area);
}

static void add_contexts(struct generator *g, struct text *body, struct scope scope)
{
    const char *name = scope.coroutines->name;
    const char *area = NULL;
    const char *first = add_context(g, body, scope, &area);
    static const char *const places[] = {"&@->before", "&@->after", "&@_apart"};
    unsigned inside = below(g, COUNT_OF(places));
    unsigned outside = (inside + 1 + below(g, 2)) % COUNT_OF(places);
    text_add(body,
             "static ucontext_t %s_apart;\n%s.inside.context = %s;\n%s.outside.context = %s;\n",
             area, name, with_name(places[inside], area), name, with_name(places[outside], area));

    const char *link = formatted("%s.outside.context", name);
    while (scope.coroutines->switches != BY_LONGJMP && !g->leaving_for && one_in(g, 4)) {
        const char *successor = add_context(g, body, scope, &area);
        const char *context = with_name(places[below(g, 2)], area);
        text_add(body, "prepare_context(%s, %s, %s);\n", context, successor, link);
        link = context;
    }
    text_add(body, "prepare_context(%s.inside.context, %s, %s);\n", name, first, link);
}

static bool write_coroutine(struct generator *g, struct text *body, struct scope scope)
{
    const struct target target = {
        scope.coroutines, new_name(g, "coroutine"),
        .switches = one_in(g, 2) ? BY_SWAPCONTEXT : (one_in(g, 2) ? BY_SETCONTEXT : BY_LONGJMP)};
    const char *name = target.name;
    text_add(g->file, "static struct coroutine %s;\n", name);
    text_add(body, "{\n");
    add_contexts(g, body,
                 (struct scope){.jumps = scope.jumps,
                                .coroutines = &target,
                                .depth = scope.depth,
                                .is_alternate_stack_taken =
                                    scope.is_alternate_stack_taken || scope.is_on_alternate_stack});

    // A callee-saved register then points at a context, which may be where a stack ends.
    text_add(body, "%s\n",
             with_name("void *@_inside = @.inside.context, *@_outside = @.outside.context;", name));
    const char *resume =
        formatted("%s(%s, outside, inside);", switch_macros[target.switches], name);
    const char *start = "if (!_setjmp(@.outside.buffer)) setcontext(@.inside.context);";
    text_add(body, "%s\n", target.switches == BY_LONGJMP ? with_name(start, name) : resume);
    add_probe(body);
    if (!g->leaving_for && one_in(g, 2))
        add_statement(g, body, scope);
    // Some are never finished, and their stacks are used again for other things.
    if (!one_in(g, 5))
        text_add(body, "while (%s.has_yielded) {\n%s.has_yielded = 0;\n%s\nprobe(self);\n}\n", name,
                 name, resume);
    text_add(body, "keep(%s_inside);\nkeep(%s_outside);\n}\n", name, name);
    return true;
}

static bool write_yield(struct generator *g, struct text *body, struct scope scope)
{
    if (!scope.coroutines)
        return false;
    const struct target *target = any_of(g, scope.coroutines);
    text_add(body, "%s.has_yielded = 1;\n%s(%s, inside, outside);\n", target->name,
             switch_macros[target->switches], target->name);
    return true;
}

static bool write_signal(struct generator *g, struct text *body, struct scope scope)
{
    bool asks_for_stack = !scope.is_alternate_stack_taken && one_in(g, 2);
    scope.catches = NULL;
    if (asks_for_stack) {
        g->uses_alternate_stack = scope.is_on_alternate_stack = true;
        // Whatever it yielded to might use the stack again.
        scope.coroutines = NULL;
    }
    struct text handler = new_body(g, scope);
    const char *name =
        define(g, "handler",
               "void @(int number, siginfo_t *info, void *context) {\nENTER_HANDLER(@);", &handler);
    static const char *const senders[] = {"send_by_kill(at_call(self), @);",
                                          "send_by_raise(at_call(self), @);",
                                          "*prepare_fault(self, @) = 1;"};
    const char *arguments = formatted("%s, %s", name, asks_for_stack ? "SA_ONSTACK" : "0");
    text_add(body, "%s\n", with_name(senders[below(g, COUNT_OF(senders))], arguments));
    return true;
}

static bool write_probe(struct generator *g, struct text *body, struct scope scope)
{
    if (g->functions_left > 0 && scope.depth < NESTING_LIMIT)
        return false;
    add_probe(body);
    return true;
}

static const struct statement_kind {
    statement_writer *write;
    unsigned weight;
    unsigned needs;
    /** It has statements inside it. */
    bool nests;
} statement_kinds[] = {
    {write_call, 6, 0, true},
    {write_recursion, 1, 0, true},
    {write_array, 3, 0, true},
    {write_setjmp, 3, 0, true},
    {write_try, 3, WITNESS_EXCEPTIONS, true},
    {write_cleanup, 4, WITNESS_EXCEPTIONS, true},
    {write_coroutine, 3, 0, true},
    {write_signal, 2, 0, true},
    {write_longjmp, 3, 0, false},
    {write_throw, 3, WITNESS_EXCEPTIONS, false},
    {write_yield, 6, 0, false},
    {write_probe, 2, 0, false},
};

static const struct statement_kind *any_statement_kind(struct generator *g)
{
    const struct statement_kind *chosen = NULL;
    unsigned total = 0;
    for (size_t i = 0; i < COUNT_OF(statement_kinds); i++) {
        total += statement_kinds[i].weight;
        if (below(g, total) < statement_kinds[i].weight)
            chosen = &statement_kinds[i];
    }
    return chosen;
}

static void add_statement(struct generator *g, struct text *body, struct scope scope)
{
    if (g->spins_left && scope.depth > 0 && one_in(g, 3)) {
        g->spins_left--;
        text_add(body, "spin();\n");
    }
    bool may_nest = ++scope.depth < NESTING_LIMIT && g->functions_left > 0;
    for (;;) {
        const struct statement_kind *kind = any_statement_kind(g);
        if (!(kind->needs & ~g->features) && (may_nest || !kind->nests) &&
            kind->write(g, body, scope))
            return;
    }
}

static const char *add_program(struct text *file, unsigned seed, unsigned features)
{
    struct generator g = {
        .file = file, .features = features, .seed = seed, .random = mix_bits(seed)};
    g.functions_left = FEWEST_FUNCTIONS + (int)below(&g, MOST_FUNCTIONS - FEWEST_FUNCTIONS + 1);
    g.spins_left = one_in(&g, SPIN_RARITY) ? 2 : 0;
    struct text statements = new_body(&g, (struct scope){0});
    struct text body = {0};
    if (g.uses_alternate_stack) {
        const char *area = add_stack(&g, &body, g.local_bytes);
        text_add(&body, "set_alternate_stack(%s->stack, sizeof %s->stack);\n", area, area);
        text_add(&statements, "set_alternate_stack(NULL, 0);\n");
    }
    text_add(&body, "%s", text_string(&statements));
    text_deinit(&statements);
    return define(&g, "program", CALLEE_HEAD, &body);
}

void witness_source(struct text *source, unsigned first_seed, unsigned count, unsigned features)
{
    struct text table = {0};
    text_add(source, "#include \"witness.h\"\n\n");
    for (unsigned seed = first_seed; seed < first_seed + count; seed++)
        text_add(&table, "{%u, %s},\n", seed, add_program(source, seed, features));
    text_add(source, "const struct program programs[] = {\n%s{0, NULL}};\n", text_string(&table));
    text_deinit(&table);
}
