pkg_check_modules(TRUESTACK_YAML REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(TRUESTACK_JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
pkg_check_modules(TRUESTACK_CAPSTONE REQUIRED IMPORTED_TARGET capstone>=4)
pkg_check_modules(TRUESTACK_LIBDW_FOR_LINES REQUIRED libdw)

# libdw reads line tables. It is linked in the way of libelf, and for its reason: see emulated.
if(TRUESTACK_LIBELF_ARCHIVE)
    find_library(TRUESTACK_LIBDW_FILE libdw.a PATHS ${TRUESTACK_LIBDW_FOR_LINES_LIBDIR}
                 NO_DEFAULT_PATH REQUIRED)
else()
    set(TRUESTACK_LIBDW_FILE ${TRUESTACK_LIBDW_FOR_LINES_LINK_LIBRARIES})
endif()
find_library(TRUESTACK_LIBIBERTY iberty REQUIRED)
find_path(TRUESTACK_LIBIBERTY_HEADERS libiberty/demangle.h REQUIRED)

truestack_folder(terms)
truestack_folder(tables USES api emulated/truth harness/terms tables/win64
                        PRIVATE tables/ehabi tables/sframe)
truestack_folder(names USES harness/tables)
truestack_folder(scenario USES api emulated/core emulated/synth harness/terms)
truestack_folder(damage USES harness/scenario harness/tables)
truestack_folder(host USES harness/damage PRIVATE emulated/library)
truestack_folder(built_in USES harness/host PRIVATE emulated/library emulated/runtimes)
truestack_folder(judge USES harness/host)
truestack_folder(explain USES harness/judge harness/names)
truestack_folder(stored USES harness/judge)
truestack_folder(result USES harness/judge)
truestack_folder(run USES emulated/library emulated/record harness/built_in harness/explain
                          harness/result harness/stored)
truestack_folder(baseline USES harness/run)
truestack_folder(report USES harness/baseline)
truestack_folder(capture USES harness/run)

target_link_libraries(truestack_harness_tables PRIVATE PkgConfig::TRUESTACK_CAPSTONE)
target_link_libraries(truestack_harness_scenario PUBLIC PkgConfig::TRUESTACK_YAML)
target_include_directories(truestack_harness_names SYSTEM PRIVATE
                           ${TRUESTACK_LIBDW_FOR_LINES_INCLUDE_DIRS} ${TRUESTACK_LIBIBERTY_HEADERS})
target_link_libraries(truestack_harness_result PUBLIC PkgConfig::TRUESTACK_JANSSON)

truestack_layer(harness)
include(../cmake/Embed.cmake)
set(styles base overview case)
set(scripts words dom report address text finding
            filters causes overview
            listing functions_pane code_pane walks_pane case_notes case_view
            keys main)
list(TRANSFORM styles REPLACE ".+" report/page/\\0.css)
list(TRANSFORM scripts REPLACE ".+" report/page/\\0.js)
truestack_embed(truestack_harness page_html report/page/page.html)
truestack_embed(truestack_harness page_css ${styles})
truestack_embed(truestack_harness page_js ${scripts})
target_link_libraries(truestack_harness
    PRIVATE ${TRUESTACK_LIBDW_FILE} ${TRUESTACK_LIBIBERTY}
    PUBLIC truestack_api truestack_emulated truestack_tables PkgConfig::TRUESTACK_JANSSON
    PRIVATE PkgConfig::TRUESTACK_CAPSTONE PkgConfig::TRUESTACK_YAML ${CMAKE_DL_LIBS})
# For the same reason again: a crashed worker walks its own stack with libgcc.
target_link_options(truestack_harness INTERFACE -static-libgcc)
