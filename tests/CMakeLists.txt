pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# Each tests/*/NAME_test.c is one cmocka program and one CTest test.
file(GLOB test_sources CONFIGURE_DEPENDS */*_test.c)
foreach(source ${test_sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE truestack_harness PkgConfig::CMOCKA)
    add_test(NAME ${name} COMMAND ${name})
endforeach()
