# The engine that the targets in fuzz/targets are built for. fuzz/README.md has the commands.

set(TRUESTACK_FUZZER "" CACHE STRING "Instrument everything, for `afl` or `libfuzzer`")

if(TRUESTACK_FUZZER STREQUAL "libfuzzer")
    if(NOT CMAKE_C_COMPILER_ID STREQUAL "Clang")
        message(FATAL_ERROR "TRUESTACK_FUZZER=libfuzzer needs -DCMAKE_C_COMPILER=clang")
    endif()
    add_compile_options(-fsanitize=fuzzer-no-link)
    add_link_options(-fsanitize=fuzzer-no-link)
elseif(TRUESTACK_FUZZER STREQUAL "afl")
    if(NOT CMAKE_C_COMPILER MATCHES "afl-[^/]*$")
        message(FATAL_ERROR "TRUESTACK_FUZZER=afl needs -DCMAKE_C_COMPILER=afl-clang-fast")
    endif()
elseif(TRUESTACK_FUZZER)
    message(FATAL_ERROR "TRUESTACK_FUZZER is `afl`, `libfuzzer` or empty")
endif()

# `truestack fuzz --afl` needs parts of AFL++ at build time. An instrumented tree has no use for it.
if(NOT TRUESTACK_FUZZER)
    find_program(TRUESTACK_AFL_COMPILER afl-clang-fast)
endif()
if(TRUESTACK_AFL_COMPILER)
    cmake_path(GET TRUESTACK_AFL_COMPILER PARENT_PATH afl_bin)
    set(afl_folders ${afl_bin} ${afl_bin}/../lib/afl)
    find_file(TRUESTACK_AFL_RUNTIME afl-compiler-rt.o HINTS ${afl_folders} REQUIRED)
    find_file(TRUESTACK_AFL_DRIVER libAFLDriver.a HINTS ${afl_folders} REQUIRED)
    execute_process(
        COMMAND ${TRUESTACK_AFL_COMPILER}
                -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so
        OUTPUT_VARIABLE CLANG_ASAN_RUNTIME OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
elseif(TRUESTACK_TESTS AND NOT TRUESTACK_FUZZER)
    message(FATAL_ERROR "The tests need afl-clang-fast: install afl++")
endif()

# An instrumented plug-in finds these in the program that loads it.
set(AFL_EXPORTS LINKER:--export-dynamic-symbol=__afl_*
                LINKER:--export-dynamic-symbol=__sanitizer_cov_*)
