pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

if(NOT TRUESTACK_CORPUS_DIR)
    set(TRUESTACK_CORPUS_DIR ${PROJECT_BINARY_DIR}/corpus)
endif()

file(GLOB helper_sources CONFIGURE_DEPENDS helpers/*.c)
add_library(test_helpers STATIC ${helper_sources})
truestack_strict_warnings(test_helpers)
target_include_directories(test_helpers PUBLIC .)
target_compile_definitions(test_helpers PUBLIC
    SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    BUILD_DIR="${PROJECT_BINARY_DIR}"
    CORPUS_DIR="${TRUESTACK_CORPUS_DIR}")
target_link_libraries(test_helpers PUBLIC
    truestack_fuzz truestack_cfi_walker PkgConfig::CMOCKA)

# Each tests/KIND/NAME_test.c is one cmocka program, and one CTest test labelled KIND:
# unit, system (it drives the binary) or long (only `ci/test --long` runs it).
add_custom_target(unit_tests)
add_dependencies(unit_tests truestack)
file(GLOB test_sources CONFIGURE_DEPENDS */*_test.c)
foreach(source ${test_sources})
    cmake_path(GET source STEM name)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME kind)
    add_executable(${name} ${source})
    truestack_strict_warnings(${name})
    # cmocka passes every test a state, which few need.
    target_compile_options(${name} PRIVATE -Wno-unused-parameter)
    target_link_libraries(${name} PRIVATE test_helpers)
    if(kind STREQUAL unit)
        add_dependencies(unit_tests ${name})
    endif()
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES LABELS ${kind} ENVIRONMENT
        LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp:print_suppressions=0)
endforeach()
add_dependencies(many_witnesses_test witness_test)
