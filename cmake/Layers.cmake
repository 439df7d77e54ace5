# How every folder is compiled, and what keeps each to the folders that it may use.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# An enclosing project may have set these. Files share static names, and plug-ins go by theirs.
set(CMAKE_UNITY_BUILD OFF)
set(CMAKE_DEBUG_POSTFIX "")
# Libraries outside the system's folders are still found once truestack is installed.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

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

# The program finds its parts by their paths from itself. The generator expression keeps a
# multi-configuration generator from adding a folder to them.
function(truestack_place target folder name)
    set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
        RUNTIME_OUTPUT_DIRECTORY $<1:${folder}> LIBRARY_OUTPUT_DIRECTORY $<1:${folder}>)
endfunction()

# Lets whatever links `target` include the headers of `folder` as "PREFIX/file.h". The include path
# holds only a link to that folder, so other targets cannot include them.
function(truestack_expose target folder prefix)
    set(links ${PROJECT_BINARY_DIR}/layers/${target})
    cmake_path(GET prefix PARENT_PATH parent)
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    file(MAKE_DIRECTORY ${links}/${parent})
    file(CREATE_LINK ${folder} ${links}/${prefix} SYMBOLIC)
    target_include_directories(${target} PUBLIC ${links})
endfunction()

# truestack_folder(NAME [USES ...] [PRIVATE ...]) compiles the subfolder NAME of a layer. It may
# include the folders that it USES, such as emulated/guest, and those that they use. PRIVATE ones are
# not passed on. Each must have been declared before, so there can be no circle.
function(truestack_folder name)
    cmake_parse_arguments(FOLDER "" "" "USES;PRIVATE" ${ARGN})
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME layer)
    set(target truestack_${layer}_${name})
    foreach(list FOLDER_USES FOLDER_PRIVATE)
        list(TRANSFORM ${list} REPLACE "/" "_")
        list(TRANSFORM ${list} PREPEND truestack_)
    endforeach()
    foreach(used ${FOLDER_USES} ${FOLDER_PRIVATE})
        if(NOT TARGET ${used})
            message(FATAL_ERROR "${layer}/${name} uses ${used}, which does not lie below it")
        endif()
    endforeach()

    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.c)
    add_library(${target} OBJECT ${sources})
    truestack_strict_warnings(${target})
    truestack_expose(${target} ${name} ${layer}/${name})
    target_link_libraries(${target} PUBLIC truestack_support ${FOLDER_USES}
                                    PRIVATE ${FOLDER_PRIVATE})
    set_property(DIRECTORY APPEND PROPERTY TRUESTACK_OBJECTS $<TARGET_OBJECTS:${target}>)
endfunction()

# Makes the current folder the library truestack_NAME, of its own C files and of the subfolders that
# were declared. Whatever links that may include any of its headers.
function(truestack_layer name)
    file(GLOB sources CONFIGURE_DEPENDS *.c)
    list(FILTER sources EXCLUDE REGEX "/main\\.c$")
    get_property(objects DIRECTORY PROPERTY TRUESTACK_OBJECTS)
    add_library(truestack_${name} STATIC ${sources} ${objects})
    truestack_strict_warnings(truestack_${name})
    truestack_expose(truestack_${name} ${CMAKE_CURRENT_SOURCE_DIR} ${name})
endfunction()
