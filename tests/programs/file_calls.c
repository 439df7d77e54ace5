/* Uses files as Linux allows, in an empty working folder. It prints each check that fails. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

static int failures;
static char buffer[1 << 17];

static void check(int holds, int line)
{
    if (!holds)
        failures += fprintf(stderr, "line %d, errno %d\n", line, errno) > 0;
}

#define CHECK(condition) check(condition, __LINE__)
#define FAILS(call, number) CHECK((call) == -1 && errno == (number))

static int reads(int file, const char *text)
{
    ssize_t size = read(file, buffer, sizeof buffer);
    return size == (ssize_t)strlen(text) && memcmp(buffer, text, strlen(text)) == 0;
}

static int holds(const char *path, const char *text)
{
    int file = open(path, O_RDONLY);
    return reads(file, text) & (close(file) == 0);
}

static void create(const char *path, const char *text)
{
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    CHECK(write(file, text, strlen(text)) == (ssize_t)strlen(text) && close(file) == 0);
}

static void contents(void)
{
    struct stat status;
    int file = open("a", O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    FAILS(open("a", O_RDWR | O_CREAT | O_EXCL, 0666), EEXIST);
    CHECK(fcntl(file, F_GETFD) == FD_CLOEXEC && (fcntl(file, F_GETFL) & O_ACCMODE) == O_RDWR);
    char letters[] = "cdeab";
    struct iovec parts[] = {{letters + 3, 2}, {letters, 0}, {letters, 3}};
    CHECK(writev(file, parts, 3) == 5 && pwrite(file, "z", 1, 7) == 1);
    CHECK(lseek(file, 0, SEEK_CUR) == 5 && lseek(file, -1, SEEK_END) == 7 && reads(file, "z"));
    CHECK(pread(file, buffer, 99, 3) == 5 && memcmp(buffer, "de\0\0z", 5) == 0);
    FAILS(lseek(file, -9, SEEK_CUR), EINVAL);
    CHECK(fstat(file, &status) == 0 && status.st_size == 8 && status.st_mode == (S_IFREG | 0640) &&
          status.st_nlink == 1 && status.st_uid == getuid());
    int copy = fcntl(file, F_DUPFD, 40);
    CHECK(copy == 40 && lseek(file, 1, SEEK_SET) == 1 && ftruncate(file, 3) == 0 &&
          reads(copy, "bc"));
    int appender = open("a", O_WRONLY | O_APPEND);
    CHECK(write(appender, "!", 1) == 1 && holds("a", "abc!") &&
          (fcntl(appender, F_GETFL) & O_APPEND));
    FAILS(read(appender, buffer, 1), EBADF);
    struct flock lock = {.l_type = F_WRLCK};
    CHECK(fcntl(file, F_SETLK, &lock) == 0 && fcntl(file, F_GETLK, &lock) == 0 &&
          lock.l_type == F_UNLCK);
    const struct timespec times[] = {{5, 0}, {1234, 0}};
    CHECK(futimens(file, times) == 0 && stat("a", &status) == 0 && status.st_mtime == 1234);
    CHECK(unlink("a") == 0 && reads(copy, "!") && fstat(file, &status) == 0 &&
          status.st_nlink == 0);
    CHECK(dup2(appender, copy) == copy && close(file) == 0 && !isatty(copy));
    FAILS(close(file), EBADF);
    file = memfd_create("m", 0);
    CHECK(write(file, "m", 1) == 1 && lseek(file, 0, SEEK_SET) == 0 && reads(file, "m"));
}

static void names(void)
{
    struct stat status;
    CHECK(mkdir("d", 0777) == 0 && mkdir("d/e/", 0777) == 0);
    FAILS(mkdir("d", 0777), EEXIST);
    create("d/f", "one");
    CHECK(symlink("../f", "d/e/up") == 0 && symlink("loop", "loop") == 0 &&
          symlink("d/e", "e") == 0);
    CHECK(holds("e/up", "one") && holds("e/../f", "one") && readlink("e", buffer, 2) == 2);
    CHECK(lstat("e", &status) == 0 && S_ISLNK(status.st_mode) && status.st_size == 3);
    FAILS(open("loop", O_RDONLY), ELOOP);
    FAILS(open("e/up", O_RDONLY | O_NOFOLLOW), ELOOP);
    FAILS(open("d/f", O_RDONLY | O_DIRECTORY), ENOTDIR);
    FAILS(open("d/f/", O_RDONLY), ENOTDIR);
    FAILS(open("d", O_WRONLY), EISDIR);
    FAILS(open("none/f", O_WRONLY | O_CREAT, 0666), ENOENT);
    FAILS(open(memset(buffer, 'n', 300), O_RDONLY), ENAMETOOLONG);
    FAILS(access("d/f", X_OK), EACCES);
    FAILS(rmdir("d"), ENOTEMPTY);
    FAILS(unlink("d"), EISDIR);
    FAILS(rename("d", "d/e/d"), EINVAL);
    FAILS(rename("d/f", "d/e"), EISDIR);
    create("g", "two");
    CHECK(link("d/f", "h") == 0 && rename("g", "d/f") == 0 && rename("d", "moved") == 0);
    CHECK(holds("h", "one") && holds("moved/e/up", "two") && chdir("moved/e") == 0);
    CHECK(getcwd(buffer, sizeof buffer) && strstr(buffer, "/moved/e") && chdir("../..") == 0);

    DIR *folder = opendir("moved");
    int seen = 0;
    for (struct dirent *entry = NULL; folder && (entry = readdir(folder)); seen++)
        CHECK(*entry->d_name != 'f' ||
              (entry->d_type == DT_REG && unlinkat(dirfd(folder), "f", 0) == 0));
    CHECK(seen == 4);
    FAILS(access("moved/f", F_OK), ENOENT);
}

static void devices(void)
{
    create("/dev/null", "gone");
    CHECK(holds("/dev/null", ""));
    buffer[2] = 1;
    CHECK(read(open("/dev/zero", O_RDONLY), buffer, 3) == 3 && buffer[2] == 0);
    CHECK(read(open("/dev/urandom", O_RDONLY), buffer, 16) == 16 &&
          memcmp(buffer, buffer + 8, 8) != 0);
    CHECK(read(open("/proc/self/exe", O_RDONLY), buffer, 4) == 4 &&
          memcmp(buffer, "\177ELF", 4) == 0);

#ifndef __sparc__
    // This reads /proc/self/maps. SPARC's static glibc does not know where its stack is.
    pthread_attr_t attributes;
    void *stack = NULL;
    size_t size = 0;
    CHECK(pthread_getattr_np(pthread_self(), &attributes) == 0 &&
          pthread_attr_getstack(&attributes, &stack, &size) == 0 &&
          (size_t)((char *)&size - (char *)stack) < size);
#endif
}

static short polled(int file)
{
    struct pollfd entry = {file, POLLIN | POLLOUT, 0};
    poll(&entry, 1, 1);
    return entry.revents;
}

static void pipes(void)
{
    int ends[2];
    int count = 0;
    CHECK(pipe2(ends, O_NONBLOCK) == 0 && polled(ends[0]) == 0 && polled(ends[1]) == POLLOUT);
    FAILS(read(ends[0], buffer, 1), EAGAIN);
    FAILS(lseek(ends[0], 0, SEEK_SET), ESPIPE);
    CHECK(write(ends[1], buffer, sizeof buffer) == 65536 && polled(ends[1]) == 0);
    CHECK(read(ends[0], buffer, sizeof buffer) == 65536 && write(ends[1], "xy", 2) == 2);
    fd_set set;
    FD_ZERO(&set);
    FD_SET(ends[0], &set);
    FD_SET(ends[1], &set);
    CHECK(select(ends[1] + 1, &set, NULL, NULL, NULL) == 1 && FD_ISSET(ends[0], &set) &&
          !FD_ISSET(ends[1], &set));
    CHECK(ioctl(ends[0], FIONREAD, &count) == 0 && count == 2 && close(ends[1]) == 0);
    CHECK(polled(ends[0]) == (POLLIN | POLLHUP) && reads(ends[0], "xy") && reads(ends[0], ""));
    CHECK(signal(SIGPIPE, SIG_IGN) != SIG_ERR && pipe(ends) == 0 && close(ends[0]) == 0);
    FAILS(write(ends[1], "x", 1), EPIPE);

    CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 && send(ends[0], "to", 2, 0) == 2);
    FAILS(recv(ends[0], buffer, 1, MSG_DONTWAIT), EAGAIN);
    CHECK(shutdown(ends[0], SHUT_WR) == 0 && reads(ends[1], "to") && reads(ends[1], ""));
    CHECK(write(ends[1], "fro", 3) == 3 && reads(ends[0], "fro"));
}

static void events(void)
{
    int counter = eventfd(0, 0);
    int epoll = epoll_create1(0);
    eventfd_t count = 0;
    struct epoll_event event = {EPOLLIN | EPOLLET, {.u64 = 0x1122334455667788}};
    CHECK(epoll_ctl(epoll, EPOLL_CTL_ADD, counter, &event) == 0);
    FAILS(epoll_ctl(epoll, EPOLL_CTL_ADD, counter, &event), EEXIST);
    CHECK(epoll_wait(epoll, &event, 1, 1) == 0 && eventfd_write(counter, 3) == 0 &&
          polled(epoll) == POLLIN);
    event = (struct epoll_event){0};
    CHECK(epoll_wait(epoll, &event, 1, -1) == 1 && event.events == EPOLLIN &&
          event.data.u64 == 0x1122334455667788);
    CHECK(epoll_wait(epoll, &event, 1, 0) == 0 && eventfd_write(counter, 4) == 0);
    CHECK(epoll_wait(epoll, &event, 1, 0) == 1 && eventfd_read(counter, &count) == 0 && count == 7);
    CHECK(epoll_ctl(epoll, EPOLL_CTL_DEL, counter, NULL) == 0);
    FAILS(epoll_ctl(epoll, EPOLL_CTL_MOD, counter, &event), ENOENT);
}

static void *fill_pipe(void *end)
{
    static char block[40000];
    for (int i = 0; i < 5; i++)
        CHECK(usleep(100) == 0 && write(*(int *)end, block, sizeof block) == sizeof block);
    close(*(int *)end);
    return NULL;
}

static void waiting(void)
{
    int ends[2];
    pthread_t writer = 0;
    ssize_t total = 0;
    CHECK(pipe(ends) == 0 && pthread_create(&writer, NULL, fill_pipe, &ends[1]) == 0);
    CHECK(poll(&(struct pollfd){ends[0], POLLIN, 0}, 1, -1) == 1 && usleep(2000) == 0);
    for (ssize_t size = 0; (size = read(ends[0], buffer, 30000)) > 0;)
        total += size;
    CHECK(total == 200000 && pthread_join(writer, NULL) == 0);
}

/** SPARC's, which is two of the others'. */
#define PAGE 8192L

