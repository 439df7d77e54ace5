pkg_check_modules(UNICORN REQUIRED IMPORTED_TARGET unicorn>=2.0.1)
pkg_check_modules(CAPSTONE REQUIRED IMPORTED_TARGET capstone>=4)
pkg_check_modules(LIBELF REQUIRED libelf)

# libelf is linked statically. A plug-in built against a checkout of elfutils needs its own
# libelf.so.1, and the dynamic loader would silently give it ours if that were already loaded.
list(TRANSFORM LIBELF_STATIC_LIBRARIES REPLACE "^elf$" "-l:libelf.a")

truestack_layer(emulated)
target_include_directories(truestack_emulated SYSTEM PRIVATE ${LIBELF_INCLUDE_DIRS})
target_link_directories(truestack_emulated PUBLIC ${LIBELF_STATIC_LIBRARY_DIRS})
target_link_libraries(truestack_emulated
    PUBLIC truestack_support
    PRIVATE PkgConfig::UNICORN PkgConfig::CAPSTONE ${LIBELF_STATIC_LIBRARIES})
