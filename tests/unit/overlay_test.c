/* Blocks that are laid over guest memory, wherever they fall, come off without a trace. */
#include "emulated/guest/overlay.h"
#include "helpers/test.h"

#include <stdlib.h>

enum {
    PAGE = 4096,
    HALF = OVERLAY_BLOCK_SIZE / 2,
    DATA = ACCESS_READ | ACCESS_WRITE,
};

static const uint8_t zeros[2][PAGE];
static uint8_t pages[2][PAGE];
static uint8_t block[OVERLAY_BLOCK_SIZE];
static struct overlay overlay;

/** Two pages that meet at 2 * PAGE. In the host they lie the other way round. */
static struct memory_map *make_map(unsigned second_access)
{
    struct memory_map *map = allocate(1, sizeof *map + 2 * sizeof(struct mapping));
    map->count = 2;
    map->mappings[0] = (struct mapping){PAGE, 2UL * PAGE, DATA, .bytes = pages[1]};
    map->mappings[1] = (struct mapping){2UL * PAGE, 3UL * PAGE, second_access, .bytes = pages[0]};
    for (size_t i = 0; i < sizeof block; i++)
        block[i] = (uint8_t)(i + 1);
    return map;
}

static void assert_comes_off(struct memory_map *map)
{
    overlay_remove(&overlay);
    assert_memory_equal(pages, zeros, sizeof pages);
    free(map);
}

static void blocks_may_straddle_mappings_and_overlap(void **state)
{
    struct memory_map *map = make_map(DATA);
    for (uint64_t i = 1; i <= OVERLAY_BLOCK_LIMIT; i++) {
        uint8_t seen[OVERLAY_BLOCK_SIZE];
        uint64_t address = 2UL * PAGE - 8 * i;
        assert_true(overlay_add(&overlay, map, address, block));
        assert_true(memory_read(map, address, seen, sizeof seen));
        assert_memory_equal(seen, block, sizeof block);
    }
    assert_comes_off(map);
}

static void a_block_stops_where_it_cannot_be_written(void **state)
{
    struct memory_map *map = make_map(ACCESS_READ);
    assert_false(overlay_add(&overlay, map, PAGE - HALF, block));
    assert_memory_equal(pages, zeros, sizeof pages);
    assert_false(overlay_add(&overlay, map, 2UL * PAGE - HALF, block));
    assert_memory_equal(pages[1] + PAGE - HALF, block, HALF);
    assert_memory_equal(pages[0], zeros, PAGE);
    assert_comes_off(map);
}

static void a_block_that_cannot_be_read_back_is_not_whole(void **state)
{
    struct memory_map *map = make_map(ACCESS_WRITE);
    assert_false(overlay_add(&overlay, map, 2UL * PAGE - HALF, block));
    assert_memory_equal(pages[0], block + HALF, HALF);
    assert_comes_off(map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_may_straddle_mappings_and_overlap),
        cmocka_unit_test(a_block_stops_where_it_cannot_be_written),
        cmocka_unit_test(a_block_that_cannot_be_read_back_is_not_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
