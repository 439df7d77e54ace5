/* A new member of the target, a module or a walk needs a field in the request that carries it. */
#include "exec/conversation.h"

#include "exec/greeting.h"
#include "exec/words.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    GRACE_MILLISECONDS = 1000,
    /** An answer to a walk that is no truestack_ending. */
    SURVIVED_CRASH = TRUESTACK_GAVE_UP + 1,
};

/* The words that may end the answer to a request. */
static const char *const acknowledgements[] = {"ok", NULL};
static const char *const openings[] = {"ok", "refuse", NULL};
static const char *const endings[] = {
    [TRUESTACK_UNSTATED] = "unstated",
    [TRUESTACK_COMPLETE] = "complete",
    [TRUESTACK_GAVE_UP] = "give_up",
    [SURVIVED_CRASH] = "crash",
    NULL,
};

static void stop_command(struct conversation *conversation, int grace_milliseconds)
{
    if (conversation->owner == getpid())
        subprocess_stop(&conversation->child, grace_milliseconds);
    conversation->owner = 0;
}

/** What a command printed goes into reports, and must not carry control codes there. */
static char *printable(char *text)
{
    for (char *letter = text; *letter; letter++)
        if ((unsigned char)*letter < ' ' || *letter == '\x7f')
            *letter = '?';
    return text;
}

__attribute__((format(printf, 2, 3))) static const char *fail(struct conversation *conversation,
                                                              const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_add_list(&conversation->failure, format, arguments);
    va_end(arguments);
    stop_command(conversation, 0);
    return printable(conversation->failure.bytes);
}

/**
 * Ends the request that is being written, and answers calls up to a line that begins with one of
 * `last_words`. Returns that word's index and gives the rest of its line; or fails, and returns -1.
 */
static int converse(struct conversation *conversation, const char *const *last_words, char **rest)
{
    struct subprocess *child = &conversation->child;
    text_add(&child->to_send, "\n");
    for (const char *line; (line = subprocess_read_line(child));) {
        struct text *copy = &conversation->line;
        size_t size = strlen(line) + 1;
        *rest = copy->bytes = memcpy(grow(copy->bytes, &copy->capacity, size, 1), line, size);
        const char *verb = next_word(rest);
        for (int i = 0; verb && last_words[i]; i++)
            if (verb[0] == last_words[i][0] && strcmp(verb, last_words[i]) == 0)
                return i;
        if (!verb || !call_answer(&conversation->scope, verb, *rest, &child->to_send)) {
            fail(conversation, "printed '%.100s', which the protocol does not allow here", line);
            return -1;
        }
    }
    fail(conversation, "%s", child->ending);
    return -1;
}

const char *conversation_open(struct conversation *conversation,
                              const struct truestack_target *target, const char *more)
{
    if (!conversation->owner)
        return text_string(&conversation->failure);
    struct text *request = &conversation->child.to_send;
    text_add(request, "open arch=%s big_endian=%d sp_register=%u fp_register=%u", target->arch,
             target->big_endian, target->sp_register, target->fp_register);
    if (target->link_register != TRUESTACK_NO_REGISTER)
        text_add(request, " link_register=%u", target->link_register);
    if (target->record_offset)
        text_add(request, " record_offset=%ld", target->record_offset);
    if (target->mode_mask)
        text_add(request, " mode_mask=%lu", target->mode_mask);
    text_add(request, " word_size=%u", target->word_size);
    text_add(request, " stack_bias=%lu return_offset=%lu callee_saved=", target->stack_bias,
             target->return_offset);
    for (size_t i = 0; i < target->callee_saved_count; i++)
        text_add(request, "%s%u", i ? "," : "", target->callee_saved[i]);
    text_add(request, "%s", more);

    char *rest = NULL;
    int answer = converse(conversation, openings, &rest);
    if (answer > 0)
        fail(conversation, "%s", *rest ? rest : "it gave no reason");
    for (const char *word; answer == 0 && (word = next_word(&rest));)
        conversation->scope.previews.are_wanted |= strcmp(word, "previews") == 0;
    return conversation->owner ? NULL : text_string(&conversation->failure);
}

