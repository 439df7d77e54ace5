#include "emulated/runtimes/hotspot/hotspot.h"

#include "emulated/ports/aarch64/aarch64.h"
#include "emulated/ports/sparcv9/sparcv9.h"
#include "emulated/ports/x86_64/x86_64.h"
#include "emulated/runtimes/hotspot/emitter.h"
#include "support/text.h"

#include <string.h>

enum {
    METHOD_KEYS = TAKES_BCI | TAKES_LOCALS | TAKES_RECURSE,
    COMPILED_KEYS = METHOD_KEYS | TAKES_INLINED | TAKES_REGISTER_LOCALS | TAKES_SIZE | TAKES_CODE,
    NMETHODS = 1 << HOTSPOT_COMPILED | 1 << HOTSPOT_DEOPTIMISED,
    INTERPRETED = 1 << HOTSPOT_INTERPRETED | 1 << HOTSPOT_CALL_VM,
    WAYS_OUT = 1 << HOTSPOT_NATIVE | 1 << HOTSPOT_STUB,
    NOT_ON_SPARC =
        1 << HOTSPOT_CALL_VM | 1 << HOTSPOT_NATIVE_ENTRY | 1 << HOTSPOT_MATH | 1 << HOTSPOT_OSR,

    OPERAND_LIMIT = 8,
    MONITOR_LIMIT = 3,
    IDLE_THREAD_LIMIT = 3,
    /** A prologue bangs each page of its frame with an instruction of its own. */
    COMPILED_SIZE_LIMIT = 64 << 10,
};

static const struct runtime_shape shapes[HOTSPOT_SHAPE_COUNT + 1] = {
    [HOTSPOT_INTERPRETED] = {"hotspot.interpreted", &runtime_hotspot, KIND_INTERPRETED,
                             .takes = METHOD_KEYS, .weight = 6},
    [HOTSPOT_COMPILED] = {"hotspot.compiled", &runtime_hotspot, KIND_COMPILED, "c2", COMPILED_KEYS,
                          .weight = 6},
    [HOTSPOT_DEOPTIMISED] = {"hotspot.deoptimised", &runtime_hotspot, KIND_COMPILED, "c2",
                             COMPILED_KEYS, .weight = 2},
    [HOTSPOT_NATIVE] = {"hotspot.native", &runtime_hotspot, KIND_NATIVE_METHOD,
                        .calls_natively = true, .weight = 1},
    [HOTSPOT_STUB] = {"hotspot.stub", &runtime_hotspot, KIND_STUB, .calls_natively = true,
                      .weight = 1},
    [HOTSPOT_ENTRY] = {"hotspot.entry", &runtime_hotspot, KIND_NATIVE, .is_called_natively = true,
                       .module = HOTSPOT_LIBJVM, .weight = 1},
    [HOTSPOT_RICOCHET] = {"hotspot.ricochet", &runtime_hotspot, KIND_STUB, .weight = 2},
    [HOTSPOT_BLOB] = {"hotspot.blob", &runtime_hotspot, KIND_STUB,
                      .takes = TAKES_CODE | TAKES_BLOB | TAKES_TAIL_CALL, .weight = 4},
    [HOTSPOT_CALL_VM] = {"hotspot.call_vm", &runtime_hotspot, KIND_INTERPRETED,
                         .takes = TAKES_BCI | TAKES_LOCALS, .calls_natively = true, .weight = 2},
    [HOTSPOT_NATIVE_ENTRY] = {"hotspot.native_entry", &runtime_hotspot, KIND_NATIVE_METHOD,
                              .calls_natively = true, .weight = 1},
    [HOTSPOT_MATH] = {"hotspot.math", &runtime_hotspot, KIND_INTERPRETED, .weight = 1},
    [HOTSPOT_OSR] = {"hotspot.osr", &runtime_hotspot, KIND_INTERPRETED,
                     .takes = TAKES_BCI | TAKES_LOCALS | TAKES_TAIL_CALL, .weight = 1},
    [HOTSPOT_LINKER] = {"hotspot.linker", &runtime_hotspot, KIND_STUB, .takes = TAKES_TAIL_CALL,
                        .weight = 2},
};

#define SAMPLE(shape, bytes)                                                                       \
    {                                                                                              \
        &shapes[shape], bytes, sizeof(bytes) - 1                                                   \
    }

static const struct code_sample x86_64_code[] = {
    // push rax; pop rax
    SAMPLE(HOTSPOT_COMPILED, "\x50\x58"),
    // push rbp; mov rbp, rsp; push rbx; pop rbx; leave
    SAMPLE(HOTSPOT_BLOB, "\x55\x48\x89\xe5\x53\x5b\xc9"),
    {0},
};

