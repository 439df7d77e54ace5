# Builds the programs without libc as PE files too, as windows/NAME-COMPILER-OPT.exe. The tests
# need clang and lld-link; only the long ones need mingw-w64.

corpus_find(CORPUS_LLD_LINK lld-link)
find_program(CORPUS_MINGW x86_64-w64-mingw32-gcc)
mark_as_advanced(CORPUS_MINGW)

if(CORPUS_CLANG AND CORPUS_LLD_LINK)
    set(windows_clang ${CORPUS_CLANG} --target=x86_64-pc-windows-msvc -fuse-ld=lld
        -Wl,/nodefaultlib,/entry:_start,/subsystem:console,/debug:symtab,/timestamp:0)
endif()
if(CORPUS_MINGW)
    set(windows_mingw ${CORPUS_MINGW} -Wl,--entry=_start,--no-insert-timestamp)
    set(windows_libraries_mingw -lgcc)
endif()

file(MAKE_DIRECTORY ${TRUESTACK_CORPUS_DIR}/windows)
set(windows_programs)
foreach(compiler clang mingw)
    if(NOT windows_${compiler})
        continue()
    endif()
    foreach(source bare/alloca bare/dispatch bare/noreturn bare/probes bare/realign bare/recursion
                   bare/registers bare/vectors)
        cmake_path(GET source FILENAME name)
        set(inputs ${CMAKE_CURRENT_SOURCE_DIR}/windows/start.S
                   ${CMAKE_CURRENT_SOURCE_DIR}/${source}.c)
        foreach(level O0 O2 Os)
            set(output ${TRUESTACK_CORPUS_DIR}/windows/${name}-${compiler}-${level}.exe)
            # A long has 32 bits here, which is enough for what realign.c asks of an address.
            add_custom_command(OUTPUT ${output} DEPENDS ${inputs} ${bare_header} VERBATIM
                COMMAND ${windows_${compiler}} -${level} -Wall -Wextra -Wno-pointer-to-int-cast
                        -ffreestanding -fno-stack-protector -fasynchronous-unwind-tables -nostdlib
                        ${inputs} ${windows_libraries_${compiler}}
                        -o ${output}
                COMMENT "Building corpus program ${name}-${compiler}-${level}.exe")
            list(APPEND windows_programs ${output})
        endforeach()
    endforeach()
endforeach()
add_custom_target(corpus-windows DEPENDS ${windows_programs})
add_dependencies(corpus corpus-windows)
