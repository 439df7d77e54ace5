/* The layout of ELF's structs, such as `Shdr`, in the class that goes with a word size. */
#pragma once

#include <elf.h>
#include <stddef.h>

static inline size_t by_elf_class(size_t word_size, size_t in_32, size_t in_64)
{
    return word_size == sizeof(Elf32_Addr) ? in_32 : in_64;
}

#define ELF_SIZE(word_size, type)                                                                  \
    by_elf_class(word_size, sizeof(Elf32_##type), sizeof(Elf64_##type))
#define ELF_OFFSET(word_size, type, member)                                                        \
    by_elf_class(word_size, offsetof(Elf32_##type, member), offsetof(Elf64_##type, member))
#define ELF_MEMBER_SIZE(word_size, type, member)                                                   \
    by_elf_class(word_size, sizeof((Elf32_##type){0}.member), sizeof((Elf64_##type){0}.member))