static const struct code_sample aarch64_code[] = {
    // stp x0, x1, [sp, #-16]!; ldp x0, x1, [sp], #16
    SAMPLE(HOTSPOT_COMPILED, "\xe0\x07\xbf\xa9\xe0\x07\xc1\xa8"),
    // stp x29, x30, [sp, #-16]!; mov x29, sp; ldp x29, x30, [sp], #16
    SAMPLE(HOTSPOT_BLOB, "\xfd\x7b\xbf\xa9\xfd\x03\x00\x91\xfd\x7b\xc1\xa8"),
    {0},
};

static const char *const truth_values[] = {"false", "true", NULL};

static const struct runtime_key keys[HOTSPOT_KEY_COUNT + 1] = {
    [HOTSPOT_IS_C1] = {"compiler", (const char *const[]){"c2", "c1", NULL}, 0,
                       NMETHODS | 1 << HOTSPOT_STUB, "Which compiler made the nmethod or stub."},
    [HOTSPOT_KEEPS_FP] = {"frame_pointer", truth_values, 0, NMETHODS,
                          "The nmethod keeps one, as with `-XX:+PreserveFramePointer`."},
    [HOTSPOT_POLL_IS_ARMED] = {"safepoint", truth_values, 0, NMETHODS,
                               "The poll at the nmethod's return takes its slow path, into the "
                               "SafepointBlob. No effect on SPARC."},
    [HOTSPOT_IS_OSR] =
        {"osr", truth_values, 0, NMETHODS,
         "The nmethod is marked as compiled for a loop. It is still called like any other."},
    [HOTSPOT_ORIGIN] = {"code", (const char *const[]){"jit", "aot", "preloaded", NULL}, 0, NMETHODS,
                        "Where the nmethod came from. It changes only the crash report."},
    [HOTSPOT_OPERANDS] = {"operands", NULL, OPERAND_LIMIT, 1 << HOTSPOT_INTERPRETED,
                          "Words on an interpreted frame's expression stack."},
    [HOTSPOT_MONITORS] = {"monitors", NULL, MONITOR_LIMIT, INTERPRETED,
                          "Monitors that an interpreted frame holds."},
    [HOTSPOT_VALUES] = {"values", (const char *const[]){"plain", "constant", "narrow", NULL}, 0,
                        NMETHODS, "How the nmethod keeps its locals."},
    [HOTSPOT_THROWS] = {"throws", truth_values, 0, NMETHODS | INTERPRETED | WAYS_OUT,
                        "It throws an exception, which its caller catches."},
    [HOTSPOT_INTRINSIC] = {"intrinsic",
                           (const char *const[]){"none", "sums", "constants", "transfers",
                                                 "branches", "registers", "switch", NULL},
                           0, NMETHODS | 1 << HOTSPOT_BLOB, "Ready-made code that moves the sp."},
    [HOTSPOT_MAKES_LEAF_CALLS] = {"leaf_calls", truth_values, 0, NMETHODS,
                                  "Its calls to blobs are no safepoints."},
    [HOTSPOT_STOPS_IN_LOOP] = {"loop_safepoint", truth_values, 0, NMETHODS,
                               "Its first poll enters the SafepointBlob."},
    [HOTSPOT_IS_UNPACKED] = {"unpack", truth_values, 0, 1 << HOTSPOT_DEOPTIMISED,
                             "Its handler enters the DeoptimizationBlob."},
    [HOTSPOT_JDK] = {"vm", (const char *const[]){"jdk17", "jdk21", "jdk25", NULL}, 0,
                     NMETHODS | INTERPRETED, "The whole VM's layouts, on x86_64."},
    [HOTSPOT_DESCRIBES_ONLY_SAFEPOINTS] = {"scopes",
                                           (const char *const[]){"all", "safepoints", NULL}, 0,
                                           NMETHODS, "What every nmethod's PcDescs describe."},
    [HOTSPOT_IS_SEGMENTED] = {"segmented", truth_values, 0, NMETHODS, "The VM has two code heaps."},
    [HOTSPOT_IDLE_THREADS] = {"threads", NULL, IDLE_THREAD_LIMIT, NMETHODS | INTERPRETED,
                              "Idle threads in the VM's list."},
};

const char *hotspot_method_name(const struct scope *scope, struct arena *arena)
{
    if (!strchr(scope->method, '.'))
        return arena_format(arena, "Main.%s", scope->method);
    char *name = arena_string(arena, scope->method);
    for (char *letter = strrchr(name, '.'); letter-- > name;)
        if (*letter == '/')
            *letter = '.';
    return name;
}

