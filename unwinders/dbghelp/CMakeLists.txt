# StackWalk64 needs Wine to run it, and mingw-w64 to build the helper that calls it.

find_program(TRUESTACK_MINGW x86_64-w64-mingw32-gcc)
find_program(TRUESTACK_WINE wine64 PATHS /usr/lib/wine)
find_path(TRUESTACK_WINE_LIBRARIES dbghelp.dll
          PATHS /usr/lib/x86_64-linux-gnu /usr/lib64 /usr/lib /usr/local/lib
          PATH_SUFFIXES wine/x86_64-windows)

if(NOT (TRUESTACK_MINGW AND TRUESTACK_WINE AND TRUESTACK_WINE_LIBRARIES))
    file(REMOVE ${TRUESTACK_PLUGIN_DIR}/dbghelp.so)
    file(WRITE ${TRUESTACK_PLUGIN_DIR}/dbghelp.missing "wine64 gcc-mingw-w64-x86-64-win32\n")
    return()
endif()
file(REMOVE ${TRUESTACK_PLUGIN_DIR}/dbghelp.missing)

execute_process(COMMAND ${TRUESTACK_WINE} --version
                OUTPUT_VARIABLE wine_version OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
string(REGEX MATCH "^[^ ]*" wine_version "${wine_version}")

set(helper ${CMAKE_CURRENT_BINARY_DIR}/helper.exe)
add_custom_command(OUTPUT ${helper} DEPENDS helper.c messages.h VERBATIM
    COMMAND ${TRUESTACK_MINGW} -std=c11 -O2 -s -Wall -Wextra -Wl,--no-insert-timestamp
            ${CMAKE_CURRENT_SOURCE_DIR}/helper.c -ldbghelp -o ${helper})

truestack_plugin(dbghelp SOURCES dbghelp.c wine.c ${helper} LIBRARIES truestack_tables)
set_source_files_properties(wine.c PROPERTIES OBJECT_DEPENDS ${helper})
truestack_expose(truestack_unwinder_dbghelp ${CMAKE_CURRENT_SOURCE_DIR} dbghelp)
target_compile_definitions(truestack_unwinder_dbghelp PRIVATE
    HELPER_PATH="${helper}" WINE_LOADER="${TRUESTACK_WINE}" WINE_VERSION="${wine_version}"
    WINE_LIBRARIES="${TRUESTACK_WINE_LIBRARIES}")
