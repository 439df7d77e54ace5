include(cmake/Plugin.cmake)

set(TRUESTACK_PLUGIN_DIR ${PROJECT_BINARY_DIR}/unwinders)
add_custom_target(truestack_unwinders ALL)

# truestack_walker(NAME SOURCES ... LIBRARIES ...) builds a reference walker as the library
# truestack_NAME_walker, for others to build on, and from NAME/NAME.c as the plug-in NAME.
function(truestack_walker name)
    cmake_parse_arguments(WALKER "" "" "SOURCES;LIBRARIES" ${ARGN})
    list(TRANSFORM WALKER_SOURCES PREPEND ${name}/)
    add_library(truestack_${name}_walker STATIC ${WALKER_SOURCES})
    truestack_strict_warnings(truestack_${name}_walker)
    truestack_expose(truestack_${name}_walker ${name} ${name})
    target_link_libraries(truestack_${name}_walker PUBLIC ${WALKER_LIBRARIES})
    truestack_plugin(${name} SOURCES ${name}/${name}.c LIBRARIES truestack_${name}_walker)
endfunction()

truestack_walker(cfi SOURCES circles.c generated_code.c shortcut.c walker.c
                 LIBRARIES truestack_api truestack_tables)
truestack_walker(win64 SOURCES walker.c LIBRARIES truestack_cfi_walker)
truestack_walker(sframe SOURCES walker.c LIBRARIES truestack_cfi_walker)
truestack_plugin(ehabi SOURCES ehabi/ehabi.c LIBRARIES truestack_cfi_walker)
pkg_check_modules(TRUESTACK_CAPSTONE REQUIRED IMPORTED_TARGET capstone>=4)
truestack_walker(hotspot
                 SOURCES aarch64.c aarch64_instructions.c anchors.c code_cache.c frame.c guest.c
                         identify.c logical.c lookahead.c methods.c methods_alone.c scopes.c
                         senders.c slots.c sparcv9.c structs.c walker.c x86_64.c
                         x86_64_instructions.c
                 LIBRARIES truestack_win64_walker PkgConfig::TRUESTACK_CAPSTONE)

# What the walkers of the other runtimes share.
add_library(truestack_managed STATIC managed/code_table.c managed/walker.c)
truestack_strict_warnings(truestack_managed)
truestack_expose(truestack_managed managed managed)
target_link_libraries(truestack_managed PUBLIC truestack_win64_walker)
truestack_walker(azul SOURCES methods.c walker.c LIBRARIES truestack_managed)
truestack_walker(jikes SOURCES methods.c tables.c walker.c LIBRARIES truestack_managed)
truestack_walker(maxine SOURCES frame.c walker.c LIBRARIES truestack_managed)

file(GLOB broken_sources CONFIGURE_DEPENDS broken/*.c)
truestack_plugin(broken SOURCES ${broken_sources}
                 LIBRARIES truestack_azul_walker truestack_hotspot_walker truestack_jikes_walker
                           truestack_maxine_walker)
truestack_expose(truestack_unwinder_broken broken broken)

truestack_plugin(fp SOURCES fp/fp.c)
truestack_plugin(example SOURCES example/example.c)
truestack_plugin(mapped SOURCES example/mapped.c)

add_library(truestack_conversation STATIC
            exec/calls.c exec/conversation.c exec/greeting.c exec/previews.c exec/reports.c
            exec/words.c)
truestack_strict_warnings(truestack_conversation)
truestack_expose(truestack_conversation exec exec)
target_link_libraries(truestack_conversation PUBLIC truestack_api truestack_support)
truestack_plugin(exec SOURCES exec/exec.c LIBRARIES truestack_conversation)

add_library(truestack_remote STATIC remote/debugger.c remote/registers.c remote/stub.c)
truestack_strict_warnings(truestack_remote)
truestack_expose(truestack_remote remote remote)
target_link_libraries(truestack_remote PUBLIC truestack_conversation)
truestack_plugin(gdb SOURCES gdb/gdb.c LIBRARIES truestack_remote)
truestack_plugin(lldb SOURCES lldb/lldb.c lldb/packets.c LIBRARIES truestack_remote)
foreach(script remote/remote_walker.py gdb/gdb_walker.py lldb/lldb_walker.py lldb/lldb_start.sh)
    cmake_path(GET script FILENAME name)
    configure_file(${script} ${TRUESTACK_PLUGIN_DIR}/${name} COPYONLY)
    set_property(GLOBAL APPEND PROPERTY TRUESTACK_PLUGIN_SCRIPTS ${TRUESTACK_PLUGIN_DIR}/${name})
endforeach()

# Adds the adapter in the folder NAME if pkg-config finds its library. If not, NAME.missing
# tells `truestack list` which Debian package has it.
function(truestack_adapter name module package)
    pkg_check_modules(TRUESTACK_ADAPTED_${name} IMPORTED_TARGET ${module})
    if(TRUESTACK_ADAPTED_${name}_FOUND)
        file(REMOVE ${TRUESTACK_PLUGIN_DIR}/${name}.missing)
        add_subdirectory(${name})
    else()
        file(REMOVE ${TRUESTACK_PLUGIN_DIR}/${name}.so)
        file(WRITE ${TRUESTACK_PLUGIN_DIR}/${name}.missing "${package}\n")
    endif()
endfunction()

truestack_adapter(libdw libdw>=0.188 libdw-dev)
truestack_adapter(libunwind libunwind-generic libunwind-dev)

add_subdirectory(libsframe)
add_subdirectory(guest)
add_subdirectory(asgct)
add_subdirectory(dbghelp)
