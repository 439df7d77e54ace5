/* What follows from an unwinder's declarations. */
#include "harness/host/unwinder.h"

#include "emulated/synth/table_writer.h"
#include "harness/host/guest_unwinder.h"

#include <string.h>

/** An unwinder that reads no table at all is held to every function. */
static bool reads_only_other_formats(const struct declaration *declares, const char *tag)
{
    uint32_t others = 0;
    bool lacks_format = false;
    for (const struct table_writer *const *writer = table_writers; *writer; writer++) {
        others |= declares->reads & (*writer)->reads;
        lacks_format |=
            !(declares->reads & (*writer)->reads) && strcmp(tag, (*writer)->only_tag) == 0;
    }
    return others && lacks_format;
}

bool declaration_leaves_out(const struct declaration *declares, const char *tag)
{
    uint32_t sections = declares->reads & (TRUESTACK_READS_EH_FRAME | TRUESTACK_READS_DEBUG_FRAME);
    return words_include(declares->without, tag) || reads_only_other_formats(declares, tag) ||
           (!(declares->reads & TRUESTACK_READS_REGISTERED_DWARF) &&
            strcmp(tag, "registered_dwarf") == 0) ||
           (sections == TRUESTACK_READS_EH_FRAME && strcmp(tag, "debug_frame") == 0);
}

const struct declaration *unwinder_declaration(const struct unwinder *unwinder,
                                               const struct arch *arch)
{
    return unwinder->is_guest && arch && ehabi_writer.suits(arch) ? &unwinder->under_ehabi
                                                                  : &unwinder->declares;
}

bool declaration_allows(const struct declaration *declares, const struct arch *arch)
{
    const char *declared = declares->arches;
    // One that declares none may take a word for eight bytes.
    bool walks = (!*declared && arch->word_size == sizeof(uint64_t)) ||
                 words_include(declared, "all") || words_include(declared, arch->name);
    for (const char *const *alias = arch->aliases; *alias; alias++)
        walks |= words_include(declared, *alias);
    return walks;
}

bool unwinder_walks(const struct unwinder *unwinder, const struct arch *arch)
{
    return declaration_allows(&unwinder->declares, arch);
}

bool unwinder_suits_arch(const struct unwinder *unwinder, const struct arch *arch,
                         struct error *error)
{
    if (unwinder->is_guest && !guest_unwinder_was_built(unwinder, arch, error))
        return false;
    return unwinder_walks(unwinder, arch) ||
           FAIL_UNSUPPORTED(error, (struct place){0},
                            *unwinder->declares.arches
                                ? "it does not walk %s"
                                : "it does not declare %s, whose words have 32 bits",
                            arch->name);
}
