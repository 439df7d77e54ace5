/* Stands in for a fuzzing engine: gives a target each file that is named, once. */
#include "target.h"

#include "support/file.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    INPUT_SIZE_LIMIT = 1 << 24
};

#pragma weak LLVMFuzzerInitialize

int main(int argc, char **argv)
{
    if (LLVMFuzzerInitialize)
        LLVMFuzzerInitialize(&argc, &argv);
    for (int i = 1; i < argc; i++) {
        struct arena arena = {0};
        struct error error;
        uint8_t *bytes = NULL;
        size_t size = 0;
        bool ok = file_read(&arena, argv[i], INPUT_SIZE_LIMIT, &bytes, &size, &error);
        if (ok)
            LLVMFuzzerTestOneInput(bytes, size);
        arena_deinit(&arena);
        if (!ok) {
            fprintf(stderr, "%s: error: %s\n", argv[i], error.message);
            return EXIT_FAILURE;
        }
    }
    printf("replayed %d inputs\n", argc - 1);
    return EXIT_SUCCESS;
}
