# The engine that the targets in fuzz/targets are built for. docs/afl.md has the commands.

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
