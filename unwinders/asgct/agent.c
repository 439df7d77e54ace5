/*
 * Guest code: a JVMTI agent that prepares a JVM for AsyncGetCallTrace, as a profiler does. Its
 * signal handlers are never installed. The host enters them, in a copy of the process.
 */
#include "emulated/library/asgct_protocol.h"
#include "jvmti.h"

#include <stddef.h>

enum {
    /** POSIX's least PTHREAD_KEYS_MAX. HotSpot's key is among the first. */
    KEY_LIMIT = 128,
    /** More than a JavaThread takes. */
    THREAD_SIZE_LIMIT = 4096,
};

struct call_trace {
    void *env;
    int count;
    struct asgct_frame *frames;
};

void AsyncGetCallTrace(struct call_trace *trace, int depth, void *context);
int JVM_handle_linux_signal(int number, void *info, void *context, int aborts_if_unrecognised);
void *pthread_getspecific(unsigned key);
int Agent_OnLoad(struct interface *loading_vm, const char *options, void *reserved);

struct asgct_handlers truestack_handlers;
static struct interface *vm;
static unsigned thread_key;

static void take_sample(int number, void *info, void *context)
{
    (void)number, (void)info;
    struct asgct_sample *sample = (struct asgct_sample *)OWN_ADDRESS(DRIVER_FRAMES);
    struct call_trace trace = {.frames = sample->frames};
    // In a thread that is new to the VM, GetEnv() would allocate its thread-local storage.
    if (pthread_getspecific(thread_key))
        CALL(GetEnv, GET_ENV, vm, (void *)&trace.env, JNI_VERSION_1_2);
    AsyncGetCallTrace(&trace, ASGCT_DEPTH, context);
    sample->count = (uint64_t)trace.count;
}

/** The VM tries addresses with SafeFetch, and expects its own handler to mend the fault. */
static void handle_fault(int number, void *info, void *context)
{
    if (!JVM_handle_linux_signal(number, info, context, 0))
        ((any_function *)OWN_ADDRESS(DRIVER_FATAL_EXIT))();
}

static int enable(struct interface *jvmti, enum jvmti_event event)
{
    return CALL(SetEventNotificationMode, SET_EVENT_NOTIFICATION_MODE, jvmti, JVMTI_ENABLE, event,
                NULL);
}

/** A walk cannot make jmethodIDs, so each must have been asked for. */
static void make_method_ids(struct interface *jvmti, void *env, void *thread, void *class)
{
    (void)env, (void)thread;
    int count = 0;
    void **methods = NULL;
    if (CALL(GetClassMethods, GET_CLASS_METHODS, jvmti, class, &count, &methods) == 0)
        CALL(Deallocate, DEALLOCATE, jvmti, (void *)methods);
}

/** A JNIEnv lies inside its JavaThread, which HotSpot keeps under a key of pthreads. */
static void find_thread_key(const void *env)
{
    while (thread_key + 1 < KEY_LIMIT &&
           (uintptr_t)env - (uintptr_t)pthread_getspecific(thread_key) >= THREAD_SIZE_LIMIT)
        thread_key++;
}

static void start_sampling(struct interface *jvmti, void *env, void *thread)
{
    int count = 0;
    void **classes = NULL;
    if (CALL(GetLoadedClasses, GET_LOADED_CLASSES, jvmti, &count, &classes) != 0)
        return;
    for (int i = 0; i < count; i++)
        make_method_ids(jvmti, env, thread, classes[i]);
    CALL(Deallocate, DEALLOCATE, jvmti, (void *)classes);
    find_thread_key(env);
    truestack_handlers.fault = (uintptr_t)handle_fault;
    truestack_handlers.sample = (uintptr_t)take_sample;
}

/** An event with no callback does not count as enabled. */
static void ignore_event(void) {}

/**
 * AsyncGetCallTrace refuses to work without the events for loaded classes. Those for compiled
 * methods make the compilers describe every instruction, as -XX:+DebugNonSafepoints does.
 */
int Agent_OnLoad(struct interface *loading_vm, const char *options, void *reserved)
{
    (void)options, (void)reserved;
    static const uint32_t capabilities[4] = {1U << CAN_GENERATE_COMPILED_METHOD_LOAD_EVENTS};
    static any_function *const callbacks[] = {
        [EVENT_VM_INIT - EVENT_FIRST] = (any_function *)start_sampling,
        [EVENT_CLASS_LOAD - EVENT_FIRST] = ignore_event,
        [EVENT_CLASS_PREPARE - EVENT_FIRST] = (any_function *)make_method_ids,
        [EVENT_COMPILED_METHOD_LOAD - EVENT_FIRST] = ignore_event,
    };
    struct interface *jvmti = NULL;
    vm = loading_vm;
    return CALL(GetEnv, GET_ENV, vm, (void *)&jvmti, JVMTI_VERSION_1_0) ||
           CALL(AddCapabilities, ADD_CAPABILITIES, jvmti, capabilities) ||
           CALL(SetEventCallbacks, SET_EVENT_CALLBACKS, jvmti, callbacks, sizeof callbacks) ||
           enable(jvmti, EVENT_VM_INIT) || enable(jvmti, EVENT_CLASS_LOAD) ||
           enable(jvmti, EVENT_CLASS_PREPARE) || enable(jvmti, EVENT_COMPILED_METHOD_LOAD);
}
