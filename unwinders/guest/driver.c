/*
 * Guest code: a dynamically linked program into which an unwinder is preloaded. Its handler of
 * SIGPROF calls that unwinder as a profiler would, and repairs nothing.
 */
#include "driver.h"

enum {
    SIGPROF = 27,
    UNW_INIT_SIGNAL_FRAME = 1,
    URC_NO_REASON = 0,
    URC_NORMAL_STOP = 4,
    URC_END_OF_STACK = 5,
    /** Only EHABI has it. libgcc ends every walk with it, whether or not at the root. */
    URC_FAILURE = 9,
    /** More than any unw_context_t or unw_cursor_t takes. */
    OPAQUE_SIZE = 32 << 10,
};

typedef void signal_handler(int number, void *info, void *context);
typedef int backtrace_function(uintptr_t *pcs, int size, void *context, int flags);
typedef int frame_callback(void *frame, void *argument);
typedef int callback_walk(frame_callback *callback, void *argument);
typedef int cursor_starter(void *cursor, void *context);
typedef int cursor_stepper(void *cursor);
typedef int cursor_reader(void *cursor, int number, uintptr_t *value);
typedef void cache_flusher(void *address_space, uintptr_t start, uintptr_t end);

signal_handler *signal(int number, signal_handler *handler);
int backtrace(void **pcs, int size);

static uintptr_t *frame_at(int index)
{
    return (uintptr_t *)OWN_ADDRESS(DRIVER_FRAMES) +
           (size_t)index * (FRAME_REGISTERS + exchange()->register_count);
}

/** The host drops these frames, so their registers need not be asked for. */
static bool is_own(uintptr_t pc)
{
    return driver_spans(sizeof pc, pc);
}

static int add_frame(void *frame, void *argument)
{
    int *count = argument;
    uintptr_t pc = 0;
    if (!read_pc(frame, &pc))
        return URC_NO_REASON;
    uintptr_t *words = frame_at(*count);
    words[FRAME_SP] = is_own(pc) ? 0 : read_sp(frame);
    for (size_t i = 0; !is_own(pc) && i < exchange()->register_count; i++)
        words[FRAME_REGISTERS + i] = read_register(frame, (int)exchange()->registers[i]);
    words[FRAME_KNOWN] = UINTPTR_MAX;
    words[FRAME_PC] = pc;
    return ++*count < (int)exchange()->frame_limit ? URC_NO_REASON : URC_NORMAL_STOP;
}

static int walk_by_callback(void)
{
    int count = 0;
    int code = FUNCTION(callback_walk, FUNCTION_ENTRY)(add_frame, &count);
    return code == URC_END_OF_STACK || code == URC_FAILURE || count == (int)exchange()->frame_limit
               ? count
               : -1;
}

/** The pc comes last, since the host takes it as the sign of a whole frame. */
static bool store_cursor(void *cursor, uintptr_t *words)
{
    cursor_reader *read = FUNCTION(cursor_reader, FUNCTION_GET_REGISTER);
    uintptr_t pc = 0;
    uintptr_t known = 0;
    if (read(cursor, (int)exchange()->pc_register, &pc) != 0 ||
        read(cursor, (int)exchange()->sp_register, &words[FRAME_SP]) != 0)
        return false;
    for (size_t i = 0; !is_own(pc) && i < exchange()->register_count; i++)
        if (read(cursor, (int)exchange()->registers[i], &words[FRAME_REGISTERS + i]) == 0)
            known |= 1UL << i;
    words[FRAME_KNOWN] = known;
    words[FRAME_PC] = pc;
    return true;
}

static inline __attribute__((always_inline)) int walk_by_cursor(void)
{
    static _Alignas(16) char context[OPAQUE_SIZE];
    static _Alignas(16) char cursor[OPAQUE_SIZE];
    context_getter *get_context = FUNCTION(context_getter, FUNCTION_GET_CONTEXT);
    (get_context ? get_context : libunwind_context_getter())(context);
    if (FUNCTION(cursor_starter, FUNCTION_INIT_CURSOR)(cursor, context) != 0)
        return -1;
    for (int count = 0;;) {
        if (!store_cursor(cursor, frame_at(count++)))
            return -1;
        int status = count < (int)exchange()->frame_limit
                         ? FUNCTION(cursor_stepper, FUNCTION_ENTRY)(cursor)
                         : 0;
        if (status <= 0)
            return status < 0 ? -1 : count;
    }
}

/** libunwind asks this of whoever unloads a library. */
static void flush_after_removal(void)
{
    static uint64_t removals;
    cache_flusher *flush = FUNCTION(cache_flusher, FUNCTION_FLUSH_CACHE);
    if (removals != exchange()->removals && flush && exchange()->functions[FUNCTION_ADDRESS_SPACE])
        flush(*FUNCTION(void *, FUNCTION_ADDRESS_SPACE), 0, 0);
    removals = exchange()->removals;
}

static void finish(int result)
{
    ((void (*)(long))OWN_ADDRESS(DRIVER_EXIT))(result);
}

static void truestack_handler(int number, void *info, void *context)
{
    (void)number, (void)info;
    flush_after_removal();
    if (exchange()->interface == INTERFACE_CURSOR)
        finish(walk_by_cursor());
    else if (exchange()->interface == INTERFACE_CALLBACK)
        finish(walk_by_callback());
    else
        finish(FUNCTION(backtrace_function, FUNCTION_ENTRY)(
            frame_at(0), (int)exchange()->frame_limit, context, UNW_INIT_SIGNAL_FRAME));
}

/** The loader has run every constructor by now. */
#ifdef __x86_64__
__attribute__((force_align_arg_pointer))
#endif
void truestack_start(void)
{
    signal(SIGPROF, truestack_handler);
    exchange()->personality = (uintptr_t)personality_routine();
    // glibc's backtrace() loads libgcc when it is first called, which a handler must not do.
    if (exchange()->needs_first_call)
        backtrace(NULL, 0);
    finish(0);
}
