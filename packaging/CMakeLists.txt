# What `cmake --install` puts where; docs/install.md lists it. Every path that an installed file
# holds is relative, so the tree may be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME truestack)

# The program lies among its parts, as in the build tree.
set(home ${CMAKE_INSTALL_LIBDIR}/truestack)
set(data ${CMAKE_INSTALL_DATADIR}/truestack)
set(manual ${CMAKE_INSTALL_DATAROOTDIR}/doc/truestack)
set(cmake_files ${CMAKE_INSTALL_LIBDIR}/cmake/truestack)
set(pkg_config_files ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# Both paths are destinations: absolute, or from the prefix.
function(truestack_relative_path result folder path)
    cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
    cmake_path(ABSOLUTE_PATH path BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
    file(RELATIVE_PATH path ${folder} ${path})
    set(${result} ${path} PARENT_SCOPE)
endfunction()

function(truestack_install_link folder name path)
    truestack_relative_path(path ${folder} ${path})
    file(CREATE_LINK ${path} ${CMAKE_CURRENT_BINARY_DIR}/${name} SYMBOLIC)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name} DESTINATION ${folder})
endfunction()

# The program and the built-in unwinders.

install(TARGETS truestack EXPORT truestack DESTINATION ${home})
truestack_install_link(${CMAKE_INSTALL_BINDIR} truestack ${home}/truestack)

set(built ${PROJECT_BINARY_DIR}/unwinders)
get_property(plugins GLOBAL PROPERTY TRUESTACK_PLUGINS)
get_property(scripts GLOBAL PROPERTY TRUESTACK_PLUGIN_SCRIPTS)
list(TRANSFORM plugins PREPEND truestack_unwinder_ OUTPUT_VARIABLE plugin_targets)
file(GLOB not_built ${built}/*.missing)
install(TARGETS ${plugin_targets} DESTINATION ${home}/unwinders)
install(FILES ${scripts} ${not_built} DESTINATION ${home}/unwinders)
install(DIRECTORY ${built}/asgct.guest ${built}/libgcc.guest ${built}/driver
        DESTINATION ${home}/unwinders PATTERN *-sandbox EXCLUDE)
install(PROGRAMS ${built}/driver/x86_64-sandbox DESTINATION ${home}/unwinders/driver OPTIONAL)

# `fuzz --afl` is a component of its own, because AFL++'s licence does not go with Unicorn's.

if(TARGET truestack_afl_unwinder)
    install(TARGETS truestack_afl_unwinder truestack_afl_mutator
            DESTINATION ${home}/fuzz COMPONENT truestack-afl)
endif()
if(TRUESTACK_AFL_COMPILER AND PROJECT_IS_TOP_LEVEL)
    set(twins ${PROJECT_BINARY_DIR}/afl/unwinders)
    list(TRANSFORM plugins REPLACE ".+" "${twins}/\\0.so" OUTPUT_VARIABLE twin_files)
    install(FILES ${twin_files} ${scripts}
            DESTINATION ${home}/afl/unwinders COMPONENT truestack-afl OPTIONAL)
endif()

# The scenarios, with their .truestack-suite, and those that the build compiled.

install(DIRECTORY ../scenarios DESTINATION ${data})
install(DIRECTORY ${PROJECT_BINARY_DIR}/bundled/scenarios/compiled DESTINATION ${data}/scenarios)
truestack_install_link(${home} bundled-scenarios ${data}/scenarios)

# Their schema. The same program prints the manual's tables of keys.

add_executable(truestack_keys keys/main.c keys/markdown.c keys/schema.c)
truestack_strict_warnings(truestack_keys)
target_link_libraries(truestack_keys PRIVATE truestack_harness)
truestack_place(truestack_keys ${PROJECT_BINARY_DIR} truestack-keys)
set(schema ${PROJECT_BINARY_DIR}/scenario.schema.json)
add_custom_command(OUTPUT ${schema} COMMAND truestack_keys schema > ${schema} DEPENDS truestack_keys)
add_custom_target(truestack_schema ALL DEPENDS ${schema})
# Whoever builds only the program can still install it.
add_dependencies(truestack truestack_schema)
install(FILES ${schema} DESTINATION ${data})

# What another project builds with.

set_target_properties(truestack_api PROPERTIES EXPORT_NAME api)
install(FILES ../include/truestack.h TYPE INCLUDE)
install(TARGETS truestack_api EXPORT truestack INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT truestack NAMESPACE truestack:: FILE truestack-targets.cmake
        DESTINATION ${cmake_files})
write_basic_package_version_file(truestack-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES truestack-config.cmake truestack-add-tests.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/truestack-config-version.cmake
        DESTINATION ${cmake_files})

truestack_relative_path(to_include ${pkg_config_files} ${CMAKE_INSTALL_INCLUDEDIR})
truestack_relative_path(to_bin ${pkg_config_files} ${CMAKE_INSTALL_BINDIR})
truestack_relative_path(to_data ${pkg_config_files} ${data})
configure_file(truestack.pc.in truestack.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/truestack.pc DESTINATION ${pkg_config_files})

# The examples, and the adapters that users build against their own libdw or libunwind.

install(DIRECTORY ../include ../support ../tables DESTINATION ${data}/source)
install(FILES ../cmake/Layers.cmake DESTINATION ${data}/source/cmake)
install(DIRECTORY ../unwinders/cmake ../unwinders/example ../unwinders/libdw ../unwinders/libunwind
        DESTINATION ${data}/source/unwinders PATTERN __pycache__ EXCLUDE)

# The manual, with what its pages link to.

install(DIRECTORY ../docs DESTINATION ${manual})
install(FILES ../README.md ../CHANGELOG.md ../LICENSE DESTINATION ${manual})
install(FILES ../ci/github-workflow.yml DESTINATION ${manual}/ci)
file(GLOB_RECURSE details RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/emulated/README.md
     ${PROJECT_SOURCE_DIR}/tables/README.md ${PROJECT_SOURCE_DIR}/ci/README.md)
foreach(file ${details})
    cmake_path(GET file PARENT_PATH folder)
    install(FILES ../${file} DESTINATION ${manual}/${folder})
endforeach()
truestack_install_link(${manual} include ${data}/source/include)
truestack_install_link(${manual} unwinders ${data}/source/unwinders)

file(READ ../LICENSE own_licence)
configure_file(copyright.in copyright @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/copyright DESTINATION ${manual})

add_custom_command(OUTPUT truestack.1 DEPENDS truestack truestack.1.in ManPage.cmake VERBATIM
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:truestack> -DVERSION=${PROJECT_VERSION}
            -P ${CMAKE_CURRENT_SOURCE_DIR}/ManPage.cmake)
add_custom_target(truestack_man_page ALL DEPENDS truestack.1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/truestack.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

if(PROJECT_IS_TOP_LEVEL)
    include(Debian.cmake)
endif()
