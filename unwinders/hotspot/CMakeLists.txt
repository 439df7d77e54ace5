add_library(hotspot_walker STATIC
            aarch64.c anchors.c code_cache.c frame.c guest.c identify.c logical.c methods.c
            scopes.c sparcv9.c structs.c walker.c x86_64.c x86_64_code.c)
truestack_strict_warnings(hotspot_walker)
target_link_libraries(hotspot_walker PUBLIC win64_walker)

truestack_plugin(hotspot SOURCES hotspot.c LIBRARIES hotspot_walker)

target_sources(unwinder_broken PRIVATE ../broken/hotspot.c)
target_link_libraries(unwinder_broken PRIVATE hotspot_walker)
