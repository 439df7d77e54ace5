cmake_minimum_required(VERSION 3.20)
project(truestack DESCRIPTION "Test and fuzz harness for stack unwinders" LANGUAGES C)
# Given to project(), this would also become the version of an enclosing project that has none.
set(PROJECT_VERSION 0.2.0)
# CMake sets this itself from version 3.21.
string(COMPARE EQUAL ${CMAKE_SOURCE_DIR} ${PROJECT_SOURCE_DIR} PROJECT_IS_TOP_LEVEL)

option(TRUESTACK_WERROR "Treat warnings as errors" OFF)
option(TRUESTACK_SANITIZE "Build with ASan and UBSan" OFF)
option(TRUESTACK_SHARED_LIBELF "Use libelf.so where there is no libelf.a" OFF)
option(TRUESTACK_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})

# Inside another project, truestack leaves that project's settings alone, and every target,
# function and cache variable that it makes has "truestack" in its name.
if(PROJECT_IS_TOP_LEVEL)
    option(TRUESTACK_TESTS "Build the tests and the corpus; a missing tool is an error" OFF)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
    endif()
endif()

find_package(PkgConfig REQUIRED)
include(cmake/Layers.cmake)
include(cmake/Fuzzing.cmake)
include(packaging/truestack-add-tests.cmake)

add_library(truestack_api INTERFACE)
add_library(truestack::api ALIAS truestack_api)
target_include_directories(truestack_api INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

add_subdirectory(support)
add_subdirectory(tables)
add_subdirectory(emulated)
add_subdirectory(unwinders)
add_subdirectory(harness)
add_subdirectory(fuzz)
add_subdirectory(cli)
add_subdirectory(corpus/bundled bundled)

if(TRUESTACK_INSTALL)
    add_subdirectory(packaging)
endif()
if(PROJECT_IS_TOP_LEVEL)
    add_subdirectory(corpus)
    add_subdirectory(bench)
    if(TRUESTACK_TESTS)
        enable_testing()
        add_subdirectory(tests)
    endif()
endif()
