#include "remote/stub.h"

#include "exec/words.h"
#include "support/endian.h"
#include "support/path.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum {
    PACKET_SIZE = 0x4000,
    CHECKSUM_DIGITS = 2,
    WINDOW_SIZE = 16,
    WINDOW_FP = 14,
    /** No SPARC has more windows. */
    WINDOW_LIMIT = 32,
};

/** A kernel spills a stopped process's windows before a debugger looks, so we seem to as well. */
static void spill_windows(struct truestack_walk *walk, uint64_t address, uint8_t *bytes,
                          size_t length)
{
    uint64_t window[WINDOW_SIZE];
    uint64_t sp = walk->sp;
    for (int depth = 0; depth < WINDOW_LIMIT && walk->read_window(walk, sp, window); depth++) {
        uint8_t area[sizeof window];
        for (size_t i = 0; i < WINDOW_SIZE; i++)
            store_word(area + i * sizeof *window, sizeof *window, walk->target->big_endian,
                       window[i]);
        uint64_t offset = sp + walk->target->stack_bias - address;
        for (size_t i = 0; i < sizeof area; i++)
            if (offset + i < length)
                bytes[offset + i] = area[i];
        sp = window[WINDOW_FP];
    }
}

/** The two hexadecimal numbers of "START,LENGTH". The length is cut to what a packet holds. */
static uint64_t parse_range(const char *text, size_t *length)
{
    char *comma = NULL;
    uint64_t start = strtoul(text, &comma, 16);
    *length = *comma ? strtoul(comma + 1, NULL, 16) : 0;
    *length = *length < PACKET_SIZE / 2 ? *length : PACKET_SIZE / 2;
    return start;
}

static void add_memory(struct text *reply, struct truestack_walk *walk, const char *range)
{
    uint8_t bytes[PACKET_SIZE / 2];
    size_t length = 0;
    uint64_t address = parse_range(range, &length);
    if (!walk->read(walk, address, bytes, length)) {
        text_add(reply, "E01");
        return;
    }
    spill_windows(walk, address, bytes, length);
    add_hex(reply, bytes, length);
}

static void add_registers(struct text *reply, const struct stub *stub, struct truestack_walk *walk)
{
    for (const struct register_run *run = stub->layout->runs; run->count; run++)
        for (uint32_t i = 0; i < run->count; i++)
            remote_add_register(reply, run, i, stub->vector_words, walk);
}

static void add_description(struct text *reply, const struct stub *stub, const char *range)
{
    struct text xml = {0};
    remote_add_description(&xml, stub->layout, stub->vector_words);
    size_t length = 0;
    uint64_t offset = parse_range(range, &length);
    if (offset < xml.length)
        text_add(reply, "m%.*s", (int)length, xml.bytes + offset);
    else
        text_add(reply, "l");
    text_deinit(&xml);
}

/** What follows `prefix`, or NULL. */
static const char *after(const char *packet, const char *prefix)
{
    return starts_with(packet, prefix) ? packet + strlen(prefix) : NULL;
}

/** An empty reply says that the packet is not supported. */
static void answer(struct stub *stub, const char *packet, struct text *reply)
{
    struct truestack_walk *walk = stub->conversation->scope.walk;
    if (walk && stub->dialect->answer && stub->dialect->answer(stub, walk, packet, reply))
        return;
    const char *range = after(packet, "qXfer:features:read:target.xml:");
    if (!walk) {
        text_add(reply, "E01");
    } else if (packet[0] == 'm') {
        add_memory(reply, walk, packet + 1);
    } else if (packet[0] == 'g') {
        add_registers(reply, stub, walk);
    } else if (packet[0] == '?') {
        text_add(reply, "S05");
    } else if (packet[0] == 'H' || packet[0] == 'T') {
        text_add(reply, "OK");
    } else if (range) {
        add_description(reply, stub, range);
    } else if (after(packet, "qSupported")) {
        stub->vector_words = remote_vector_words(walk);
        text_add(reply, "PacketSize=%x;QStartNoAckMode+%s", PACKET_SIZE,
                 stub->layout->is_described ? ";qXfer:features:read+" : "");
    } else if (after(packet, "QStartNoAckMode")) {
        text_add(reply, "OK");
        stub->acknowledges = false;
    }
}

static void reply_to(struct stub *stub, int socket, const char *packet)
{
    struct text reply = {0};
    text_add(&reply, "%s$", stub->acknowledges ? "+" : "");
    size_t start = reply.length;
    answer(stub, packet, &reply);
    uint8_t checksum = 0;
    for (size_t i = start; i < reply.length; i++)
        checksum += (uint8_t)reply.bytes[i];
    text_add(&reply, "#%02x", checksum);
    send(socket, reply.bytes, reply.length, MSG_NOSIGNAL);
    text_deinit(&reply);
}

/** A debugger sends "$PACKET#xx", and then nothing but acknowledgements until it has the reply. */
static void serve(void *context)
{
    struct stub *stub = context;
    struct side_channel *side = &stub->conversation->child.side;
    if (side->descriptor == stub->listener) {
        side->descriptor = accept4(stub->listener, NULL, NULL, SOCK_CLOEXEC);
        stub->acknowledges = true;
        return;
    }
    char bytes[PACKET_SIZE];
    ssize_t count = read(side->descriptor, bytes, sizeof bytes);
    if (count <= 0) {
        // It may connect again.
        close(side->descriptor);
        side->descriptor = stub->listener;
        stub->received.length = 0;
        return;
    }
    text_add(&stub->received, "%.*s", (int)count, bytes);
    char *start = strchr(stub->received.bytes, '$');
    char *end = start ? strchr(start, '#') : NULL;
    if (end && strlen(end + 1) >= CHECKSUM_DIGITS) {
        *end = '\0';
        reply_to(stub, side->descriptor, start + 1);
        stub->received.length = 0;
    }
}

/**
 * gdb connects only to a socket that has a path. Through /proc it keeps one after its file is
 * removed, so there is nothing to clean up and no port that others could reach.
 */
static int bind_namelessly(int listener)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s/truestack-XXXXXX", temporary_folder());
    if (!mkdtemp(folder))
        return -1;
    // The folder's own path may be too long for an address.
    int folder_descriptor = open(folder, O_PATH | O_CLOEXEC);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/socket",
             folder_descriptor);
    int descriptor = bind(listener, (struct sockaddr *)&address, sizeof address) == 0
                         ? open(address.sun_path, O_PATH | O_CLOEXEC)
                         : -1;
    unlink(address.sun_path);
    close(folder_descriptor);
    rmdir(folder);
    return descriptor;
}

bool stub_init(struct stub *stub, struct conversation *conversation, const struct dialect *dialect,
               const struct register_layout *layout)
{
    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    *stub = (struct stub){.conversation = conversation,
                          .dialect = dialect,
                          .layout = layout,
                          .path_descriptor = listener < 0 ? -1 : bind_namelessly(listener),
                          .listener = listener};
    snprintf(stub->path, sizeof stub->path, "/proc/%ld/fd/%d", (long)getpid(),
             stub->path_descriptor);
    conversation->child.side = (struct side_channel){listener, serve, stub};
    return stub->path_descriptor >= 0 && listen(listener, 1) == 0;
}

void stub_deinit(struct stub *stub)
{
    if (stub->conversation->child.side.descriptor != stub->listener)
        close(stub->conversation->child.side.descriptor);
    close(stub->listener);
    close(stub->path_descriptor);
    text_deinit(&stub->received);
}
