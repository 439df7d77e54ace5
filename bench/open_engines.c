/* A yardstick: `open-engines ARCH N` opens, maps, runs and closes N engines of bare Unicorn. */
#include "emulated/engine/port.h"
#include "support/alloc.h"
#include "support/endian.h"

#include <stdio.h>
#include <stdlib.h>
#include <unicorn/unicorn.h>

enum {
    INSTRUCTION_COUNT = 50,
    CODE_ADDRESS = 0x400000,
    CODE_SIZE = 0x10000,
};

static const struct nop {
    const char *arch;
    uint32_t encoding;
    uint8_t size;
    /** Counting is slower, but Unicorn's SPARC spins at an address to stop at. */
    bool needs_count;
} nops[] = {{"x86_64", 0x90, 1, false},
            {"aarch64", 0xd503201f, 4, false},
            {"sparcv9", 0x01000000, 4, true},
            {"riscv64", 0x00000013, 4, false},
            {"arm", 0xe320f000, 4, false}};

static bool run_once(const struct nop *nop)
{
    const struct arch *arch = arch_by_name(nop->arch);
    uint8_t code[(INSTRUCTION_COUNT + 1) * sizeof nop->encoding];
    size_t size = (INSTRUCTION_COUNT + 1) * (size_t)nop->size;
    for (size_t at = 0; at < size; at += nop->size)
        store_word(code + at, nop->size, arch->big_endian, nop->encoding);
    uc_engine *engine = NULL;
    if (uc_open((uc_arch)arch->port->unicorn_arch, (uc_mode)arch->port->unicorn_mode, &engine))
        return false;
    uint64_t end = nop->needs_count ? UINT64_MAX : CODE_ADDRESS + size - nop->size;
    size_t count = nop->needs_count ? INSTRUCTION_COUNT : 0;
    bool ok = uc_mem_map(engine, CODE_ADDRESS, CODE_SIZE, UC_PROT_ALL) == UC_ERR_OK &&
              uc_mem_write(engine, CODE_ADDRESS, code, size) == UC_ERR_OK &&
              uc_emu_start(engine, CODE_ADDRESS, end, 0, count) == UC_ERR_OK;
    uc_close(engine);
    return ok;
}

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 3 && i < COUNT_OF(nops); i++) {
        if (strcmp(argv[1], nops[i].arch) != 0)
            continue;
        for (unsigned long left = strtoul(argv[2], NULL, 10); left > 0; left--) {
            if (!run_once(&nops[i])) {
                fputs("open-engines: error: Unicorn failed\n", stderr);
                return EXIT_FAILURE;
            }
        }
        return EXIT_SUCCESS;
    }
    fputs("usage: open-engines ARCH N\n", stderr);
    return EXIT_FAILURE;
}
