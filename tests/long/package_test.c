/* The project that docs/install.md shows works with the .deb, and with FetchContent. */
#include "helpers/test.h"

enum {
    BUILD_SECONDS = 1200
};

#define in_scratch(...) run_shell("cd %s && %s", scratch_path(""), formatted(__VA_ARGS__))

/** The text of that block of CMake in the page, from 1, but with less fuzzing. */
static const char *from_manual(int block)
{
    return run_shell("awk '/^```/ {on = /cmake/ && ++n == %d; next} on' docs/install.md | "
                     "sed 's/FUZZ [0-9]*/FUZZ 5/'",
                     block)
        .out;
}

static void start_project(const char *folder, const char *text)
{
    assert_status(in_scratch("mkdir %s && cp " SOURCE_DIR "/unwinders/example/example.c %s/mine.c",
                             folder, folder),
                  0);
    scratch_write(formatted("%s/CMakeLists.txt", folder), text);
}

static struct outcome ctest(const char *folder, const char *pattern)
{
    return in_scratch("ctest --test-dir %s/b -j2 --output-on-failure --no-tests=error -R '%s'",
                      folder, pattern);
}

/** A frame-pointer walker is wrong in every prologue, and each of the three tests must say so. */
static void assert_project_works(const char *folder)
{
    assert_status(in_scratch("cmake --build %s/b -j2 && touch %s/known.yaml", folder, folder), 0);
    struct outcome first = ctest(folder, "^mine");
    assert_contains(first.out, "mine.scenarios (Failed)");
    assert_contains(first.out, "Fix first: rung 1");
    assert_contains(first.out, "mine.port.x86_64 (Failed)");
    assert_contains(first.out, "mine.fuzz (Failed)");
    assert_contains(first.out, "FOUND ");

    assert_status(in_scratch("cmake --build %s/b --target mine-update-baseline", folder), 0);
    assert_contains(in_scratch("cat %s/known.yaml", folder).out, "truestack::shapes/alloca.yaml");
    assert_status(ctest(folder, "^mine"), 0);
    assert_contains(in_scratch("cat %s/b/mine-reports/report.xml", folder).out, "alloca.yaml");
    assert_status(in_scratch("sed -i /alloca.yaml/d %s/known.yaml", folder), 0);
    assert_contains(ctest(folder, "mine.scenarios").out, "mine.scenarios (Failed)");
}

/** Each has files of its own, beside the program. */
static void assert_built_ins_work(const char *program)
{
    assert_status(in_scratch("%s run truestack::basics/three-frames.yaml --arch x86_64 -u cfi "
                             "-u libdw -u libunwind -u libgcc -u gdb",
                             program),
                  0);
    assert_status(in_scratch("%s run truestack::win64/three-frames.yaml -u dbghelp", program), 0);
    assert_status(in_scratch("afl-clang-fast -shared -fPIC -I " SOURCE_DIR "/include " SOURCE_DIR
                             "/unwinders/example/example.c -o steered.so"),
                  0);
    struct outcome steered = in_scratch("rm -rf findings && %s fuzz --afl -u ./steered.so -j1 "
                                        "--arch x86_64 --mode intact --runs 200",
                                        program);
    assert_status(steered, 1);
    assert_contains(steered.out, "FOUND ");
}

static int unpack_packages(void **state)
{
    allow_commands(BUILD_SECONDS);
    struct outcome outcome = in_scratch("cpack --config " BUILD_DIR "/CPackConfig.cmake -B . && "
                                        "for deb in *.deb; do dpkg-deb -x $deb root; done");
    assert_status(outcome, 0);
    return 0;
}

static void the_packages_name_what_they_need_and_nothing_of_the_build(void **state)
{
    const char *needs = in_scratch("dpkg-deb -f truestack_*.deb Depends").out;
    assert_contains(needs, "libunicorn2");
    assert_contains(needs, "libdw1");
    assert_contains(in_scratch("dpkg-deb -f truestack-afl_*.deb Depends").out, "afl++");
    assert_lacks(in_scratch("dpkg-deb -c truestack_*.deb").out, "afl-unwinder");
    assert_contains(in_scratch("cat root/usr/share/doc/truestack/copyright").out, "MIT License");
    struct outcome naming = in_scratch("grep -rlF -e " SOURCE_DIR "/ -e " BUILD_DIR "/ root; "
                                       "find root -xtype l -o -lname '/*'");
    assert_string_equal(naming.out, "");
}

