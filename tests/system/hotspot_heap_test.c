/* The model's code heap, read as a walker for a real JVM reads it. */
#include "emulated/core/core_file.h"
#include "emulated/runtimes/hotspot/jdks.h"
#include "emulated/runtimes/hotspot/layout.h"
#include "helpers/cores.h"
#include "helpers/guest.h"

#include <stdlib.h>
#include <string.h>

static uint64_t word_at(const struct core_file *core, uint64_t address)
{
    uint64_t word = 0;
    assert_true(core_word_at(core, address, &word));
    return word;
}

static uint64_t static_field(const struct core_file *core, const char *folder, const char *symbol,
                             uint64_t offset)
{
    const char *address = run_shell("cd %s && echo $((0x$(nm libjvm.so | sed -n 's/ . %s$//p') + "
                                    "$(sed -n 's/.*libjvm.so -o //p' backtrace.gdb)))",
                                    folder, symbol)
                              .out;
    return word_at(core, strtoull(address, NULL, 10) + offset);
}

static uint64_t field_at(const struct core_file *core, uint64_t record, enum hotspot_field_id id)
{
    return word_at(core, record + (uint64_t)hotspot_jdks[HOTSPOT_JDK_17].fields[id].offset);
}

static void assert_blobs_have_code_in_their_own_blocks(const char *arch, const char *functions)
{
    const char *path = scratch_write("heap.yaml", formatted("functions: {%s}\n", functions));
    const char *folder = exported("%s --arch %s --stop call_stub", path, arch);
    size_t size = 0;
    const char *bytes = read_whole_file(formatted("%s/core", folder), &size);
    struct core_file core;
    struct error error;
    assert_true(core_file_read(&core, "core", (const uint8_t *)bytes, size, &error));
    uint64_t block = static_field(&core, folder, "code_heap", HEAP_MEMORY + SPACE_LOW);
    uint64_t high = static_field(&core, folder, "code_heap", HEAP_MEMORY + SPACE_HIGH);
    const struct hotspot_type *types = hotspot_jdks[HOTSPOT_JDK_17].types;
    bool has_interpreter = false;
    while (block < high) {
        uint64_t end = block + field_at(&core, block, BLOCK_LENGTH) * SEGMENT_SIZE;
        uint64_t blob = block + types[TYPE_BLOCK].size;
        uint64_t begin = field_at(&core, blob, BLOB_CODE_BEGIN);
        assert_in_range(begin, blob + types[TYPE_BLOB].size, end - 1);
        assert_in_range(field_at(&core, blob, BLOB_CODE_END), begin + 1, end);
        const uint8_t *name = core_bytes_at(&core, field_at(&core, blob, BLOB_NAME), &size);
        has_interpreter |= strcmp((const char *)name, "Interpreter") == 0;
        block = end;
    }
    assert_true(has_interpreter);
    core_file_deinit(&core);
}

static void every_blob_has_code_in_its_own_block_even_if_nothing_is_interpreted(void **state)
{
    for (const char *const *arch = hotspot_arches; *arch; arch++) {
        assert_blobs_have_code_in_their_own_blocks(*arch, "main: {frame: hotspot.compiled}");
        assert_blobs_have_code_in_their_own_blocks(
            *arch, "main: {frame: hotspot.interpreted, calls: [a, b]}, "
                   "a: {frame: hotspot.native}, b: {frame: hotspot.stub}");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_blob_has_code_in_its_own_block_even_if_nothing_is_interpreted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
