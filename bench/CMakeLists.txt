# The yardsticks of ci/bench, which compiles corpus/bare/workload.c itself.
pkg_check_modules(BARE_UNICORN REQUIRED IMPORTED_TARGET unicorn)

add_executable(open-engines EXCLUDE_FROM_ALL open_engines.c)
add_executable(read-registers EXCLUDE_FROM_ALL read_registers.c)
foreach(target open-engines read-registers)
    truestack_strict_warnings(${target})
    target_link_libraries(${target} PRIVATE truestack_emulated PkgConfig::BARE_UNICORN)
endforeach()

add_library(idle MODULE EXCLUDE_FROM_ALL idle.c)
truestack_strict_warnings(idle)
target_link_libraries(idle PRIVATE truestack_api)
set_target_properties(idle PROPERTIES PREFIX "")

add_custom_target(yardsticks DEPENDS open-engines read-registers idle)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    add_library(trap-flag STATIC EXCLUDE_FROM_ALL trap_flag.c)
    truestack_strict_warnings(trap-flag)
    add_dependencies(yardsticks trap-flag)
endif()
