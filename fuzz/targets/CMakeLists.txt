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
truestack_fuzz_target(object truestack_emulated)
truestack_fuzz_target(walkers truestack_emulated cfi_walker)
target_sources(fuzz-walkers PRIVATE ${PROJECT_SOURCE_DIR}/unwinders/fp/fp.c)
add_custom_target(fuzz-parsers DEPENDS fuzz-scenario fuzz-elf fuzz-object fuzz-walkers)

add_executable(make-seeds EXCLUDE_FROM_ALL make_seeds.c)
truestack_strict_warnings(make-seeds)
target_link_libraries(make-seeds PRIVATE truestack_harness)
set_target_properties(make-seeds PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzz)