int32_t hotspot_return_bci(const struct function *function, size_t scope)
{
    if (scope + 1 < function->scope_count)
        return (int32_t)function->scopes[scope].bci + INVOKE_SIZE;
    return scopes_call_bci(function, hotspot_call_count(function));
}

enum hotspot_bytecode hotspot_call_bytecode(const struct function *function, size_t call)
{
    if (hotspot_shape_of(function) != HOTSPOT_CALL_VM)
        return BYTECODE_INVOKESTATIC;
    // A branch whose counter overflows, and an allocation's slow path.
    return call % 2 ? BYTECODE_NEW : BYTECODE_GOTO;
}

static bool check(const struct function *function, struct error *error)
{
    for (size_t i = 0; i < function->scope_count; i++) {
        const char *method = function->scopes[i].method;
        if (method && strchr(method, '('))
            return FAIL_AT(error, function->name.place,
                           "'%s' has a signature; HotSpot's methods are named as in pkg.Class.run",
                           method);
    }
    // Walkers would take it for one of these, and look for fields that it lacks.
    static const char *const reserved[] = {"nmethod", "native nmethod", "Interpreter"};
    for (size_t i = 0; function->blob && i < COUNT_OF(reserved); i++)
        if (starts_with(function->blob, reserved[i]))
            return FAIL_AT(error, function->name.place,
                           "'%s' is the name of a method's blob; to put code in a method, give "
                           "'asm' to a hotspot.compiled frame",
                           reserved[i]);
    if (function->size > COMPILED_SIZE_LIMIT)
        return FAIL_AT(error, function->name.place,
                       "'%s' has a size of %u; a %s frame's limit is %d", function->name.text,
                       function->size, function->managed->name, COMPILED_SIZE_LIMIT);
    if (hotspot_shape_of(function) == HOTSPOT_MATH && function->call_count)
        return FAIL_AT(error, function->name.place, "'%s' is a %s frame, which takes no 'calls'",
                       function->name.text, function->managed->name);
    if (runtime_shape_bit(function->managed) & (1 << HOTSPOT_OSR | 1 << HOTSPOT_LINKER) &&
        !function->tail_call.text)
        return FAIL_AT(error, function->name.place, "'%s' is a %s frame, so it needs 'tail_call'",
                       function->name.text, function->managed->name);
    if (hotspot_shape_of(function) == HOTSPOT_NATIVE_ENTRY && !function->call_count)
        return FAIL_AT(error, function->name.place, "'%s' is a native method, so it needs 'calls'",
                       function->name.text);
    return hotspot_shape_of(function) != HOTSPOT_DEOPTIMISED || hotspot_call_count(function) ||
           FAIL_AT(error, function->name.place,
                   "'%s' is deoptimised while it waits in a call, so it needs 'calls'",
                   function->name.text);
}

const struct hotspot_port *hotspot_port_for(const struct arch *arch)
{
    static const struct hotspot_port *const ports[] = {&hotspot_x86_64, &hotspot_aarch64,
                                                       &hotspot_sparcv9};
    for (size_t i = 0; i < COUNT_OF(ports); i++)
        if (strcmp(ports[i]->arch->name, arch->name) == 0) // With PE modules it is a copy.
            return ports[i];
    return NULL;
}

const struct runtime runtime_hotspot = {
    .name = "hotspot",
    .reference = "hotspot",
    .shapes = shapes,
    .way_in = &shapes[HOTSPOT_ENTRY],
    .way_out = &shapes[HOTSPOT_NATIVE],
    .modules =
        (const struct module_description[]){
            [HOTSPOT_CODE_CACHE] = {.name.text = "CodeCache", .is_anonymous = true},
            [HOTSPOT_LIBJVM] = {.name.text = "libjvm.so"},
            {.base = 0},
        },
    .keys = keys,
    .ports =
        (const struct runtime_port[]){
            {&arch_x86_64, hotspot_emit_code, hotspot_emit_data, 1 << HOTSPOT_RICOCHET,
             x86_64_code},
            {&arch_aarch64, hotspot_emit_code, hotspot_emit_data, 1 << HOTSPOT_RICOCHET,
             aarch64_code},
            {&arch_sparcv9, hotspot_emit_code, hotspot_emit_data, .absent_shapes = NOT_ON_SPARC},
            {0},
        },
    .formats = (const struct runtime_format[]){{"hs_err", .list = hotspot_list_hs_err},
                                               {"slots", .print = hotspot_print_slots,
                                                .list_answer = hotspot_list_answers_slots},
                                               {0}},
    .state_size = sizeof(struct hotspot_state),
    .check = check,
    .describe = hotspot_describe,
};
