pkg_check_modules(TRUESTACK_UNICORN REQUIRED IMPORTED_TARGET unicorn>=2.0.1)
pkg_check_modules(TRUESTACK_CAPSTONE REQUIRED IMPORTED_TARGET capstone>=4)
pkg_check_modules(TRUESTACK_LIBELF REQUIRED libelf)
pkg_check_modules(TRUESTACK_COMPRESSION REQUIRED IMPORTED_TARGET zlib libzstd)

# libelf is linked statically. A plug-in built against a checkout of elfutils needs its own
# libelf.so.1, and the dynamic loader would silently give it ours if that were already loaded.
find_library(TRUESTACK_LIBELF_ARCHIVE libelf.a PATHS ${TRUESTACK_LIBELF_LIBDIR} NO_DEFAULT_PATH)
if(TRUESTACK_LIBELF_ARCHIVE)
    list(TRANSFORM TRUESTACK_LIBELF_STATIC_LIBRARIES REPLACE "^elf$" ${TRUESTACK_LIBELF_ARCHIVE})
elseif(TRUESTACK_SHARED_LIBELF)
    set(TRUESTACK_LIBELF_STATIC_LIBRARIES ${TRUESTACK_LIBELF_LIBRARIES})
else()
    message(FATAL_ERROR
        "There is no libelf.a in ${TRUESTACK_LIBELF_LIBDIR}. Install the static libelf, or give "
        "-DTRUESTACK_SHARED_LIBELF=ON. Plug-ins then get truestack's libelf.so, even one that was "
        "built against another elfutils.")
endif()

truestack_folder(arch)
truestack_folder(image USES emulated/arch PRIVATE tables/ehabi tables/sframe)
truestack_folder(guest USES emulated/image)
truestack_folder(truth USES emulated/guest)
truestack_folder(core USES emulated/guest)
truestack_folder(synth USES emulated/image PRIVATE api tables/ehabi tables/sframe)
truestack_folder(engine USES emulated/guest)
truestack_folder(linux USES emulated/engine)
truestack_folder(record USES emulated/linux emulated/truth)
truestack_folder(library USES emulated/linux emulated/synth PRIVATE tables/dwarf)
truestack_folder(ports USES emulated/engine emulated/synth)
truestack_folder(runtimes USES emulated/ports emulated/truth)

foreach(folder image core synth library)
    target_include_directories(truestack_emulated_${folder} SYSTEM PRIVATE
                               ${TRUESTACK_LIBELF_INCLUDE_DIRS})
endforeach()
foreach(folder engine library ports)
    target_link_libraries(truestack_emulated_${folder} PRIVATE PkgConfig::TRUESTACK_UNICORN)
endforeach()
foreach(folder arch engine ports)
    target_link_libraries(truestack_emulated_${folder} PRIVATE PkgConfig::TRUESTACK_CAPSTONE)
endforeach()
target_link_libraries(truestack_emulated_image PRIVATE PkgConfig::TRUESTACK_COMPRESSION)

truestack_layer(emulated)
target_link_directories(truestack_emulated PUBLIC ${TRUESTACK_LIBELF_STATIC_LIBRARY_DIRS})
target_link_libraries(truestack_emulated
    PUBLIC truestack_support
    PRIVATE truestack_tables PkgConfig::TRUESTACK_UNICORN PkgConfig::TRUESTACK_CAPSTONE m
            ${TRUESTACK_LIBELF_STATIC_LIBRARIES} PkgConfig::TRUESTACK_COMPRESSION)
