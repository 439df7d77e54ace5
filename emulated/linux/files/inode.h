/* A file of any kind, as the guest knows it. */
#pragma once

#include "emulated/linux/clock.h"
#include "emulated/linux/errors.h"
#include "emulated/linux/files/host_policy.h"
#include "support/bytes.h"
#include "support/map.h"

enum {
    /** What the guest's files and pipes may hold at once. */
    WRITTEN_BYTE_LIMIT = 256 << 20,
    /** Each name that the guest makes counts as this many, for good. */
    NEW_FILE_COST = 4096,
    /** The sysroot's and the host's. */
    SOURCE_LIMIT = 2,
};

enum inode_kind {
    INODE_FILE,
    INODE_FOLDER,
    INODE_LINK,
    INODE_NULL,
    INODE_ZERO,
    INODE_RANDOM,
    /* These are streams, with no position. */
    /** Standard output or standard error. */
    INODE_OUTPUT,
    INODE_PIPE,
    /** One of a pair. */
    INODE_SOCKET,
    INODE_EVENTFD,
    INODE_EPOLL,
    INODE_KIND_COUNT,
};

struct folder_entry {
    const char *name;
    /** NULL if the guest has removed it. */
    struct inode *node;
    /** False for what can only be reached by its name. */
    bool is_listed;
};

typedef VECTOR(struct folder_entry) folder_entries;

/** An open file that an epoll instance watches. */
struct epoll_watch {
    uint32_t descriptor;
    uint64_t file_serial;
    /** 0 once a one-shot watch has fired. */
    uint32_t events;
    uint64_t data;
    /** The node's `changes` when it was last reported, plus one. */
    uint64_t reported;
};

/** How the process supplies what is in /proc. Each may be NULL. */
struct kernel_hooks {
    /** Writes a file's contents anew whenever it is opened. */
    void (*generate)(void *context, const struct inode *node, struct text *text);
    /** Takes what is written to a file, and returns what write() does. */
    uint64_t (*accept)(void *context, const struct inode *node, const uint8_t *bytes, size_t size);
    /** Brings a folder up to date before it is searched or listed. */
    void (*refresh)(void *context, struct inode *folder);
};

struct inode {
    enum inode_kind kind;
    uint32_t permissions;
    /** 0 until inode_number() is asked. */
    uint64_t number;
    /** Of a file or a link. */
    uint64_t size;
    /** Of its modification, in nanoseconds since 1970. inode_date() gives one to the rest. */
    uint64_t date;
    bool has_date;
    /** Where it last got a name. NULL for the root, and for what never had one. */
    struct inode *parent;
    const char *name;
    uint32_t link_count;
    /** How many open files read it, write it, and there are in all. */
    uint32_t readers;
    uint32_t writers;
    uint32_t open_count;

    /** What it shows, until the guest writes to it. */
    struct host_file host;
    const uint8_t *host_bytes;
    /** In place of a host file: bytes that someone else owns. */
    const uint8_t *lent_bytes;
    /** A written file's, or what waits to be read from a pipe or a socket, after `consumed`. */
    struct bytes contents;
    size_t consumed;
    struct kernel_hooks hooks;
    /** The thread that a file in /proc tells of. */
    uint32_t thread_id;

    /** A folder's names that have been looked up or made, in order, over those of its sources. */
    folder_entries entries;
    struct host_file sources[SOURCE_LIMIT];
    bool has_read_sources;
    /** A link's. */
    const char *target;
    /** The other socket, or what a link in /proc/self/fd leads to. */
    struct inode *peer;
    /** An eventfd's. */
    uint64_t counter;
    bool is_semaphore;
    /** A socket that has been shut down for writing. */
    bool is_shut;
    /** How often it may have become ready. */
    uint64_t changes;
    VECTOR(struct epoll_watch) watches;
};

/** All the nodes of one process. Zero is valid. */
struct inode_store {
    struct arena arena;
    VECTOR(struct inode *) nodes;
    uint64_t last_number;
    /** The first node to get a number, of those that show one host file. */
    struct map numbered;
    uint64_t written_bytes;
    /** How many times a file has been modified. */
    uint64_t modifications;
};

void inode_store_deinit(struct inode_store *store);

struct inode *inode_create(struct inode_store *store, enum inode_kind kind);

/** They count up as the guest asks for them, so they say nothing of the host. */
uint64_t inode_number(struct inode_store *store, struct inode *node);

/** Counts bytes against WRITTEN_BYTE_LIMIT. Returns 0, or WRITES_TOO_MUCH as a failure. */
uint64_t inode_store_charge(struct inode_store *store, uint64_t size);

/** The `size` bytes of a file. NULL if the host cannot give them. */
const uint8_t *inode_bytes(struct inode *node);

/** Moves a file into memory, if it was the host's, with that size. Returns 0 or a failure. */
uint64_t inode_resize(struct inode_store *store, struct inode *node, uint64_t size);

void inode_set_date(struct inode *node, uint64_t date);
/** Dates it a microsecond after the last modification of any file. */
void inode_touch(struct inode_store *store, struct inode *node);

/** Frees the contents if the node has no name and is not open. */
void inode_release(struct inode_store *store, struct inode *node);

/** `target` must outlive it. */
void link_set_target(struct inode *link, const char *target);

/** As st_mode. */
uint32_t inode_mode(const struct inode *node);

/** NULL if the name has been neither looked up nor made. */
struct folder_entry *folder_entry(const struct inode *folder, const char *name);
/** Gives `node` that name, in place of what had it. A NULL `node` hides the name. */
void folder_put(struct inode_store *store, struct inode *folder, const char *name,
                struct inode *node, bool is_listed);
