# How every folder is compiled, and what keeps each to the folders that it may use.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE)
if(TRUESTACK_SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
endif()

function(truestack_strict_warnings target)
    target_compile_options(${target} PRIVATE
        -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla -Wwrite-strings
        -Wstrict-prototypes -Wmissing-prototypes $<$<BOOL:${TRUESTACK_WERROR}>:-Werror>)
endfunction()

# Makes the current folder the library truestack_NAME, from all C files below it but programs.
# Its headers are included as "NAME/file.h", through an include path that holds only a link to
# this folder, so a target that does not link the library cannot include them.
function(truestack_layer name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
    list(FILTER sources EXCLUDE REGEX "/main\\.c$|/fuzz/targets/")
    add_library(truestack_${name} STATIC ${sources})
    truestack_strict_warnings(truestack_${name})

    set(links ${PROJECT_BINARY_DIR}/layers/${name})
    file(MAKE_DIRECTORY ${links})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${links}/${name} SYMBOLIC)
    target_include_directories(truestack_${name} PUBLIC ${links})
endfunction()
