# libsframe has no pkg-config file, and states no release. CMAKE_PREFIX_PATH chooses another copy.
find_path(TRUESTACK_LIBSFRAME_INCLUDE_DIR sframe-api.h)
find_library(TRUESTACK_LIBSFRAME_LIBRARY sframe)
if(NOT TRUESTACK_LIBSFRAME_INCLUDE_DIR OR NOT TRUESTACK_LIBSFRAME_LIBRARY)
    file(REMOVE ${TRUESTACK_PLUGIN_DIR}/libsframe.so)
    file(WRITE ${TRUESTACK_PLUGIN_DIR}/libsframe.missing "binutils-dev\n")
    return()
endif()
file(REMOVE ${TRUESTACK_PLUGIN_DIR}/libsframe.missing)

# So the release is that of the readelf which was installed with it.
file(GLOB readelfs ${TRUESTACK_LIBSFRAME_INCLUDE_DIR}/../bin/*readelf)
set(release unknown)
if(readelfs)
    list(GET readelfs 0 readelf)
    execute_process(COMMAND ${readelf} --version OUTPUT_VARIABLE banner)
    string(REGEX MATCH "[0-9]+\\.[0-9.]+" release "${banner}")
endif()

truestack_plugin(libsframe SOURCES libsframe.c
                 LIBRARIES truestack_sframe_walker ${TRUESTACK_LIBSFRAME_LIBRARY})
target_include_directories(truestack_unwinder_libsframe SYSTEM PRIVATE
                           ${TRUESTACK_LIBSFRAME_INCLUDE_DIR})
target_compile_definitions(truestack_unwinder_libsframe PRIVATE LIBSFRAME_VERSION="${release}")
