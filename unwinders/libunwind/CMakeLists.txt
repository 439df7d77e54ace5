# Also a project of its own: cmake -S unwinders/libunwind -B DIR -DROOT=PREFIX [-DARCH=aarch64]
cmake_minimum_required(VERSION 3.20)

if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    project(truestack_libunwind LANGUAGES C)
    include(../cmake/Standalone.cmake)
    set(ARCH ${CMAKE_SYSTEM_PROCESSOR} CACHE STRING "The target that libunwind was configured for")
    # libunwind's names for the architectures, where they are not ours.
    set(name_of_riscv64 riscv)
    set(name_of_sparcv9 sparc64)
    set(target ${ARCH})
    set(host ${CMAKE_SYSTEM_PROCESSOR})
    foreach(arch target host)
        if(DEFINED name_of_${${arch}})
            set(${arch} ${name_of_${${arch}}})
        endif()
    endforeach()
    adapt_header(libunwind-common.h)
    adapt_header(libunwind-${target}.h)
    adapt_library(libunwind-${target}.so src/.libs)
    if(target STREQUAL host)
        adapt_library(libunwind.so src/.libs)
    else()
        target_compile_definitions(adapted INTERFACE UNW_REMOTE_ONLY)
        if(target STREQUAL "riscv")
            # Its header takes the registers' sizes from the compiler, even a host's.
            target_compile_definitions(adapted INTERFACE __riscv_xlen=64 __riscv_flen=64)
        endif()
    endif()
    target_compile_definitions(adapted INTERFACE LIBUNWIND_HEADER=<libunwind-${target}.h>)
    set(library adapted)
    adapt_file(libunwind-common.h "include;include/${CMAKE_LIBRARY_ARCHITECTURE}"
               TRUESTACK_LIBUNWIND_COMMON)
else()
    set(library PkgConfig::TRUESTACK_ADAPTED_libunwind)
    find_file(TRUESTACK_LIBUNWIND_COMMON libunwind-common.h
              HINTS ${TRUESTACK_ADAPTED_libunwind_INCLUDEDIR} REQUIRED)
endif()

truestack_plugin(libunwind SOURCES libunwind.c search_table.c
                 LIBRARIES ${library} truestack_tables)

# Only newer versions ask for the signing mask, and snapshots share a version number.
file(STRINGS ${TRUESTACK_LIBUNWIND_COMMON} asks_for_mask REGEX "ptrauth_insn_mask")
if(asks_for_mask)
    target_compile_definitions(truestack_unwinder_libunwind PRIVATE HAVE_PTRAUTH_INSN_MASK)
endif()
