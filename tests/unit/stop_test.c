#include "helpers/test.h"

#include "harness/scenario/stop.h"

#include <inttypes.h>

static const char *describe_point(struct stop_point point)
{
    return formatted("%s %" PRIx64 " %" PRIu64, point.name ? point.name : "-", point.offset,
                     point.visit);
}

static void assert_stop(const char *text, enum stop_kind kind, const char *first, const char *last)
{
    struct arena arena = {0};
    struct stop_spec spec;
    struct error error;
    if (!stop_spec_parse(&spec, &arena, text, (struct place){0}, &error))
        fail_test("%s", error.message);
    assert_int_equal(spec.kind, kind);
    assert_string_equal(describe_point(spec.first), first ? first : "- 0 0");
    assert_string_equal(describe_point(spec.last), last ? last : "- 0 0");
    arena_deinit(&arena);
}

static void assert_refused(const char *text, const char *reason)
{
    struct arena arena = {0};
    struct stop_spec spec;
    struct error error;
    assert_false(stop_spec_parse(&spec, &arena, text, (struct place){0}, &error));
    assert_string_equal(error.message, formatted("bad stop '%s': %s", text, reason));
    arena_deinit(&arena);
}

static void keywords_ignore_letter_case(void **state)
{
    assert_stop("Every", STOP_EVERY, NULL, NULL);
    assert_stop("CALLS", STOP_CALLS, NULL, NULL);
}

static void a_name_keeps_its_dots_and_its_at_sign(void **state)
{
    assert_stop("Parse", STOP_NAME, "Parse 0 0", NULL);
    assert_stop("f.part.0.body", STOP_NAME, "f.part.0.body 0 0", NULL);
    assert_stop("memcpy@plt", STOP_NAME, "memcpy@plt 0 0", NULL);
}

static void an_offset_a_visit_or_an_address_makes_a_point(void **state)
{
    assert_stop("f+0", STOP_POINT, "f 0 0", NULL);
    assert_stop("f+16", STOP_POINT, "f 10 0", NULL);
    assert_stop("f + 0X1c @ 3", STOP_POINT, "f 1c 3", NULL);
    assert_stop("f@3", STOP_POINT, "f 0 3", NULL);
    assert_stop("0xffffffffffffffff@2", STOP_POINT, "- ffffffffffffffff 2", NULL);
}

static void two_points_make_a_range(void **state)
{
    assert_stop("f..g", STOP_RANGE, "f 0 0", "g 0 0");
    assert_stop("f.cold+4@2..0x401000@7", STOP_RANGE, "f.cold 4 2", "- 401000 7");
}

static void a_bad_stop_is_refused_with_its_cause(void **state)
{
    assert_refused("", "a function or an address is missing");
    assert_refused("+4", "a function or an address is missing");
    assert_refused("f..", "a function or an address is missing");
    assert_refused("f+", "the offset '' is not a number");
    assert_refused("f+1c", "the offset '1c' is not a number");
    assert_refused("f@0", "visits count from 1");
    assert_refused("f@-1", "the visit '-1' is negative");
    assert_refused("401000", "write an address in hex, beginning with 0x");
    assert_refused("0x10000000000000000",
                   "the address '0x10000000000000000' does not fit in 64 bits");
    assert_refused("f...g", "a range is two points with two dots between them");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keywords_ignore_letter_case),
        cmocka_unit_test(a_name_keeps_its_dots_and_its_at_sign),
        cmocka_unit_test(an_offset_a_visit_or_an_address_makes_a_point),
        cmocka_unit_test(two_points_make_a_range),
        cmocka_unit_test(a_bad_stop_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
