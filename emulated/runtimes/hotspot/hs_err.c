/* The lines of an hs_err file for frames in the code cache. */
#include "emulated/runtimes/hotspot/view.h"
#include "support/text.h"

#include <inttypes.h>

/** Classes in the packages java.* count as java.base's, and all others are in no named module. */
static void add_method(struct text *text, const struct hotspot_routine *routine, const char *suffix)
{
    struct arena arena = {0};
    const char *name = hotspot_method_name(routine->function->scopes, &arena);
    text_add(text, "%s" HOTSPOT_SIGNATURE "%s", name, suffix);
    if (starts_with(name, "java."))
        text_add(text, " java.base@%u", routine->jdk_version);
    arena_deinit(&arena);
}

static void add_interpreted(struct text *text, const struct hotspot_view *view, uint64_t pc)
{
    text_add(text, "j  ");
    if (!view->is_whole) {
        text_add(text, "0x%016" PRIx64, pc);
        return;
    }
    struct text bci = {0};
    text_add(&bci, "+%d", hotspot_frames_bci(view));
    add_method(text, view->routine, text_string(&bci));
    text_deinit(&bci);
}

static void add_compiled(struct text *text, const struct hotspot_routine *routine, uint64_t pc)
{
    const struct function *function = routine->function;
    bool is_native = routine->role == ROLE_WRAPPER;
    const char *compiler = function->options[HOTSPOT_IS_C1] ? "c1" : "c2";
    static const char letters[] = {
        [HOTSPOT_JIT] = 'J', [HOTSPOT_AOT] = 'A', [HOTSPOT_PRELOADED] = 'P'};
    text_add(text, "%c %u%s %s ", letters[function->options[HOTSPOT_ORIGIN]], routine->compile_id,
             function->options[HOTSPOT_IS_OSR] ? "%" : "", is_native ? "" : compiler);
    add_method(text, routine, "");
    text_add(text, " (%d bytes) @ 0x%016" PRIx64 " [0x%016" PRIx64 "+0x%016" PRIx64 "]",
             is_native ? 0 : hotspot_return_bci(function, 0) + 1, pc, routine->code_begin,
             pc - routine->code_begin);
}

void hotspot_add_hs_err_line(struct text *text, const struct hotspot_view *view, uint64_t pc)
{
    switch (view->role) {
    case ROLE_INTERPRETER:
        add_interpreted(text, view, pc);
        break;
    case ROLE_NMETHOD:
    case ROLE_WRAPPER:
    case ROLE_CALL_SITE_STUB:
        add_compiled(text, view->routine, pc);
        break;
    case ROLE_CALL_STUB:
        text_add(text, "v  ~StubRoutines::call_stub");
        break;
    case ROLE_RUNTIME_STUB:
        text_add(text, "v  ~RuntimeStub::%s", view->blob_name);
        break;
    case ROLE_ADAPTER:
    case ROLE_HANDLE_ADAPTER:
    case ROLE_BLOB:
        // Their blobs are BufferBlobs, which the VM tests for first.
        text_add(text, "v  ~BufferBlob::%s", view->blob_name);
        break;
    default:
        text_add(text, "v  ~%s", view->blob_name);
    }
    text_add(text, "\n");
}
