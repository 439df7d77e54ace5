# Builds each program with each installed compiler, as NAME-ARCH-COMPILER-OPT. These are guests,
# so none of the project's own flags apply. README.md lists them.

set(TRUESTACK_CORPUS_DIR ${CMAKE_CURRENT_BINARY_DIR} CACHE PATH
    "Where the corpus is. A folder other than this tree's own is filled only by the target corpus")
file(MAKE_DIRECTORY ${TRUESTACK_CORPUS_DIR})
# Baselines then know its programs in any build tree.
file(CONFIGURE OUTPUT ${TRUESTACK_CORPUS_DIR}/.truestack-suite CONTENT "corpus\n")

include(toolchains.cmake)

set(bare_flags_sparcv9-clang -fintegrated-as)
# ARM's DWARF is in .debug_frame. Earlier CPUs call libgcc to divide.
set(flags_arm -g -funwind-tables -march=armv7ve+fp)
set(other_instruction_set_gcc -marm)
set(other_instruction_set_clang -mthumb)
set(retpoline_flags_gcc -mindirect-branch=thunk -mfunction-return=thunk -fcf-protection=none)
set(retpoline_flags_clang -mretpoline)
set(source_order_flags_gcc -fno-toplevel-reorder -fno-reorder-functions)

set(no_tables -fno-asynchronous-unwind-tables -fno-unwind-tables)
set(bare_header ${CMAKE_CURRENT_SOURCE_DIR}/bare/bare.h)

