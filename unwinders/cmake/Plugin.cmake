# truestack_plugin(NAME SOURCES ... [LIBRARIES ...]) builds TRUESTACK_PLUGIN_DIR/NAME.so,
# as the target unwinder_NAME.
function(truestack_plugin name)
    cmake_parse_arguments(PLUGIN "" "" "SOURCES;LIBRARIES" ${ARGN})
    add_library(unwinder_${name} MODULE ${PLUGIN_SOURCES})
    truestack_strict_warnings(unwinder_${name})
    target_link_libraries(unwinder_${name} PRIVATE truestack_api ${PLUGIN_LIBRARIES})
    set_target_properties(unwinder_${name} PROPERTIES
        PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${TRUESTACK_PLUGIN_DIR})
    add_dependencies(truestack_unwinders unwinder_${name})
endfunction()
