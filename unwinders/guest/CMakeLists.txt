# Code that runs inside the guest, for each architecture whose gcc is installed:
#   driver/ARCH            the program that calls any such unwinder
#   driver/ARCH-binder     the one that finds a called library's imports
#   driver/ARCH-sandbox    the one that runs the driver's code natively, on such a host
#   libgcc.guest/ARCH.so   the built-in unwinder, with that gcc's own libgcc_eh.a
#   libgcc.guest/version   the versions of those compilers
# In place of the programs and the library, ARCH.missing names the Debian package that they need.
set(libgcc_folder ${TRUESTACK_PLUGIN_DIR}/libgcc.guest)
set(driver_folder ${TRUESTACK_PLUGIN_DIR}/driver)
set(libgcc_versions "")
file(MAKE_DIRECTORY ${libgcc_folder} ${driver_folder})

function(truestack_guest_file output compiler)
    add_custom_command(OUTPUT ${output}
        COMMAND ${compiler} -std=c11 -O2 -Wall -Wextra -fPIC -nostdlib -ffreestanding
                -fasynchronous-unwind-tables -fno-stack-protector -fno-tree-loop-distribute-patterns
                -fno-semantic-interposition -Wl,--eh-frame-hdr -o ${output} ${ARGN}
        DEPENDS binder.c driver.c driver.h ehabi.c interposed.c itanium.c libgcc.c
                ${PROJECT_SOURCE_DIR}/emulated/library/driver_protocol.h
                ${PROJECT_SOURCE_DIR}/emulated/library/binder_protocol.h
                probes.c sandbox.c sandbox.h sandbox_confinement.c sandbox_entries.S
                ${PROJECT_SOURCE_DIR}/emulated/library/sandbox_protocol.h
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} VERBATIM)
endfunction()

# ABI is that of its unwinders, and names the driver's file for it. Further arguments are options for the compiler.
function(truestack_guest_code arch triple abi)
    find_program(TRUESTACK_GUEST_GCC_${arch} ${triple}-gcc)
    mark_as_advanced(TRUESTACK_GUEST_GCC_${arch})
    set(compiler ${TRUESTACK_GUEST_GCC_${arch}})
    if(NOT compiler)
        string(REPLACE "_" "-" package gcc-${triple})
        file(REMOVE ${libgcc_folder}/${arch}.so ${driver_folder}/${arch} ${driver_folder}/${arch}-binder)
        file(WRITE ${driver_folder}/${arch}.missing "${package}\n")
        file(WRITE ${libgcc_folder}/${arch}.missing "${package}\n")
        return()
    endif()
    file(REMOVE ${libgcc_folder}/${arch}.missing ${driver_folder}/${arch}.missing)
    execute_process(COMMAND ${compiler} -dumpfullversion
                    OUTPUT_VARIABLE version OUTPUT_STRIP_TRAILING_WHITESPACE)
    set(libgcc_versions ${libgcc_versions} ${version} PARENT_SCOPE)
    set(driver ${driver_folder}/${arch})
    truestack_guest_file(${driver} ${compiler} ${ARGN} -I${PROJECT_SOURCE_DIR} driver.c interposed.c
                         ${abi}.c -fno-omit-frame-pointer -pie -rdynamic -Wl,-e,truestack_start
                         ${driver_needs_${arch}} -l:libc.so.6)
    truestack_guest_file(${driver}-binder ${compiler} ${ARGN} -I${PROJECT_SOURCE_DIR} binder.c
                         -pie -Wl,-e,truestack_start -l:libc.so.6)
    truestack_guest_file(${libgcc_folder}/${arch}.so ${compiler} ${ARGN} -shared libgcc.c
                         -lgcc_eh -lgcc)
    add_custom_target(truestack_guest_code_${arch} DEPENDS ${driver} ${driver}-binder
                      ${libgcc_folder}/${arch}.so)
    add_dependencies(truestack_unwinders truestack_guest_code_${arch})
endfunction()

# Its glibc has an _Unwind_Find_FDE() that would never see the snapshot's modules.
set(driver_needs_sparcv9 -Wl,--no-as-needed -l:libgcc_s.so.1)
set(driver_needs_x86_64 probes.c)

truestack_guest_code(x86_64 x86_64-linux-gnu itanium)
truestack_guest_code(aarch64 aarch64-linux-gnu itanium)
truestack_guest_code(sparcv9 sparc64-linux-gnu itanium -mno-fpu)
truestack_guest_code(riscv64 riscv64-linux-gnu itanium)
# Each table names its personality routine only to make a static link take it.
truestack_guest_code(arm arm-linux-gnueabihf ehabi -mthumb
                     -Wl,--ignore-unresolved-symbol=__aeabi_unwind_cpp_pr0
                     -Wl,--ignore-unresolved-symbol=__aeabi_unwind_cpp_pr1)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 AND TRUESTACK_GUEST_GCC_x86_64)
    set(sandbox_sources sandbox.c sandbox_confinement.c)
    truestack_guest_file(${driver_folder}/x86_64-sandbox ${TRUESTACK_GUEST_GCC_x86_64}
                         -I${PROJECT_SOURCE_DIR} ${sandbox_sources} sandbox_entries.S -O3
                         -static-pie -Wl,-e,truestack_start)
    add_custom_target(truestack_sandbox DEPENDS ${driver_folder}/x86_64-sandbox)
    add_dependencies(truestack_unwinders truestack_sandbox)
endif()

# Never built: it tells editors and linters how to read these files.
add_library(truestack_guest_sources OBJECT EXCLUDE_FROM_ALL
            binder.c driver.c ehabi.c interposed.c itanium.c libgcc.c probes.c ${sandbox_sources})
target_include_directories(truestack_guest_sources PRIVATE ${PROJECT_SOURCE_DIR})

list(REMOVE_DUPLICATES libgcc_versions)
list(JOIN libgcc_versions ", " libgcc_versions)
file(WRITE ${libgcc_folder}/version "${libgcc_versions}\n")
