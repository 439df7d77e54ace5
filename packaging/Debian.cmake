# `cpack` makes a .deb of each component: truestack and, where AFL++ is installed, truestack-afl.

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PACKAGE_VERSION ${PROJECT_VERSION})
set(CPACK_PACKAGE_CONTACT "The truestack authors")
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/Shlibdeps.cmake)

set(CPACK_DEBIAN_TRUESTACK_PACKAGE_NAME truestack)
set(CPACK_DEBIAN_TRUESTACK_DESCRIPTION
"truestack runs code in an emulator, learns the true call stack from the
execution, lets an unwinder walk at every instruction, and says where and why
its answer is wrong.")
# Bundled scenarios have `asm` for each architecture, and are errors without its assembler.
set(CPACK_DEBIAN_TRUESTACK_PACKAGE_DEPENDS "binutils-x86-64-linux-gnu, \
binutils-aarch64-linux-gnu, binutils-arm-linux-gnueabihf, binutils-riscv64-linux-gnu, binutils-sparc64-linux-gnu")
set(CPACK_DEBIAN_TRUESTACK_PACKAGE_RECOMMENDS
    "gdb-multiarch, libc6-arm64-cross, libc6-armhf-cross, libc6-riscv64-cross, libc6-sparc64-cross, \
libgcc-s1-armhf-cross, libgcc-s1-sparc64-cross")
set(CPACK_DEBIAN_TRUESTACK_PACKAGE_SUGGESTS "truestack-afl, lldb, wine64")

set(CPACK_DEBIAN_TRUESTACK-AFL_PACKAGE_NAME truestack-afl)
set(CPACK_DEBIAN_TRUESTACK-AFL_DESCRIPTION
"The parts that `truestack fuzz --afl` needs. They are for your own machines:
see /usr/share/doc/truestack/copyright.")
set(CPACK_DEBIAN_TRUESTACK-AFL_PACKAGE_DEPENDS "truestack (= ${PROJECT_VERSION}), afl++")

include(CPack)
