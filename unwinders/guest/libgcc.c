/* Guest code: backtrace() on libgcc's _Unwind_Backtrace(). It repairs nothing. */
#include <unwind.h>

#ifdef __ARM_EABI__
// EHABI has no way to register generated code.
static void register_frames(void) {}
#else
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the name is libgcc's.
void __register_frame(void *eh_frame);

/** The .eh_frame of each piece of generated code, and then NULL. After a change, all starts anew.
 */
void *truestack_registered_frames[33];

static void register_frames(void)
{
    static void **next = truestack_registered_frames;
    while (*next)
        __register_frame(*next++);
}
#endif

struct frames {
    _Unwind_Ptr *pcs;
    int size;
    int count;
};

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *argument)
{
    struct frames *frames = argument;
    int is_interrupted = 0;
    _Unwind_Ptr pc = _Unwind_GetIPInfo(context, &is_interrupted);
    // After the root, libgcc gives one more frame, whose pc is 0.
    if (pc == 0 && !is_interrupted)
        return _URC_NO_REASON;
    frames->pcs[frames->count++] = pc;
    return frames->count < frames->size ? _URC_NO_REASON : _URC_END_OF_STACK;
}

int backtrace(void **pcs, int size)
{
    struct frames frames = {(_Unwind_Ptr *)pcs, size, 0};
    register_frames();
    _Unwind_Reason_Code code = _Unwind_Backtrace(add_frame, &frames);
#ifdef __ARM_EABI__
    // Every walk ends so, whether or not at the root.
    code = code == _URC_FAILURE ? _URC_END_OF_STACK : code;
#endif
    return code == _URC_END_OF_STACK || frames.count == size ? frames.count : -1;
}