static void the_packaged_program_finds_all_its_parts(void **state)
{
    assert_built_ins_work("root/usr/bin/truestack");
    assert_status(in_scratch("root/usr/bin/truestack fuzz --afl -u cfi -j1 --arch x86_64 "
                             "--mode intact --runs 200 --out twin"),
                  0);
}

static void the_packaged_adapter_builds_against_another_libdw(void **state)
{
    assert_status(in_scratch("cmake -S root/usr/share/truestack/source/unwinders/libdw -B adapter "
                             "-DROOT=/usr && cmake --build adapter -j2 && "
                             "root/usr/bin/truestack run truestack::basics -u adapter/libdw.so"),
                  0);
}

static void a_project_finds_the_package(void **state)
{
    start_project("found", from_manual(1));
    assert_status(in_scratch("cmake -S found -B found/b -DCMAKE_PREFIX_PATH=$PWD/root/usr"), 0);
    assert_project_works("found");
}

/** `plain` is the same project without truestack, but with the modules that it calls on. */
static void assert_parent_is_left_alone(void)
{
    start_project("plain", "cmake_minimum_required(VERSION 3.20)\nproject(mine C)\n"
                           "find_package(PkgConfig)\nadd_library(mine MODULE mine.c)\n");
    assert_status(in_scratch("cmake -G Ninja -S plain -B plain/b"), 0);
    struct outcome added = in_scratch(
        "for p in plain fetched; do { sed s/$p//g $p/b/CMakeCache.txt | grep -v '^[#/]'; "
        "cmake --build $p/b --target help | grep -v '/\\|\\.so:\\|^afl-unwinder:'; } | sort "
        ">$p.txt; "
        "done; comm -13 plain.txt fetched.txt | "
        "grep -viE '^$|^[^=]*truestack|^FETCHCONTENT_|^GIT_|:INTERNAL=|^(test|mine-.*):'");
    assert_string_equal(added.out, "");
    assert_contains(in_scratch("ctest --test-dir fetched/b -N").out, "Total Tests: 5\n");
    assert_status(in_scratch("cmake --install fetched/b --prefix unasked && test ! -e unasked"), 0);
}

static void a_project_fetches_it_and_can_install_it(void **state)
{
    assert_status(in_scratch("git init -q -b main origin && cd origin && "
                             "git --work-tree=" SOURCE_DIR " add -A && "
                             "git -c user.name=test -c user.email=test@example.org commit -qm all"),
                  0);
    start_project("fetched", from_manual(1));
    scratch_write("fetch.txt", from_manual(2));
    assert_status(
        in_scratch("sed -i -e '/^find_package/{r fetch.txt' -e 'd}' fetched/CMakeLists.txt && "
                   "sed -i \"s|https://[^ ]*|file://$PWD/origin|\" fetched/CMakeLists.txt && "
                   "cmake -G Ninja -S fetched -B fetched/b"),
        0);
    assert_parent_is_left_alone();
    assert_project_works("fetched");

    assert_status(
        in_scratch("cmake -DTRUESTACK_INSTALL=ON fetched/b && cmake --build fetched/b && "
                   "cmake --install fetched/b --prefix $PWD/asked && rm -rf fetched origin"),
        0);
    assert_built_ins_work("asked/bin/truestack");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_packages_name_what_they_need_and_nothing_of_the_build),
        cmocka_unit_test(the_packaged_program_finds_all_its_parts),
        cmocka_unit_test(the_packaged_adapter_builds_against_another_libdw),
        cmocka_unit_test(a_project_finds_the_package),
        cmocka_unit_test(a_project_fetches_it_and_can_install_it),
    };
    return cmocka_run_group_tests(tests, unpack_packages, NULL);
}
