# Each target is the program fuzz/fuzz-NAME. With no TRUESTACK_FUZZER it only replays files.
function(truestack_fuzz_target name)
    add_executable(fuzz-${name} ${name}.c)
    truestack_strict_warnings(fuzz-${name})
    target_link_libraries(fuzz-${name} PRIVATE ${ARGN})
    set_target_properties(fuzz-${name} PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzz)
    if(TRUESTACK_FUZZER)
        # afl-clang-fast takes this to mean its own driver.
        target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
    else()
        target_sources(fuzz-${name} PRIVATE replay.c)
    endif()
endfunction()

truestack_fuzz_target(scenario truestack_harness)
truestack_fuzz_target(elf truestack_emulated)
truestack_fuzz_target(pe truestack_emulated)
target_sources(fuzz-elf PRIVATE module.c)
target_sources(fuzz-pe PRIVATE module.c)
truestack_fuzz_target(win64 truestack_emulated win64_walker)
truestack_fuzz_target(core truestack_emulated)
truestack_fuzz_target(object truestack_emulated)
truestack_fuzz_target(walkers truestack_emulated cfi_walker)
target_sources(fuzz-walkers PRIVATE ${PROJECT_SOURCE_DIR}/unwinders/fp/fp.c)
add_custom_target(fuzz-parsers DEPENDS fuzz-scenario fuzz-elf fuzz-core fuzz-pe fuzz-win64 fuzz-object fuzz-walkers)

truestack_fuzz_target(unwinder truestack_fuzz)

# For `truestack fuzz --afl`: that target with AFL++'s driver but no instrumentation of its own,
# and in afl/unwinders a twin of each built-in plug-in, which is all that is instrumented.
if(AFL_COMPILER)
    add_executable(afl-unwinder unwinder.c ${AFL_RUNTIME})
    truestack_strict_warnings(afl-unwinder)
    target_link_libraries(afl-unwinder PRIVATE ${AFL_DRIVER} truestack_fuzz)
    set_target_properties(afl-unwinder PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzz)

    # afl-fuzz loads this, and has no sanitizer's runtime.
    add_library(afl-mutator MODULE mutator.c)
    truestack_strict_warnings(afl-mutator)
    target_include_directories(afl-mutator PRIVATE
        $<TARGET_PROPERTY:truestack_support,INTERFACE_INCLUDE_DIRECTORIES>)
    target_compile_options(afl-mutator PRIVATE -fno-sanitize=all)
    target_link_options(afl-mutator PRIVATE -fno-sanitize=all)
    set_target_properties(afl-mutator PROPERTIES
        PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzz)
    add_dependencies(afl-unwinder afl-mutator)

    include(ExternalProject)
    ExternalProject_Add(afl-twins
        SOURCE_DIR ${PROJECT_SOURCE_DIR}
        BINARY_DIR ${PROJECT_BINARY_DIR}/afl
        CMAKE_ARGS --log-level=WARNING -DCMAKE_C_COMPILER=${AFL_COMPILER} -DTRUESTACK_FUZZER=afl
        BUILD_COMMAND ${CMAKE_COMMAND} --build . --target truestack_unwinders
        BUILD_ALWAYS TRUE
        INSTALL_COMMAND ""
        LOG_CONFIGURE TRUE
        LOG_BUILD TRUE
        LOG_OUTPUT_ON_FAILURE TRUE)
endif()

add_executable(make-seeds EXCLUDE_FROM_ALL make_seeds.c)
truestack_strict_warnings(make-seeds)
target_link_libraries(make-seeds PRIVATE truestack_harness)
set_target_properties(make-seeds PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzz)
