# asgct.guest/ARCH.so is the agent, for each architecture on which a JVM runs and whose gcc
# ../guest has found. Otherwise ARCH.missing names the Debian package that it needs.
set(folder ${TRUESTACK_PLUGIN_DIR}/asgct.guest)
file(MAKE_DIRECTORY ${folder})

foreach(arch x86_64 aarch64)
    if(NOT TRUESTACK_GUEST_GCC_${arch})
        file(REMOVE ${folder}/${arch}.so)
        file(COPY ${TRUESTACK_PLUGIN_DIR}/driver/${arch}.missing DESTINATION ${folder})
        continue()
    endif()
    file(REMOVE ${folder}/${arch}.missing)
    # It is bound at once, because a handler of a signal must not enter the loader.
    add_custom_command(OUTPUT ${folder}/${arch}.so
        COMMAND ${TRUESTACK_GUEST_GCC_${arch}} -std=c11 -O2 -Wall -Wextra -shared -fPIC -nostdlib
                -ffreestanding -fasynchronous-unwind-tables -fno-stack-protector -Wl,-z,now
                -Wl,--eh-frame-hdr -I${PROJECT_SOURCE_DIR} -o ${folder}/${arch}.so agent.c
        DEPENDS agent.c jvmti.h ${PROJECT_SOURCE_DIR}/emulated/library/asgct_protocol.h
                ${PROJECT_SOURCE_DIR}/emulated/library/driver_protocol.h
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} VERBATIM)
    add_custom_target(truestack_agent_${arch} DEPENDS ${folder}/${arch}.so)
    add_dependencies(truestack_unwinders truestack_agent_${arch})
endforeach()

# Never built: it tells editors and linters how to read the file.
add_library(truestack_agent_source OBJECT EXCLUDE_FROM_ALL agent.c)
target_include_directories(truestack_agent_source PRIVATE ${PROJECT_SOURCE_DIR})
