truestack_layer(fuzz)
target_link_libraries(truestack_fuzz PUBLIC truestack_harness)

add_subdirectory(targets)