# Builds NAME with the current `toolchain` at each of LEVELS, unless it has no DRIVER.
# NO_CFI_SOURCE is compiled apart, with a frame pointer and no unwind tables.
function(corpus_program name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "NO_CFI_SOURCE" "DRIVER;SOURCES;FLAGS;LIBRARIES;LEVELS")
    if(NOT arg_DRIVER)
        return()
    endif()
    if(NOT arg_LEVELS)
        set(arg_LEVELS O0 O2 Os)
    endif()
    list(TRANSFORM arg_SOURCES PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
    foreach(level ${arg_LEVELS})
        set(file ${name}-${toolchain}-${level})
        set(compile ${arg_DRIVER} -${level} -Wall -Wextra -fasynchronous-unwind-tables
                    ${flags_${arch}})
        set(inputs ${arg_SOURCES})
        if(arg_NO_CFI_SOURCE)
            set(source ${CMAKE_CURRENT_SOURCE_DIR}/${arg_NO_CFI_SOURCE})
            set(object ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${file}.o)
            add_custom_command(OUTPUT ${object} DEPENDS ${source} ${bare_header} VERBATIM
                COMMAND ${compile} ${no_tables} -fno-omit-frame-pointer -c ${source} -o ${object})
            list(APPEND inputs ${object})
        endif()
        set(output ${TRUESTACK_CORPUS_DIR}/${file})
        add_custom_command(OUTPUT ${output} DEPENDS ${inputs} ${bare_header} VERBATIM
            COMMAND ${compile} ${arg_FLAGS} ${inputs} ${arg_LIBRARIES} -o ${output}
            COMMENT "Building corpus program ${file}")
        set_property(DIRECTORY APPEND PROPERTY corpus_${toolchain} ${output})
    endforeach()
endfunction()

function(bare_program name source)
    cmake_parse_arguments(PARSE_ARGV 2 arg "PIE" "" "FLAGS;LIBRARIES;LEVELS")
    set(linking -fno-pie -static)
    if(arg_PIE)
        # Nothing relocates these programs, so their data must hold no addresses.
        set(linking -fPIE -fvisibility=hidden -pie -Wl,--no-dynamic-linker,-z,text)
    endif()
    corpus_program(${name} ${arg_UNPARSED_ARGUMENTS}
        DRIVER ${corpus_c_${toolchain}} -ffreestanding -fno-stack-protector
               ${bare_flags_${toolchain}}
        SOURCES bare/start.S bare/${source} LIBRARIES ${arg_LIBRARIES} LEVELS ${arg_LEVELS}
        FLAGS -nostdlib ${linking} -Wl,--eh-frame-hdr,--build-id ${arg_FLAGS})
endfunction()

function(bare_programs arch compiler)
    bare_program(recursion recursion.c)
    bare_program(recursion_debug_frame recursion.c FLAGS -g -DDEBUG_FRAME_ONLY ${no_tables})
    bare_program(recursion_pie recursion.c PIE)
    bare_program(dispatch dispatch.c)
    bare_program(alloca alloca.c)
    bare_program(registers registers.c)
    bare_program(no_cfi no_cfi.c NO_CFI_SOURCE bare/no_cfi_middle.c)
    bare_program(noreturn noreturn.c FLAGS -falign-functions=1 ${source_order_flags_${compiler}})
    if(compiler STREQUAL gcc OR arch STREQUAL x86_64)
        bare_program(probes probes.c FLAGS -fstack-clash-protection)
    else()
        # clang 14 probes only on x86_64.
        bare_program(probes probes.c)
    endif()
    # For SPARC, clang takes a function's address from a GOT that needs relocating, and it cannot
    # realign a frame that uses alloca.
    if(NOT toolchain STREQUAL sparcv9-clang)
        bare_program(dispatch_pie dispatch.c PIE)
        bare_program(realign realign.c)
    endif()
    if(arch STREQUAL aarch64)
        bare_program(recursion_signed recursion.c FLAGS -mbranch-protection=standard)
        bare_program(dispatch_signed dispatch.c FLAGS -mbranch-protection=standard)
        bare_program(alloca_signed alloca.c FLAGS -mbranch-protection=standard)
        bare_program(recursion_signed_b recursion.c FLAGS -mbranch-protection=pac-ret+leaf+b-key)
    endif()
    if(arch STREQUAL riscv64)
        bare_program(recursion_millicode recursion.c FLAGS -msave-restore LIBRARIES -lgcc LEVELS Os)
        bare_program(registers_millicode registers.c FLAGS -msave-restore LIBRARIES -lgcc LEVELS Os)
        bare_program(dispatch_unrelaxed dispatch.c FLAGS -mno-relax LEVELS O2)
    endif()
    if(arch STREQUAL arm)
        foreach(name recursion dispatch alloca registers realign)
            bare_program(${name}_interworking ${name}.c FLAGS ${other_instruction_set_${compiler}})
        endforeach()
    endif()
    if(arch STREQUAL x86_64)
        bare_program(dispatch_retpoline dispatch.c FLAGS ${retpoline_flags_${compiler}})
    endif()
endfunction()

function(glibc_programs)
    set(c DRIVER ${corpus_c_${toolchain}})
    set(static FLAGS -static -Wl,--eh-frame-hdr)
    corpus_program(qsort ${c} SOURCES glibc/qsort.c ${static})
    corpus_program(qsort_stripped ${c} SOURCES glibc/qsort.c ${static} -s LEVELS O2)
    # glibc 2.36 has no start file for a static PIE on SPARC, RISC-V or ARM.
    if(NOT arch MATCHES "sparcv9|riscv64|arm")
        corpus_program(qsort_pie ${c} SOURCES glibc/qsort.c FLAGS -fPIE -static-pie LEVELS O2)
    endif()
    corpus_program(longjmp ${c} SOURCES glibc/longjmp.c ${static})
    corpus_program(swapcontext ${c} SOURCES glibc/swapcontext.c ${static})
    corpus_program(exception DRIVER ${corpus_cxx_${toolchain}} SOURCES glibc/exception.cpp ${static})
endfunction()

if(TRUESTACK_TESTS AND TRUESTACK_CORPUS_DIR STREQUAL CMAKE_CURRENT_BINARY_DIR)
    add_custom_target(corpus ALL)
else()
    add_custom_target(corpus)
endif()

foreach(arch ${corpus_arches})
    foreach(compiler gcc clang)
        set(toolchain ${arch}-${compiler})
        if(corpus_c_${toolchain})
            bare_programs(${arch} ${compiler})
            if(corpus_has_glibc_${arch})
                glibc_programs()
            endif()
            get_property(programs DIRECTORY PROPERTY corpus_${toolchain})
            add_custom_target(corpus-${toolchain} DEPENDS ${programs})
            add_dependencies(corpus corpus-${toolchain})
        endif()
    endforeach()
endforeach()

include(windows.cmake)
