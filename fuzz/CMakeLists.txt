truestack_folder(generate USES harness/host)
truestack_folder(reduce USES harness/capture)
truestack_folder(campaign USES fuzz/generate fuzz/reduce harness/baseline)
truestack_folder(afl USES fuzz/campaign)

truestack_layer(fuzz)
target_link_libraries(truestack_fuzz PUBLIC truestack_harness)
target_link_options(truestack_fuzz INTERFACE ${AFL_EXPORTS}
                    LINKER:--export-dynamic-symbol=__asan_default_options)

add_subdirectory(targets)
