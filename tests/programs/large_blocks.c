/* Many blocks that malloc maps, moves and unmaps one by one. */
#include <stdlib.h>

enum {
    COUNT = 300,
    BLOCK_SIZE = 1 << 18,
};

int main(void)
{
    static char *volatile blocks[COUNT];
    for (int i = 0; i < COUNT; i++) {
        blocks[i] = malloc(BLOCK_SIZE);
        if (!blocks[i])
            return 1;
        blocks[i][BLOCK_SIZE - 1] = (char)i;
    }
    blocks[0] = realloc(blocks[0], 2UL * BLOCK_SIZE);
    int wrong = 0;
    for (int i = 0; i < COUNT; i++) {
        wrong |= blocks[i][BLOCK_SIZE - 1] != (char)i;
        free(blocks[i]);
    }
    return wrong;
}
