pkg_check_modules(TRUESTACK_UNICORN REQUIRED IMPORTED_TARGET unicorn>=2.0.1)
pkg_check_modules(TRUESTACK_CAPSTONE REQUIRED IMPORTED_TARGET capstone>=4)
pkg_check_modules(TRUESTACK_LIBELF REQUIRED libelf)
pkg_check_modules(TRUESTACK_COMPRESSION REQUIRED IMPORTED_TARGET zlib libzstd)

# libelf is linked statically. A plug-in built against a checkout of elfutils needs its own
# libelf.so.1, and the dynamic loader would silently give it ours if that were already loaded.
list(TRANSFORM TRUESTACK_LIBELF_STATIC_LIBRARIES REPLACE "^elf$" "-l:libelf.a")

truestack_layer(emulated)
target_include_directories(truestack_emulated SYSTEM PRIVATE ${TRUESTACK_LIBELF_INCLUDE_DIRS})
target_link_directories(truestack_emulated PUBLIC ${TRUESTACK_LIBELF_STATIC_LIBRARY_DIRS})
target_link_libraries(truestack_emulated
    PUBLIC truestack_support
    PRIVATE truestack_tables PkgConfig::TRUESTACK_UNICORN PkgConfig::TRUESTACK_CAPSTONE m
            ${TRUESTACK_LIBELF_STATIC_LIBRARIES} PkgConfig::TRUESTACK_COMPRESSION)
