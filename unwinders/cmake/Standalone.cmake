# Lets one adapter build as a project of its own, against a library in the folders that ROOT lists.

set(ROOT "" CACHE STRING "The library's install prefix, or its build and source folders")
if(NOT ROOT)
    message(FATAL_ERROR "Name the library to test: -DROOT=PREFIX or -DROOT='BUILD;SOURCE'")
endif()

set(checkout ${CMAKE_CURRENT_LIST_DIR}/../..)
include(${checkout}/cmake/Layers.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/Plugin.cmake)
add_subdirectory(${checkout}/support support EXCLUDE_FROM_ALL)
add_subdirectory(${checkout}/tables tables EXCLUDE_FROM_ALL)
add_library(truestack_api INTERFACE)
target_include_directories(truestack_api INTERFACE ${checkout}/include)
add_custom_target(truestack_unwinders)
set(TRUESTACK_PLUGIN_DIR ${PROJECT_BINARY_DIR})

# CMake records each library's folder in the plug-in. As DT_RPATH, unlike DT_RUNPATH, that
# outranks LD_LIBRARY_PATH and also serves the library's own dependencies.
add_link_options(LINKER:--disable-new-dtags)

# These look below ROOT only, and afresh each time, so that no other copy can stand in.
# They add what they find to the target `adapted`.
add_library(adapted INTERFACE)

function(adapt_file name folders result)
    foreach(root ${ROOT})
        foreach(folder ${folders})
            get_filename_component(path ${root}/${folder}/${name} ABSOLUTE)
            if(EXISTS ${path})
                set(${result} ${path} PARENT_SCOPE)
                return()
            endif()
        endforeach()
    endforeach()
    list(JOIN folders ", " tried)
    message(FATAL_ERROR "There is no ${name} below ${ROOT} (in ${tried})")
endfunction()

function(adapt_header name)
    adapt_file(${name} "${ARGN};include;include/${CMAKE_LIBRARY_ARCHITECTURE}" path)
    cmake_path(GET path PARENT_PATH folder)
    target_include_directories(adapted SYSTEM INTERFACE ${folder})
endfunction()

function(adapt_library name)
    adapt_file(${name} "${ARGN};lib;lib64;lib/${CMAKE_LIBRARY_ARCHITECTURE}" path)
    target_link_libraries(adapted INTERFACE ${path})
endfunction()