void conversation_close(void *state)
{
    struct conversation *conversation = state;
    stop_command(conversation, GRACE_MILLISECONDS);
    conversation->scope.modules.count = 0;
    previews_deinit(&conversation->scope.previews);
}

static void load_module(void *state, const struct truestack_module *module)
{
    struct conversation *conversation = state;
    if (!conversation->owner)
        return;
    struct text *request = &conversation->child.to_send;
    text_add(request, "module_loaded id=%zu name=", conversation->scope.modules.count);
    add_word(request, module->name);
    text_add(request, " path=");
    add_word(request, module->path);
    text_add(request, " start=0x%lx end=0x%lx load_bias=0x%lx build_id=", module->start,
             module->end, module->load_bias);
    add_hex(request, module->build_id, module->build_id_size);
    if (module->debug_path) {
        text_add(request, " debug_path=");
        add_word(request, module->debug_path);
    }
    *VECTOR_ADD(&conversation->scope.modules) = module;
    char *rest = NULL;
    converse(conversation, acknowledgements, &rest);
}

static void unload_module(void *state, const struct truestack_module *module)
{
    struct conversation *conversation = state;
    for (size_t id = 0; conversation->owner && id < conversation->scope.modules.count; id++) {
        if (conversation->scope.modules.items[id] != module)
            continue;
        text_add(&conversation->child.to_send, "module_unloaded id=%zu", id);
        char *rest = NULL;
        converse(conversation, acknowledgements, &rest);
        conversation->scope.modules.items[id] = NULL;
    }
}

static enum truestack_ending walk_stack(void *state, struct truestack_walk *walk)
{
    struct conversation *conversation = state;
    int ending = -1;
    char *reason = NULL;
    if (conversation->owner) {
        text_add(&conversation->child.to_send,
                 "walk pc=0x%lx sp=0x%lx stack_start=0x%lx stack_end=0x%lx", walk->pc, walk->sp,
                 walk->stack_start, walk->stack_end);
        previews_add(&conversation->child.to_send, &conversation->scope.previews, walk);
        conversation->scope.walk = walk;
        ending = converse(conversation, endings, &reason);
        conversation->scope.walk = NULL;
    }
    if (ending < 0) {
        walk->die(walk, text_string(&conversation->failure));
        abort();
    }
    if (ending == SURVIVED_CRASH)
        return walk->crash(walk, *reason ? printable(reason) : "said that it crashed");
    return ending == TRUESTACK_GAVE_UP ? walk->give_up(walk, printable(reason))
                                       : (enum truestack_ending)ending;
}

static bool greet(struct conversation *conversation, const char *const *argv, struct error *error)
{
    subprocess_start(&conversation->child, argv);
    conversation->owner = getpid();
    text_add(&conversation->child.to_send, "truestack %d\n", PROTOCOL_VERSION);
    const char *line = subprocess_read_line(&conversation->child);
    return line ? greeting_parse(line, &conversation->arena, &conversation->unwinder, error)
                : FAIL(error, "%s", conversation->child.ending);
}

struct truestack_unwinder *conversation_begin(struct conversation *conversation,
                                              const char *const *argv)
{
    struct truestack_unwinder *unwinder = &conversation->unwinder;
    if (conversation->owner == getpid())
        return unwinder;
    arena_deinit(&conversation->arena);
    conversation->arena = (struct arena){0};
    text_deinit(&conversation->failure);
    *unwinder = (struct truestack_unwinder){
        .size = sizeof *unwinder,
        .api_version = TRUESTACK_API_VERSION,
        .name = "exec",
        .close = conversation_close,
        .module_loaded = load_module,
        .module_unloaded = unload_module,
        .walk = walk_stack,
    };
    struct error error;
    if (!greet(conversation, argv, &error))
        unwinder->refusal = fail(conversation, "the command %s", error.message);
    return unwinder;
}
