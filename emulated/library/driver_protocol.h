/*
 * What the host shares with the driver, the guest program in unwinders/guest that calls an
 * unwinder. Members have 64 bits in any guest, and its byte order.
 */
#pragma once

#include <stdint.h>

/** Distances from the start of the driver's process, in units that suit the size of a word. */
enum driver_place {
    DRIVER_START = 0,
    DRIVER_INTERPRETER = 0x20,
    DRIVER_VDSO = 0x2f,
    DRIVER_MAPPINGS = 0x30,
    /** No checkpoint has what lies above. */
    DRIVER_STACK_END = 0x200,
    /** Nothing is mapped here. The driver calls it when it is ready, and with each walk's result.
     */
    DRIVER_EXIT = 0x20e,
    /** Nor here. A handler of SIGSEGV calls it for a fault that is fatal. */
    DRIVER_FATAL_EXIT = 0x20f,
    /** The struct driver_exchange. */
    DRIVER_EXCHANGE = 0x210,
    DRIVER_SIGNAL_STACK = 0x220,
    /** They are made of the guest's words. */
    DRIVER_FRAMES = 0x230,
    /** Each struct driver_fde. */
    DRIVER_FDES = 0x3c0,
    DRIVER_END = 0x400,
};

/** With 64 bits, between a scenario's modules and the stacks. With 32, between those and the
 * filler. */
static inline uint64_t driver_address(unsigned word_size, enum driver_place place)
{
    return word_size == sizeof(uint64_t) ? 0x7800000000 + ((uint64_t)place << 24)
                                         : 0xc8000000 + ((uint64_t)place << 17);
}

static inline int driver_spans(unsigned word_size, uint64_t address)
{
    return address >= driver_address(word_size, DRIVER_START) &&
           address < driver_address(word_size, DRIVER_END);
}

/** For guest code. */
#define OWN_ADDRESS(place) ((uintptr_t)driver_address(sizeof(void *), place))

enum driver_interface {
    /** int (void **pcs, int size, void *context), which suits backtrace() and unw_backtrace2(). */
    INTERFACE_BACKTRACE,
    /** _Unwind_Backtrace() */
    INTERFACE_CALLBACK,
    /** unw_init_local() and unw_step() */
    INTERFACE_CURSOR,
};

enum driver_function {
    /** The one that does the walk, or a step of it. */
    FUNCTION_ENTRY,
    FUNCTION_GET_CONTEXT,
    FUNCTION_INIT_CURSOR,
    FUNCTION_GET_PC,
    FUNCTION_GET_CFA,
    FUNCTION_GET_REGISTER,
    /** EHABI's __gnu_unwind_frame(), with which a personality routine steps over its frame. */
    FUNCTION_UNWIND_FRAME,
    FUNCTION_FLUSH_CACHE,
    /** A variable: the argument of the last. */
    FUNCTION_ADDRESS_SPACE,
    FUNCTION_COUNT,
};

/** The words of a frame. An interface that gives only pcs has only the first. */
enum driver_frame_word {
    FRAME_PC,
    FRAME_SP,
    /** Bit i is set if register i follows. */
    FRAME_KNOWN,
    FRAME_REGISTERS,
};

/** Stands for each pc, so that the frames stored before a crash can be told from the rest. */
#define DRIVER_NOT_STORED UINT64_C(0x5ad15ad15ad15ad1)

enum {
    DRIVER_REGISTER_LIMIT = 16,
    DRIVER_MODULE_LIMIT = 4096,
    DRIVER_RANGE_LIMIT = 4096,
    DRIVER_PATH_SIZE = 288,
};

/** An .eh_frame_hdr with no search table, which only says where to begin a linear search. */
struct stand_in_header {
    uint8_t encodings[4];
    uint8_t eh_frame[8];
    uint8_t padding[4];
};

struct driver_fde {
    uint64_t start;
    uint64_t end;
    /** It leads straight to this FDE. */
    struct stand_in_header header;
};

struct driver_module {
    uint64_t start;
    uint64_t end;
    uint64_t load_bias;
    uint64_t program_headers;
    uint64_t program_header_count;
    uint64_t eh_frame_hdr;
    /** Of .ARM.exidx. */
    uint64_t exidx;
    uint64_t exidx_size;
    /** For a module that has only .eh_frame. */
    struct stand_in_header stand_in_header;
    /** How many of DRIVER_FDES are this module's, in order of address. Only one has any. */
    uint64_t fde_count;
    char path[DRIVER_PATH_SIZE];
};

/** A memcpy() or memset(). The host acts when `is_done` is read, and may decline. */
struct driver_transfer {
    uint64_t target;
    /** For a fill, the byte, which is below any address. */
    uint64_t source;
    uint64_t size;
    uint64_t is_done;
};

struct driver_exchange {
    /** The library is glibc, whose backtrace() must be called once before any signal. */
    uint64_t needs_first_call;
    /** Set by the driver, or 0: what runs when the unwinder calls code of the snapshot's. */
    uint64_t personality;
    uint64_t interface;
    /** 0 for one that the library lacks. */
    uint64_t functions[FUNCTION_COUNT];
    /* The library's numbers for registers. */
    uint64_t pc_register;
    uint64_t sp_register;
    uint64_t register_count;
    uint64_t registers[DRIVER_REGISTER_LIMIT];

    uint64_t frame_limit;
    /** The walk is in the sandbox, where nobody answers a transfer or a system call. */
    uint64_t is_native;
    struct driver_transfer transfer;
    /** How often modules have come and gone, as dl_iterate_phdr() tells it. */
    uint64_t additions;
    uint64_t removals;
    uint64_t module_count;
    /** The snapshot's, in order of address. */
    struct driver_module modules[DRIVER_MODULE_LIMIT];
    /** For native walks: the snapshot's mappings, in order of address. The last may be several. */
    uint64_t range_count;
    struct driver_range {
        uint64_t start;
        uint64_t end;
    } ranges[DRIVER_RANGE_LIMIT];
};
