truestack_layer(fuzz)
target_link_libraries(truestack_fuzz PUBLIC truestack_harness)
target_link_options(truestack_fuzz INTERFACE ${AFL_EXPORTS}
                    LINKER:--export-dynamic-symbol=__asan_default_options)

add_subdirectory(targets)
