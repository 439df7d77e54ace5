# The yardsticks of ci/bench, which compiles corpus/bare/workload.c itself.
pkg_check_modules(BARE_UNICORN REQUIRED IMPORTED_TARGET unicorn)

add_executable(open-engines EXCLUDE_FROM_ALL open_engines.c)
add_executable(read-registers EXCLUDE_FROM_ALL read_registers.c)
add_executable(bare-process EXCLUDE_FROM_ALL bare_process.c)
target_link_options(bare-process PRIVATE LINKER:--wrap=uc_hook_add)
foreach(target open-engines read-registers bare-process)
    truestack_strict_warnings(${target})
    target_link_libraries(${target} PRIVATE truestack_emulated PkgConfig::BARE_UNICORN)
endforeach()

add_library(idle MODULE EXCLUDE_FROM_ALL idle.c)
truestack_strict_warnings(idle)
target_link_libraries(idle PRIVATE truestack_api)
set_target_properties(idle PROPERTIES PREFIX "")

add_custom_target(yardsticks DEPENDS open-engines read-registers bare-process idle)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    add_library(trap-flag STATIC EXCLUDE_FROM_ALL trap_flag.c)
    add_library(trap-bursts MODULE EXCLUDE_FROM_ALL trap_bursts.c)
    foreach(target trap-flag trap-bursts)
        truestack_strict_warnings(${target})
        add_dependencies(yardsticks ${target})
    endforeach()
endif()
