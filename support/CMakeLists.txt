truestack_layer(support)
target_link_options(truestack_support
                    INTERFACE LINKER:--export-dynamic-symbol=truestack_shortages_met)
