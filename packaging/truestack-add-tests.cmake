# truestack_add_tests(NAME [UNWINDER unwinder] [SCENARIOS path...] [BASELINE file] [ARCH arch...]
#                     [WITHOUT tag...] [ARGS argument...] [SHARDS count] [REPORTS folder]
#                     [PORT arch...] [FUZZ runs])
#
# Adds the CTest tests NAME.scenarios, NAME.port.ARCH and NAME.fuzz, and with a baseline the target
# NAME-update-baseline. docs/install.md describes the keywords.

cmake_policy(VERSION 3.20)

# Such a name was taken for a built-in's, so the tests would pass without ever loading the target.
function(_truestack_refuse_late_target name)
    if(TARGET ${name})
        get_target_property(type ${name} TYPE)
        if(type MATCHES "^(MODULE|SHARED)_LIBRARY$")
            message(FATAL_ERROR "truestack_add_tests: add the target ${name} before its tests")
        endif()
    endif()
endfunction()

# The value of -u for a target, a built-in's name or a path, with any :OPTIONS.
function(_truestack_unwinder result given)
    string(REGEX MATCH "^([^:]|::)+" head "${given}")
    string(LENGTH "${head}" length)
    string(SUBSTRING "${given}" ${length} -1 options)
    if(given MATCHES "^(exec|guest):")
        # Not a target, whatever the project has.
    elseif(TARGET "${head}")
        get_target_property(type ${head} TYPE)
        if(NOT type MATCHES "^(MODULE|SHARED|UNKNOWN)_LIBRARY$")
            message(FATAL_ERROR "truestack_add_tests: ${head} must be a MODULE or SHARED library")
        endif()
        set(head $<TARGET_FILE:${head}>)
    elseif(head MATCHES "^[A-Za-z0-9_.+:-]+$")
        cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY \${CMAKE_SOURCE_DIR}
                                  CALL _truestack_refuse_late_target ${head})")
    endif()
    string(REPLACE ";" "$<SEMICOLON>" value "${head}${options}")
    set(${result} "${value}" PARENT_SCOPE)
endfunction()

# Two calls that shared a folder could merge each other's shards.
function(_truestack_make_reports_folder folder)
    file(MAKE_DIRECTORY ${folder})
    file(REAL_PATH ${folder} folder)
    get_property(taken GLOBAL PROPERTY TRUESTACK_REPORTS_FOLDERS)
    if(folder IN_LIST taken)
        message(FATAL_ERROR "truestack_add_tests: another call has the REPORTS ${folder}")
    endif()
    set_property(GLOBAL APPEND PROPERTY TRUESTACK_REPORTS_FOLDERS ${folder})
endfunction()

# The default build makes every target whose file the command names. One with EXCLUDE_FROM_ALL
# would otherwise be tested as it was last built.
function(_truestack_keep_built name command)
    string(REGEX MATCHALL "\\$<TARGET_FILE:[^$>]+" targets "${command}")
    list(TRANSFORM targets REPLACE "\\$<TARGET_FILE:" "")
    add_custom_target(${name}-truestack ALL)
    add_dependencies(${name}-truestack ${targets})
endfunction()

# A shard passes if it has written its report. The merge fails on what the reports say, and CTest
# runs the shards afresh whenever it runs that.
function(_truestack_add_shards name count folder run reports)
    set(parts)
    foreach(index RANGE 1 ${count})
        set(part ${folder}/shard${index})
        add_test(NAME ${name}.shard${index} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
            COMMAND sh -c [[rm -f "$0" && "$@" --json "$0" || test -f "$0"]] ${part}.json
                    ${run} -j1 --shard ${index}/${count} --html ${part}.html)
        set_tests_properties(${name}.shard${index} PROPERTIES
            FIXTURES_SETUP ${name}.shards LABELS truestack)
        list(APPEND parts ${part}.json)
    endforeach()
    add_test(NAME ${name}.scenarios WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
             COMMAND truestack::truestack merge ${parts} ${reports})
    set_tests_properties(${name}.scenarios PROPERTIES FIXTURES_REQUIRED ${name}.shards)
endfunction()

