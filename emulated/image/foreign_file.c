#include "emulated/image/foreign_file.h"

#include "emulated/image/module.h"
#include "support/alloc.h"

#include <elf.h>
#include <stdio.h>
#include <string.h>

#define MAGIC(text) text, sizeof(text) - 1

const char *foreign_file_kind(const void *start, size_t size)
{
    // The first that fits counts. A Java class has its version where the other has a count.
    static const struct {
        const char *magic;
        size_t size;
        const char *kind;
    } kinds[] = {
        {MAGIC("\xcf\xfa\xed\xfe"), "a Mach-O file"},
        {MAGIC("\xce\xfa\xed\xfe"), "a 32-bit Mach-O file"},
        {MAGIC("\xfe\xed\xfa\xcf"), "a big-endian Mach-O file"},
        {MAGIC("\xfe\xed\xfa\xce"), "a big-endian 32-bit Mach-O file"},
        {MAGIC("\xca\xfe\xba\xbf"), "a universal Mach-O file"},
        {MAGIC("\xca\xfe\xba\xbe\0\0\0\1"), "a universal Mach-O file"},
        {MAGIC("\xca\xfe\xba\xbe\0\0\0\2"), "a universal Mach-O file"},
        {MAGIC("\xca\xfe\xba\xbe\0\0\0\3"), "a universal Mach-O file"},
        {MAGIC("\xca\xfe\xba\xbe\0\0\0\4"), "a universal Mach-O file"},
        {MAGIC("\xca\xfe\xba\xbe"), "a Java class; run it with a JVM's `java` as the program"},
        {MAGIC("MDMP"), "a minidump"},
        {MAGIC("PAGEDUMP"), "a Windows kernel dump"},
        {MAGIC("PAGEDU64"), "a Windows kernel dump"},
        {MAGIC("KDUMP   "), "a Linux kernel dump"},
        {MAGIC("PERFILE2"), "a recording by perf"},
        {MAGIC("Microsoft C/C++ MSF"), "a PDB file"},
        {MAGIC("\x64\x86"), "a COFF object; link it into a PE program"},
        {MAGIC("\x64\xaa"), "a COFF object for ARM64"},
        {MAGIC("\x4c\x01"), "a COFF object for i386"},
        {MAGIC("\x01\xdf"), "an XCOFF file"},
        {MAGIC("\x01\xf7"), "an XCOFF file"},
        {MAGIC("\0asm"), "a WebAssembly module"},
        {MAGIC("dex\n0"), "an Android DEX file"},
        {MAGIC("BC\xc0\xde"), "LLVM bitcode; compile it without -flto"},
        {MAGIC("!<arch>\n"), "an archive; take an object out of it with `ar x`"},
        {MAGIC("!<thin>\n"), "a thin archive; name one of its objects"},
        {MAGIC("/* GNU ld script"),
         "a linker script; name the library that it lists, such as libc.so.6"},
        {MAGIC("PK\3\4"), "a zip archive, such as a jar"},
        {MAGIC("\x28\xb5\x2f\xfd"), "compressed with zstd; uncompress it first"},
        {MAGIC("\x04\x22\x4d\x18"), "compressed with lz4; uncompress it first"},
        {MAGIC("\xfd\x37\x7a\x58"), "compressed with xz; uncompress it first"},
        {MAGIC("\x1f\x8b"), "compressed with gzip; uncompress it first"},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (size >= kinds[i].size && memcmp(start, kinds[i].magic, kinds[i].size) == 0)
            return kinds[i].kind;
    return NULL;
}

const char *kind_in_place_of_elf(const void *start, size_t size)
{
    const char *kind = foreign_file_kind(start, size);
    if (kind)
        return kind;
    return size == 0                              ? "empty"
           : pe_container.recognises(start, size) ? "a Windows PE file"
                                                  : "not an ELF file";
}

/** A list ends in one with no name. */
struct named_number {
    uint16_t number;
    const char *name;
};

static const char *name_in(const struct named_number *list, uint16_t number, const char *otherwise)
{
    while (list->name && list->number != number)
        list++;
    return list->name ? list->name : otherwise;
}

struct machine_text elf_machine_text(const uint8_t *identity, uint16_t machine)
{
    static const struct named_number names[] = {
        {EM_386, "i386"},
        {EM_X86_64, "x86_64"},
        {EM_ARM, "ARM"},
        {EM_AARCH64, "AArch64"},
        {EM_PPC, "PowerPC"},
        {EM_PPC64, "PowerPC"},
        {EM_S390, "s390"},
        {EM_MIPS, "MIPS"},
        {EM_RISCV, "RISC-V"},
        {EM_SPARC, "SPARC"},
        {EM_SPARC32PLUS, "SPARC"},
        {EM_SPARCV9, "SPARC"},
        {258, "LoongArch"},
        {EM_IA_64, "Itanium"},
        {EM_PARISC, "PA-RISC"},
        {EM_ALPHA, "Alpha"},
        {EM_68K, "m68k"},
        {EM_SH, "SuperH"},
        {EM_XTENSA, "Xtensa"},
        {EM_QDSP6, "Hexagon"},
        {EM_AVR, "AVR"},
        {EM_BPF, "BPF"},
        {EM_CUDA, "CUDA"},
        {EM_AMDGPU, "AMD GPU"},
        {0},
    };
    struct machine_text result;
    snprintf(result.text, sizeof result.text, "%d-bit %s-endian %s, machine %u",
             identity[EI_CLASS] == ELFCLASS64 ? 64 : 32,
             identity[EI_DATA] == ELFDATA2MSB ? "big" : "little", name_in(names, machine, "code"),
             machine);
    return result;
}

struct machine_text pe_machine_text(uint16_t machine)
{
    static const struct named_number names[] = {
        {0x14c, "i386"},
        {0x1c0, "ARM"},
        {0x1c4, "ARM"},
        {0x200, "Itanium"},
        {0xaa64, "ARM64"},
        {0xa641, "ARM64EC"},
        {0xa64e, "ARM64X"},
        {0x5064, "RISC-V"},
        {0x8664, "x64 with a 32-bit header"},
        {0},
    };
    struct machine_text result;
    snprintf(result.text, sizeof result.text, "%s, machine 0x%x",
             name_in(names, machine, "unknown"), machine);
    return result;
}

const char *foreign_system_name(uint8_t abi)
{
    static const struct named_number names[] = {
        {ELFOSABI_FREEBSD, "FreeBSD"}, {ELFOSABI_NETBSD, "NetBSD"}, {ELFOSABI_OPENBSD, "OpenBSD"},
        {ELFOSABI_SOLARIS, "Solaris"}, {ELFOSABI_HPUX, "HP-UX"},    {0},
    };
    return name_in(names, abi, NULL);
}
