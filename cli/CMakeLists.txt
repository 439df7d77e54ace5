truestack_layer(cli)
target_link_libraries(truestack_cli PUBLIC truestack_fuzz)

add_executable(truestack main.c)
truestack_strict_warnings(truestack)
target_compile_definitions(truestack PRIVATE TRUESTACK_VERSION="${PROJECT_VERSION}")
target_link_libraries(truestack PRIVATE truestack_cli)
set_target_properties(truestack PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(truestack truestack_unwinders)