function(truestack_add_tests name)
    cmake_parse_arguments(PARSE_ARGV 1 arg ""
        "UNWINDER;BASELINE;SHARDS;REPORTS;FUZZ" "SCENARIOS;ARCH;WITHOUT;ARGS;PORT")
    if(DEFINED arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "truestack_add_tests: unknown argument ${arg_UNPARSED_ARGUMENTS}")
    elseif(DEFINED arg_KEYWORDS_MISSING_VALUES)
        message(FATAL_ERROR "truestack_add_tests: ${arg_KEYWORDS_MISSING_VALUES} needs a value")
    endif()
    foreach(keyword IN ITEMS SHARDS FUZZ)
        if(DEFINED arg_${keyword} AND NOT arg_${keyword} MATCHES "^[1-9][0-9]*$")
            message(FATAL_ERROR "truestack_add_tests: ${keyword} needs a number from 1")
        endif()
    endforeach()
    if(NOT DEFINED arg_UNWINDER)
        if(NOT TARGET ${name})
            message(FATAL_ERROR "truestack_add_tests: ${name} is no target, so give UNWINDER")
        endif()
        set(arg_UNWINDER ${name})
    endif()
    if(NOT DEFINED arg_SCENARIOS)
        set(arg_SCENARIOS truestack::)
    endif()
    if(NOT DEFINED arg_REPORTS)
        set(arg_REPORTS ${name}-reports)
    endif()
    cmake_path(ABSOLUTE_PATH arg_REPORTS BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    _truestack_make_reports_folder(${arg_REPORTS})

    _truestack_unwinder(unwinder "${arg_UNWINDER}")
    list(TRANSFORM arg_ARCH PREPEND --arch=)
    list(TRANSFORM arg_WITHOUT PREPEND --without=)
    # Whole paths make the replay commands work from any folder.
    set(scenarios)
    foreach(path IN LISTS arg_SCENARIOS)
        if(NOT path MATCHES "^(truestack::|\\$<)")
            cmake_path(ABSOLUTE_PATH path)
        endif()
        list(APPEND scenarios ${path})
    endforeach()
    set(subject -u "${unwinder}" ${arg_WITHOUT})
    set(run $<TARGET_FILE:truestack::truestack> run ${scenarios} ${subject} ${arg_ARCH} ${arg_ARGS})
    set(in_source WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    _truestack_keep_built(${name} "${run}")

    if(DEFINED arg_BASELINE)
        cmake_path(ABSOLUTE_PATH arg_BASELINE)
        list(APPEND run --baseline ${arg_BASELINE})
        list(APPEND subject --baseline ${arg_BASELINE})
    endif()
    set(updates COMMAND ${run} --update-baseline)

    set(report ${arg_REPORTS}/report)
    set(reports --json ${report}.json --junit ${report}.xml --html ${report}.html)
    # A run that is refused writes no report, and must not leave that of an earlier pass.
    list(PREPEND run sh -c [[rm -f "$0.json" "$0.xml" "$0.html" && exec "$@"]] ${report})
    if(DEFINED arg_SHARDS)
        _truestack_add_shards(${name} ${arg_SHARDS} ${arg_REPORTS} "${run}" "${reports}")
    else()
        add_test(NAME ${name}.scenarios ${in_source} COMMAND ${run} ${reports})
    endif()
    set(tests ${name}.scenarios)

    foreach(arch IN LISTS arg_PORT)
        set(port truestack::truestack port ${subject} --arch ${arch}
                 --out ${arg_REPORTS}/port-${arch}.yaml)
        add_test(NAME ${name}.port.${arch} ${in_source} COMMAND ${port})
        list(APPEND updates COMMAND ${port} --update-baseline)
        list(APPEND tests ${name}.port.${arch})
    endforeach()
    if(DEFINED arg_FUZZ)
        set(fuzz truestack::truestack fuzz ${subject} ${arg_ARCH} --runs ${arg_FUZZ}
                 --out ${arg_REPORTS}/findings)
        add_test(NAME ${name}.fuzz ${in_source} COMMAND ${fuzz})
        list(APPEND updates COMMAND ${fuzz} --update-baseline)
        list(APPEND tests ${name}.fuzz)
    endif()
    if(DEFINED arg_BASELINE)
        add_custom_target(${name}-update-baseline ${updates} ${in_source} USES_TERMINAL VERBATIM)
    endif()
    set_tests_properties(${tests} PROPERTIES LABELS truestack)
endfunction()
