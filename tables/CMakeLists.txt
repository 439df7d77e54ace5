truestack_folder(dwarf)
truestack_folder(win64 USES tables/dwarf)
truestack_folder(sframe USES tables/dwarf)
truestack_folder(ehabi USES tables/dwarf)

truestack_layer(tables)
target_link_libraries(truestack_tables PUBLIC truestack_support)
