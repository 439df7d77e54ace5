/* Checks mappings of files and reservations. It fails with the line of the first check that does.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define CHECK(condition) ((condition) ? (void)0 : (fprintf(stderr, "line %d\n", __LINE__), exit(1)))

enum {
    ANONYMOUS = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE,
    WRITABLE = PROT_READ | PROT_WRITE,
    /** More than there may be mappings. */
    STEP_COUNT = 1200,
};

static void map_a_file(size_t page)
{
    int file = open("/proc/self/exe", O_RDONLY);
    char expected[16];
    CHECK(pread(file, expected, sizeof expected, (off_t)page) == sizeof expected);
    char *first = mmap(NULL, 2 * page, WRITABLE, MAP_PRIVATE, file, 0);
    CHECK(first != MAP_FAILED && memcmp(first + page, expected, sizeof expected) == 0);
    first[1] = 'e';
    char *second = mmap(NULL, page, PROT_READ, MAP_SHARED, file, 0);
    CHECK(second[1] == 'E' && first[1] == 'e');
    CHECK(mmap(first, page, PROT_READ, MAP_PRIVATE | MAP_FIXED, file, (off_t)page) == first);
    CHECK(memcmp(first, expected, sizeof expected) == 0);
    CHECK(madvise(first, page, MADV_DONTNEED) == 0 &&
          memcmp(first, expected, sizeof expected) == 0);

    CHECK(mmap(NULL, page, WRITABLE, MAP_SHARED, file, 0) == MAP_FAILED && errno == EACCES);
    CHECK(mmap(NULL, page, PROT_READ, MAP_PRIVATE, 999, 0) == MAP_FAILED && errno == EBADF);
    off_t size = lseek(file, 0, SEEK_END);
    char *whole = mmap(NULL, (size_t)size + 4 * page, PROT_READ, MAP_PRIVATE, file, 0);
    CHECK(whole != MAP_FAILED && (size % (off_t)page == 0 || whole[size] == 0));
    close(file);
    CHECK(whole[1] == 'E');
}

static void reserve_and_commit(size_t page, size_t size)
{
    char *reserved = mmap(NULL, size, PROT_NONE, ANONYMOUS, -1, 0);
    CHECK(reserved != MAP_FAILED);
    char *heap = reserved + size / 2;
    for (char *next = heap; next < heap + STEP_COUNT * page; next += 2 * page) {
        CHECK(mprotect(next, page, WRITABLE) == 0);
        CHECK(mmap(next + page, page, WRITABLE, ANONYMOUS | MAP_FIXED, -1, 0) == next + page);
        CHECK(next[0] == 0 && next[page] == 0);
        next[0] = next[page] = 1;
    }
    CHECK(mprotect(heap, page, PROT_NONE) == 0 && mprotect(heap, page, PROT_READ) == 0 && *heap);
    CHECK(mmap(heap, page, PROT_NONE, ANONYMOUS | MAP_FIXED, -1, 0) == heap);
    CHECK(mprotect(heap, page, PROT_READ) == 0 && *heap == 0 && heap[page] == 1);
    CHECK(madvise(reserved, size, MADV_DONTNEED) == 0 && heap[page] == 0);
    CHECK(munmap(reserved, size) == 0);
}

/** The argument is how many GiB to reserve. */
int main(int count, char **args)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    map_a_file(page);
    reserve_and_commit(page, strtoul(args[count - 1], NULL, 10) << 30);
    return 0;
}
