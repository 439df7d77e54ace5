# The suite that `truestack::` names in a build tree: links to all in scenarios/, and beside them
# compiled/, with a scenario and a program for each architecture and compiler.
set(suite ${CMAKE_CURRENT_BINARY_DIR}/scenarios)
file(MAKE_DIRECTORY ${suite}/compiled)
file(CREATE_LINK ${suite} ${PROJECT_BINARY_DIR}/bundled-scenarios SYMBOLIC)

file(GLOB old_links ${suite}/*)
list(REMOVE_ITEM old_links ${suite}/compiled)
file(REMOVE ${old_links} ${suite}/.truestack-suite)
set(sources ${PROJECT_SOURCE_DIR}/scenarios)
file(GLOB entries RELATIVE ${sources} CONFIGURE_DEPENDS ${sources}/*)
foreach(entry IN LISTS entries)
    file(CREATE_LINK ${sources}/${entry} ${suite}/${entry} SYMBOLIC)
endforeach()

find_program(TRUESTACK_GUEST_CLANG clang)
mark_as_advanced(TRUESTACK_GUEST_CLANG)

set(bare ${PROJECT_SOURCE_DIR}/corpus/bare)
file(GLOB bare_sources ${bare}/*)
set(common_flags -O2 -ffreestanding -fno-stack-protector -fstack-clash-protection -nostdlib -static
                 -Wl,--build-id)
# A package must not name the build's folders, and with -g clang 14 does so for assembly.
set(debug_frame_gcc -g -ffile-prefix-map=${PROJECT_SOURCE_DIR}=.
                    -ffile-prefix-map=${PROJECT_BINARY_DIR}=.)
set(debug_frame_clang -fforce-dwarf-frame)
# Position-independent code names its personality through a pointer.
set(flags_x86_64 -fPIE)
set(flags_aarch64 -fPIE)
set(flags_riscv64 -fPIE)
# ARM's DWARF is in .debug_frame. Earlier CPUs call libgcc to divide.
set(flags_arm -fno-pie -march=armv7ve+fp)
set(flags_arm-gcc ${debug_frame_gcc})
set(flags_arm-clang ${debug_frame_clang})
set(flags_sparcv9-gcc -fno-pie)
set(flags_sparcv9-clang -fno-pie -fintegrated-as)

# Adds NAME-ARCH-COMPILER and its scenario, from NAME.yaml.in. Further arguments go to `driver`.
function(truestack_compiled_scenario name)
    set(program ${name}-${arch}-${compiler})
    set(output ${suite}/compiled/${program})
    configure_file(${name}.yaml.in ${output}.yaml @ONLY)
    set(command ${driver} ${common_flags} ${flags_${arch}} ${flags_${arch}-${compiler}}
                ${bare}/start.S ${ARGN})
    add_custom_command(OUTPUT ${program}.stamp DEPENDS ${bare_sources} frames.c compile.cmake
        COMMAND ${CMAKE_COMMAND} "-DCOMMAND=${command}" -DOUTPUT=${output} -DNEEDS=${needs}
                -P ${CMAKE_CURRENT_SOURCE_DIR}/compile.cmake
        COMMAND ${CMAKE_COMMAND} -E touch ${program}.stamp
        COMMENT "Compiling the bundled program ${program}" VERBATIM)
    set(stamps ${stamps} ${program}.stamp PARENT_SCOPE)
endfunction()

set(stamps)
set(arches x86_64 aarch64 sparcv9 riscv64 arm)
set(triples x86_64-linux-gnu aarch64-linux-gnu sparc64-linux-gnu riscv64-linux-gnu
            arm-linux-gnueabihf)
foreach(arch triple IN ZIP_LISTS arches triples)
    set(driver_gcc ${TRUESTACK_GUEST_GCC_${arch}})
    set(needs_gcc ${triple}-gcc)
    set(driver_clang ${TRUESTACK_GUEST_CLANG} --target=${triple} -Qunused-arguments)
    set(needs_clang clang)
    foreach(compiler gcc clang)
        set(driver ${driver_${compiler}})
        set(needs ${needs_${compiler}})
        # Nothing throws, so the tables and the landing pads need only these names.
        truestack_compiled_scenario(frames ${CMAKE_CURRENT_SOURCE_DIR}/frames.c -I${bare}/..
            -Wl,--defsym=__gcc_personality_v0=exit_program,--defsym=_Unwind_Resume=exit_program
            -Wl,--defsym=abort=exit_program
            -fexceptions -fasynchronous-unwind-tables -Wl,--eh-frame-hdr)
        truestack_compiled_scenario(debug-frame ${bare}/exits.c -DDEBUG_FRAME_ONLY
            ${debug_frame_${compiler}}
            -fno-exceptions -fno-asynchronous-unwind-tables -fno-unwind-tables)
    endforeach()
endforeach()
add_custom_target(truestack_compiled_scenarios DEPENDS ${stamps})
add_dependencies(truestack truestack_compiled_scenarios)
