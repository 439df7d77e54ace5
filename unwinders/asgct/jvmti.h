/* The little of JNI and JVMTI that the agent uses, by the numbers in their specifications. */
#pragma once

#include <stdint.h>

enum {
    JNI_VERSION_1_2 = 0x00010002,
    JVMTI_VERSION_1_0 = 0x30010000,
    JVMTI_ENABLE = 1,
    /** A bit of jvmtiCapabilities. */
    CAN_GENERATE_COMPILED_METHOD_LOAD_EVENTS = 27,
};

enum jvmti_event {
    EVENT_FIRST = 50,
    EVENT_VM_INIT = 50,
    EVENT_CLASS_LOAD = 55,
    EVENT_CLASS_PREPARE = 56,
    EVENT_COMPILED_METHOD_LOAD = 68,
};

typedef void any_function(void);

/** A JavaVM or a jvmtiEnv. */
struct interface {
    any_function *const *functions;
};

/* Each function's type, and its position. JVMTI counts those from 1, and JNI from 0. */

typedef int GetEnv(struct interface *vm, void *env, int version);
typedef int SetEventNotificationMode(struct interface *jvmti, int mode, int event, void *thread,
                                     ...);
typedef int Deallocate(struct interface *jvmti, void *memory);
typedef int GetClassMethods(struct interface *jvmti, void *class, int *count, void ***methods);
typedef int GetLoadedClasses(struct interface *jvmti, int *count, void ***classes);
typedef int SetEventCallbacks(struct interface *jvmti, any_function *const *callbacks, int size);
typedef int AddCapabilities(struct interface *jvmti, const uint32_t capabilities[4]);

enum {
    GET_ENV = 6,
    SET_EVENT_NOTIFICATION_MODE = 2 - 1,
    DEALLOCATE = 47 - 1,
    GET_CLASS_METHODS = 52 - 1,
    GET_LOADED_CLASSES = 78 - 1,
    SET_EVENT_CALLBACKS = 122 - 1,
    ADD_CAPABILITIES = 142 - 1,
};

#define CALL(type, index, interface, ...)                                                          \
    ((type *)(interface)->functions[index])(interface, __VA_ARGS__)
