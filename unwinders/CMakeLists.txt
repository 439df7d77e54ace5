include(cmake/Plugin.cmake)

set(TRUESTACK_PLUGIN_DIR ${PROJECT_BINARY_DIR}/unwinders)
add_custom_target(truestack_unwinders ALL)

add_library(cfi_walker STATIC cfi/walker.c)
truestack_strict_warnings(cfi_walker)
target_include_directories(cfi_walker PUBLIC .)
target_link_libraries(cfi_walker PUBLIC truestack_api truestack_tables)

add_library(win64_walker STATIC win64/walker.c)
truestack_strict_warnings(win64_walker)
target_link_libraries(win64_walker PUBLIC cfi_walker)

add_library(jikes_walker STATIC jikes/methods.c jikes/tables.c jikes/walker.c)
truestack_strict_warnings(jikes_walker)
target_link_libraries(jikes_walker PUBLIC managed_walkers)
truestack_plugin(jikes SOURCES jikes/jikes.c LIBRARIES jikes_walker)

truestack_plugin(cfi SOURCES cfi/cfi.c LIBRARIES cfi_walker)
truestack_plugin(win64 SOURCES win64/win64.c LIBRARIES win64_walker)
truestack_plugin(broken
                 SOURCES broken/broken.c broken/caches.c broken/cycles.c broken/defect.c
                         broken/lookups.c broken/misbehaviour.c broken/signals.c broken/steps.c
                 LIBRARIES cfi_walker)
target_sources(unwinder_broken PRIVATE broken/family.c broken/jikes.c)
target_link_libraries(unwinder_broken PRIVATE jikes_walker)
target_sources(unwinder_broken PRIVATE broken/windows.c)
target_link_libraries(unwinder_broken PRIVATE win64_walker)
truestack_plugin(fp SOURCES fp/fp.c)
truestack_plugin(example SOURCES example/example.c)
truestack_plugin(mapped SOURCES example/mapped.c)

add_library(conversation STATIC
            exec/calls.c exec/conversation.c exec/greeting.c exec/reports.c exec/words.c)
truestack_strict_warnings(conversation)
target_include_directories(conversation PUBLIC .)
target_link_libraries(conversation PUBLIC truestack_api truestack_support)
truestack_plugin(exec SOURCES exec/exec.c LIBRARIES conversation)
truestack_plugin(gdb SOURCES gdb/gdb.c gdb/registers.c gdb/stub.c LIBRARIES conversation)
configure_file(gdb/gdb_walker.py ${TRUESTACK_PLUGIN_DIR}/gdb_walker.py COPYONLY)

# Adds the adapter in the folder NAME if pkg-config finds its library. If not, NAME.missing
# tells `truestack list` which Debian package has it.
function(truestack_adapter name module package)
    pkg_check_modules(ADAPTED_${name} IMPORTED_TARGET ${module})
    if(ADAPTED_${name}_FOUND)
        file(REMOVE ${TRUESTACK_PLUGIN_DIR}/${name}.missing)
        add_subdirectory(${name})
    else()
        file(REMOVE ${TRUESTACK_PLUGIN_DIR}/${name}.so)
        file(WRITE ${TRUESTACK_PLUGIN_DIR}/${name}.missing "${package}\n")
    endif()
endfunction()

truestack_adapter(libdw libdw>=0.188 libdw-dev)
truestack_adapter(libunwind libunwind-generic libunwind-dev)

add_subdirectory(guest)
add_subdirectory(managed)
add_subdirectory(hotspot)
add_subdirectory(dbghelp)