static char *map_shared(int file, int protection, size_t size, off_t offset)
{
    char *bytes = mmap(NULL, size, protection, MAP_SHARED, file, offset);
    CHECK(bytes != MAP_FAILED);
    return bytes;
}

static void shared_mappings(void)
{
    int file = open("mapped", O_RDWR | O_CREAT, 0666);
    CHECK(ftruncate(file, 3 * PAGE) == 0);
    char *bytes = map_shared(file, PROT_READ | PROT_WRITE, 3 * PAGE, 0);
    for (int i = 0; i < 3; i++)
        bytes[i * PAGE + 1] = (char)('a' + i);
    CHECK(pwrite(file, "x", 1, PAGE) == 1 && strcmp(bytes + PAGE, "xb") == 0);
    CHECK(munmap(bytes + PAGE, PAGE) == 0 && msync(bytes, PAGE, MS_SYNC) == 0);
    CHECK(pread(file, buffer, 3 * PAGE, 0) == 3 * PAGE && buffer[1] == 'a' &&
          strcmp(buffer + PAGE, "xb") == 0 && buffer[2 * PAGE + 1] == 'c');
    CHECK(ftruncate(file, 2 * PAGE + 1) == 0 && ftruncate(file, 3 * PAGE) == 0);
    CHECK(bytes[2 * PAGE + 1] == 0);

    char *middle = map_shared(file, PROT_READ, PAGE, PAGE);
    CHECK(pwrite(file, "y", 1, PAGE + 2) == 1 && strcmp(middle, "xby") == 0);
    CHECK(mprotect(middle, PAGE, PROT_READ | PROT_WRITE) == 0);
    middle[0] = 'z';
    CHECK(strcmp(mmap(NULL, PAGE, PROT_READ, MAP_PRIVATE, file, PAGE), "zby") == 0);

    create("read", "abc");
    char *fixed = map_shared(open("read", O_RDONLY), PROT_READ, PAGE, 0);
    FAILS(mprotect(fixed, PAGE, PROT_WRITE), EACCES);
    create("read", "d");
    CHECK(strcmp(fixed, "d") == 0 && unlink("read") == 0 && unlink("mapped") == 0);

    int nameless = memfd_create("", 0);
    CHECK(ftruncate(nameless, 2) == 0);
    memset(map_shared(nameless, PROT_WRITE, PAGE, 0), 'm', 3);
    CHECK(reads(nameless, "mm"));
}

int main(void)
{
    umask(027);
    contents();
    names();
    shared_mappings();
    devices();
    pipes();
    events();
    waiting();
    return failures;
}
