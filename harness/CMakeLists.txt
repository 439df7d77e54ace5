pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)

truestack_layer(harness)
target_link_libraries(truestack_harness
    PUBLIC truestack_api truestack_emulated truestack_tables PkgConfig::JANSSON
    PRIVATE PkgConfig::YAML ${CMAKE_DL_LIBS})

add_executable(truestack cli/main.c)
truestack_strict_warnings(truestack)
target_compile_definitions(truestack PRIVATE TRUESTACK_VERSION="${PROJECT_VERSION}")
target_link_libraries(truestack PRIVATE truestack_harness)
set_target_properties(truestack PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(truestack truestack_unwinders)
