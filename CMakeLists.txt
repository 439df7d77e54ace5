cmake_minimum_required(VERSION 3.20)
project(truestack VERSION 0.1.0 LANGUAGES C)

option(TRUESTACK_WERROR "Treat warnings as errors" OFF)
option(TRUESTACK_SANITIZE "Build with ASan and UBSan" OFF)
option(TRUESTACK_TESTS "Build the tests and the corpus; a missing tool is an error" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()

find_package(PkgConfig REQUIRED)
include(cmake/Layers.cmake)
include(cmake/Fuzzing.cmake)

add_library(truestack_api INTERFACE)
target_include_directories(truestack_api INTERFACE include)

add_subdirectory(support)
add_subdirectory(tables)
add_subdirectory(emulated)
add_subdirectory(unwinders)
add_subdirectory(harness)
add_subdirectory(fuzz)
add_subdirectory(cli)
add_subdirectory(corpus)
add_subdirectory(bench)

if(TRUESTACK_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
