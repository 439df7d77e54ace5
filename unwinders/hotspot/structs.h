/* What libjvm publishes about itself, in gHotSpotVMStructs and gHotSpotVMTypes. */
#pragma once

#include "hotspot/guest.h"

/** The first JDK with each change. */
enum {
    HS_OLDEST_VERSION = 17,
    HS_NO_ZEROS = 20,
    HS_NARROW_LEVEL = 21,
    HS_RELATIVE_LOCALS = 21,
    HS_RELATIVE_LAST_SP = 22,
    /** Blobs give offsets for addresses, and an nmethod's tables have left the code cache. */
    HS_SEPARATE_TABLES = 25,
};

/** A member is the offset of a field, the address of a static field, or a type's `size`. */
struct hs_structs {
    struct {
        uint64_t code_heaps, interpreter, call_stub_return, threads, flags, flag_count;
        uint64_t narrow_oop_base, narrow_oop_shift, version;
    } statics;
    struct {
        uint64_t length, data;
    } array;
    struct {
        uint64_t memory, segment_map, log2_segment_size;
    } heap;
    struct {
        uint64_t low, high;
    } space;
    struct {
        uint64_t size, is_used;
    } block;
    struct {
        uint64_t name, frame_complete, frame_size, oop_maps, code_begin, code_end;
        uint64_t code_offset, data_offset, mutable_data, relocation_size;
    } blob;
    struct {
        uint64_t method, scopes, deopt_handler, handle_deopt_handler, original_pc;
        uint64_t stubs, exception_handler;
        uint64_t oops, metadata, pc_descs, dependencies, immutable_data, level;
    } nmethod;
    struct {
        uint64_t size, pc, scope;
    } pc_desc;
    struct {
        uint64_t size, count;
    } oop_maps;
    struct {
        uint64_t size, pc;
    } oop_map_pair;
    struct {
        uint64_t buffer, end;
    } queue;
    struct {
        uint64_t size, length, description;
    } codelet;
    struct {
        uint64_t constant_part, access_flags;
    } method;
    struct {
        uint64_t size, constants, words, flags, code_size, name, max_locals;
    } const_method;
    struct {
        uint64_t size, holder;
    } pool;
    struct {
        uint64_t name;
    } klass;
    struct {
        uint64_t length, body;
    } symbol;
    struct {
        uint64_t size, start, length, name, descriptor, slot;
    } variable;
    struct {
        uint64_t size;
    } exception_entry, checked_exception, parameter;
    struct {
        uint64_t length, threads;
    } thread_list;
    struct {
        uint64_t anchor, stack_base, stack_size, poll_pc;
    } thread;
    struct {
        uint64_t anchor;
    } call_wrapper;
    struct {
        /** SPARC has no `fp`. */
        uint64_t sp, pc, fp;
    } anchor;
    struct {
        uint64_t size, name, address;
    } flag;

    /** Such as 17. */
    int32_t version;
    /** -XX:+DebugNonSafepoints: PcDescs describe every instruction, and not only safepoints. */
    bool describes_every_pc;
};

bool hs_is_libjvm(const struct truestack_module *module);

/** Fails `guest` if the tables lack something. */
void hs_read_structs(struct hs_guest *guest, const struct truestack_module *libjvm,
                     struct hs_structs *structs);
