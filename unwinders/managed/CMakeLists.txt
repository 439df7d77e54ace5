# What the walkers of runtimes share, and the two that read a code table.
add_library(managed_walkers STATIC
            code_table.c walker.c
            ../azul/methods.c ../azul/walker.c ../maxine/frame.c ../maxine/walker.c)
truestack_strict_warnings(managed_walkers)
target_link_libraries(managed_walkers PUBLIC win64_walker)
truestack_plugin(azul SOURCES ../azul/azul.c LIBRARIES managed_walkers)
truestack_plugin(maxine SOURCES ../maxine/maxine.c LIBRARIES managed_walkers)
target_sources(unwinder_broken PRIVATE ../broken/azul.c ../broken/maxine.c)
target_link_libraries(unwinder_broken PRIVATE managed_walkers)
