/* Every opcode of x86_64, under each prefix, with each kind of operand. */
#include "helpers/sweep.h"

#include "emulated/arch/disassemble.h"
#include "emulated/arch/signal_frame.h"
#include "emulated/engine/port.h"
#include "support/endian.h"
#include "support/random.h"

#include <stdio.h>

enum {
    CF = 0x1,
    PF = 0x4,
    AF = 0x10,
    ZF = 0x40,
    SF = 0x80,
    IF = 0x200,
    DF = 0x400,
    OF = 0x800,
    STATUS_FLAGS = CF | PF | AF | ZF | SF | OF,
    RAX = 0,
    RCX = 1,
    RDX = 2,
    RSP = 4,
    RDI = 7,

    /* Words of an FXSAVE area. */
    X87_STATE = 0,
    MXCSR = 3,
    ST0 = 4,
    XMM0 = 20,
    XMM_END = 52,
    /** The rest of the x87 stack is empty. */
    FULL_X87_REGISTERS = 6,
    BIAS = 0x3fff,

    /* In the x87 status word. */
    INVALID = 0x1,
    FLOAT_FLAGS = 0x3f,
    UNDERFLOW_AND_INEXACT = 0x30,
    /** Those for a denormal operand and a fault of the stack, and the summaries. */
    NEVER_SET = 0x80c2,
    C1 = 0x200,
    C2 = 0x400,
    C0_C3 = 0x4100,
};

enum form {
    FORM_REGISTERS,
    FORM_SAME_REGISTER,
    FORM_MEMORY,
    FORM_MISALIGNED,
    FORM_RIP_RELATIVE,
    /** The last bytes before a page that is not mapped. */
    FORM_LAST_BYTES,
    FORM_COUNT,
};

/** What comes before the ModRM byte. */
struct opcode {
    uint8_t bytes[8];
    size_t size;
    /** 0 for the one-byte opcodes; then 0F, 0F 38 and 0F 3A. */
    unsigned map;
    uint8_t last;
};

/** They read the host or depend on its kernel; other tests say what we answer. */
static const char host_dependent[] =
    " cpuid rdtsc rdtscp rdpid rdpmc int sysenter sgdt sidt sldt str smsw lar lsl verr verw "
    "vmcall vmmcall vmrun vmload vmsave stgi clgi skinit invlpga xgetbv xsave xsave64 xsavec "
    "xsavec64 xsaveopt xsaveopt64 xrstor xrstor64 "
    "rdfsbase rdgsbase wrfsbase wrgsbase rdpkru wrpkru clzero monitorx mwaitx "
    // These load what the driver needs, from arbitrary words.
    "popf popfq fxrstor fxrstor64 frstor fldenv ldmxcsr fldcw "
    // These store the address of the last x87 instruction, which Unicorn does not keep.
    "fxsave fxsave64 fnsave fnstenv ";

static bool is_x87(const struct opcode *opcode)
{
    return opcode->map == 0 && (opcode->last & 0xf8) == 0xd8;
}

static bool has_opcode_in_modrm(const struct opcode *opcode)
{
    static const char *const groups[] = {
        "\x80\x81\x83\x8f\xc0\xc1\xc6\xc7\xd0\xd1\xd2\xd3\xf6\xf7\xfe\xff",
        "\x01\x0d\x18\x1e\x71\x72\x73\xae\xba\xc7", "\xf3", ""};
    return is_x87(opcode) || (opcode->last && strchr(groups[opcode->map], opcode->last));
}

static bool move_to_last_bytes(struct sweep_case *item, uint8_t *displacement)
{
    static const char *const sizes[] = {" byte ptr", " word ptr", " dword ptr", " qword ptr",
                                        " xmmword ptr"};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        if (strstr(item->text, sizes[i]) && strstr(item->text, "[rsi ")) {
            store_word(displacement, 4, false, SWEEP_REACH - (1U << i));
            return true;
        }
    }
    return false;
}

static void add_setup(struct sweep_case *item, uint64_t noise)
{
    // Unicorn computes flags lazily, so it matters which instruction set them.
    static const char *const flag_setters[] = {
        "", "", "cmp %rbx, %rdx", "add %bl, %dl", "adcx %rbx, %r9", "adox %ebx, %r9d", "neg %r9w"};
    const char *setup = flag_setters[noise % COUNT_OF(flag_setters)];
    if (strncmp(item->text, "rep", strlen("rep")) == 0)
        setup = "mov $3, %ecx";
    // A 16-bit double shift by more than its width has no defined result.
    else if (strncmp(item->text, "shld", 4) == 0 || strncmp(item->text, "shrd", 4) == 0)
        setup = item->code[0] == 0x66 ? "mov $13, %cl" : setup;
    else if (strstr(item->text, "xlat"))
        setup = "lea -64(%rsi), %rbx";
    snprintf(item->setup, sizeof item->setup, "%s", setup);
}

/** Returns the instruction's size, or 0 if there is no such instruction. */
static size_t add_form(struct sweep *sweep, const struct opcode *opcode, enum form form,
                       unsigned reg, unsigned rm)
{
    const struct arch *arch = arch_by_name("x86_64");
    struct sweep_case item = {0};
    uint64_t noise = next_random(&sweep->random);
    memcpy(item.code, opcode->bytes, opcode->size);
    uint8_t *modrm = item.code + opcode->size;
    store_word(modrm + 1, 8, false, noise);
    if (noise >> 63 || (opcode->map == 1 && (opcode->last & 0xf7) == 0xa4))
        for (size_t i = 1; i <= 8; i++)
            modrm[i] &= 0xf;
    const unsigned modes[] = {0xc0 | rm, 0xc0 | reg, 0x06, 0x46, 0x05, 0x86};
    *modrm = (uint8_t)(modes[form] | reg << 3);
    if (form == FORM_MISALIGNED)
        modrm[1] = 4;

    struct instruction instruction = {0};
    arch->decoder->decode(item.code, sizeof item.code, &instruction);
    if (instruction.size < opcode->size || (instruction.size == 1 && instruction.may_write_vectors))
        return 0;
    item.size = instruction.size;
    if (form == FORM_RIP_RELATIVE)
        item.displacement_offset = opcode->size + 1;
    snprintf(item.text, sizeof item.text, "%.79s", disassemble(arch, item.code, item.size, 0).text);
    if (form == FORM_LAST_BYTES && !move_to_last_bytes(&item, modrm + 1))
        return item.size;
    add_setup(&item, noise >> 32);
    size_t count = sweep->cases.count;
    bool uses_empty_register = strstr(item.text, "st(6)") || strstr(item.text, "st(7)");
    if (!uses_empty_register && (form != FORM_RIP_RELATIVE || strstr(item.text, "rip")))
        sweep_add(sweep, item);
    if (sweep->cases.count > count && is_listed(sweep->cases.items[count].mnemonic, host_dependent))
        sweep->cases.count--;
    return item.size;
}

static void add_opcode(struct sweep *sweep, const struct opcode *opcode)
{
    unsigned variants = has_opcode_in_modrm(opcode) ? 8 : 1;
    for (unsigned round = 0; round < sweep->effort * variants; round++) {
        for (enum form form = 0; form < FORM_COUNT; form++) {
            uint64_t noise = next_random(&sweep->random);
            unsigned reg = variants > 1 ? round % 8 : noise % 8;
            bool takes_all = form == FORM_REGISTERS && is_x87(opcode);
            for (unsigned i = 0; i < (takes_all ? 8 : 1); i++)
                if (add_form(sweep, opcode, form, reg, (noise / 8 + i) % 8) == opcode->size)
                    return;
        }
    }
}

static void add_legacy_opcodes(struct sweep *sweep, const char *prefixes, unsigned map)
{
    static const char *const escapes[] = {"", "\x0f", "\x0f\x38", "\x0f\x3a"};
    static const char not_opcodes[] =
        "\x0f\x26\x2e\x36\x3e\x62\x64\x65\x66\x67\xc4\xc5\xf0\xf2\xf3";
    bool has_repeat = strpbrk(prefixes, "\xf2\xf3");
    for (unsigned last = 0; last < 256; last++) {
        struct opcode opcode = {.map = map, .last = (uint8_t)last};
        opcode.size = (size_t)sprintf((char *)opcode.bytes, "%s%s%c", prefixes, escapes[map], last);
        bool is_string = last == 0x90 || (last >= 0xa4 && last <= 0xaf);
        if (map == 0 && ((last && strchr(not_opcodes, (int)last)) || last >> 4 == 4 ||
                         (has_repeat && !is_string) || (*prefixes && is_x87(&opcode))))
            continue;
        if (map != 1 || (last != 0x38 && last != 0x3a))
            add_opcode(sweep, &opcode);
    }
}

static void enumerate(struct sweep *sweep)
{
    // 48 is REX.W. 45 is REX.R and REX.B, and 40 changes only the byte registers.
    static const char *const prefixes[] = {
        "",         "\x48", "\x45",     "\x66",     "\x66\x48", "\x66\x45", "\xf2",
        "\xf2\x48", "\xf3", "\xf3\x48", "\x66\xf3", "\x66\xf2", "\xf0",     "\xf0\x48"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        for (unsigned map = 0; map < 4; map++)
            add_legacy_opcodes(sweep, prefixes[i], map);
    // The VEX instructions on general registers: each map, width and implied prefix.
    for (unsigned i = 0; i < 2 * 2 * 4 * 8 * 4; i++) {
        unsigned map = 2 + i % 2;
        uint8_t last = (uint8_t)(0xf0 + i / 16 % 8);
        unsigned source = map == 3 ? 15 : next_random(&sweep->random) % 16;
        uint8_t extensions = (uint8_t)(next_random(&sweep->random) & 0xa0) | 0x40;
        add_opcode(sweep,
                   &(struct opcode){{0xc4, (uint8_t)(extensions | map),
                                     (uint8_t)((i / 2 % 2) << 7 | source << 3 | i / 4 % 4), last},
                                    4,
                                    map,
                                    last});
    }
}

static void make_x87_number(uint64_t words[2], uint64_t *random)
{
    uint64_t noise = next_random(random);
    const uint64_t exponents[] = {0,
                                  0x7fff,
                                  BIAS - 2,
                                  BIAS - 1,
                                  BIAS - 1,
                                  BIAS,
                                  BIAS,
                                  BIAS + noise % 8,
                                  BIAS + noise % 70,
                                  BIAS - noise % 70,
                                  BIAS + noise % 2000 - 1000,
                                  noise % 0x7fff};
    const uint64_t fractions[] = {0, noise, noise, noise << 60};
    uint64_t exponent = exponents[next_random(random) % COUNT_OF(exponents)];
    words[0] = fractions[next_random(random) % COUNT_OF(fractions)] >> 1 | (uint64_t)(exponent != 0)
                                                                               << 63;
    // Unicorn may not make a signalling NaN quiet.
    if (exponent == 0x7fff && words[0] << 1)
        words[0] |= UINT64_C(1) << 62;
    words[1] = exponent | (next_random(random) & 0x8000);
}

static void fit_input(struct sweep_state *input)
{
    uint64_t random = input->flags;
    uint64_t rounding = input->fp_control % 2 ? 0 : input->fp_control / 2 % 4;
    input->flags = (input->flags & (STATUS_FLAGS | DF)) | IF;
    // rsp, rbp, rsi and rdi; and r14, which REX.B makes of rsi.
    for (size_t i = RSP; i <= RDI; i++)
        input->scalars[i] = SWEEP_POINTER + (i == RDI ? 16 : 0);
    input->scalars[14] = SWEEP_POINTER - 16;
    memset(input->vectors, 0, ST0 * sizeof(uint64_t));
    input->vectors[X87_STATE] =
        0x37f | rounding << 10 | ((UINT64_C(1) << FULL_X87_REGISTERS) - 1) << 32;
    input->vectors[MXCSR] = 0x1f80 | rounding << 13;
    for (size_t i = 0; i < 8; i++)
        make_x87_number(&input->vectors[ST0 + 2 * i], &random);
}

static uint64_t undefined_flags(const struct sweep_case *item)
{
    static const struct {
        const char *mnemonics;
        uint64_t flags;
    } table[] = {
        {" and or xor test ", AF},
        {" mul imul ", SF | ZF | AF | PF},
        {" div idiv ", STATUS_FLAGS},
        {" bsf bsr ", STATUS_FLAGS & ~ZF},
        {" bt btc btr bts ", OF | SF | AF | PF},
        {" lzcnt tzcnt ", OF | SF | AF | PF},
        {" andn blsi blsmsk blsr bzhi ", AF | PF},
        {" bextr ", AF | SF | PF},
        {" shl sal shr sar shld shrd ", AF},
    };
    uint64_t flags = 0;
    for (size_t i = 0; i < COUNT_OF(table); i++)
        flags |= is_listed(item->mnemonic, table[i].mnemonics) ? table[i].flags : 0;
    size_t length = strlen(item->text);
    if (is_listed(item->mnemonic, " shl sal shr sar shld shrd rol ror rcl rcr ") &&
        strcmp(item->text + length - strlen(", 1"), ", 1") != 0)
        flags |= OF;
    return flags;
}

static void copy_bits(uint64_t *to, const uint64_t *from, uint64_t mask)
{
    *to = (*to & ~mask) | (*from & mask);
}

static bool is_nan(uint64_t lane, unsigned bits)
{
    return bits == 64 ? (lane & INT64_MAX) > 0x7ff0000000000000 : (lane & INT32_MAX) > 0x7f800000;
}

static uint64_t distance(uint64_t a, uint64_t b)
{
    return a > b ? a - b : b - a;
}

/** Of two NaNs, Unicorn may pass on the other. The estimates need only be close. */
static void forgive_sse(const char *mnemonic, const uint64_t *witness, uint64_t *ours)
{
    bool is_estimate = is_listed(mnemonic, " rcpps rcpss rsqrtps rsqrtss ");
    bool is_double = mnemonic[strlen(mnemonic) - 1] == 'd';
    char stem[24];
    snprintf(stem, sizeof stem, "%.*s", (int)strlen(mnemonic) - 2, mnemonic);
    if (!is_estimate && !is_listed(stem, " add sub mul div addsub hadd hsub dp "))
        return;
    unsigned bits = is_double ? 64 : 32;
    uint64_t mask = is_double ? UINT64_MAX : UINT32_MAX;
    for (size_t i = XMM0; i < XMM_END; i++) {
        for (unsigned shift = 0; shift < 64; shift += bits) {
            uint64_t right = witness[i] >> shift & mask;
            uint64_t lane = ours[i] >> shift & mask;
            if ((is_nan(right, bits) && is_nan(lane, bits)) ||
                (is_estimate && distance(right, lane) < 1 << 13))
                copy_bits(&ours[i], &witness[i], mask << shift);
        }
    }
}

static bool has_open_result(const char *name, const uint64_t *input, const uint64_t *witness)
{
    int exponent = (int)(input[ST0 + 1] & 0x7fff) - BIAS;
    // A remainder may be partial, and the processor reduces a large angle with too short a pi.
    return (is_listed(name, " fprem fprem1 ") && witness[X87_STATE] >> 16 & C2) ||
           (is_listed(name, " fsin fcos fsincos fptan ") && exponent > 0 && exponent < 63) ||
           (is_listed(name, " f2xm1 ") && exponent >= 0) ||
           (is_listed(name, " fyl2xp1 ") && exponent >= -2);
}

static void forgive_x87(const struct sweep_case *item, const uint64_t *input,
                        const uint64_t *witness, uint64_t *ours)
{
    const char *name = item->mnemonic;
    uint64_t open = NEVER_SET | C1 | C2 | C0_C3;
    if (is_listed(name, " fxam fprem fprem1 "))
        open = NEVER_SET;
    else if (is_listed(name, " fcom fcomp fcompp fucom fucomp fucompp ficom ficomp ftst "))
        open = NEVER_SET | C1;
    else if (is_listed(name, " fsin fcos fsincos fptan "))
        open &= ~(uint64_t)C2;
    // With the status: the last instruction's opcode and addresses.
    copy_bits(&ours[X87_STATE], &witness[X87_STATE], open << 16 | UINT64_C(0xffff) << 48);
    // Some MMX instructions leave the tags alone, which matters only if `emms` is forgotten.
    if (strstr(item->text, " mm") || strncmp(name, "cvtpi", 5) == 0)
        copy_bits(&ours[X87_STATE], &witness[X87_STATE], UINT64_C(0xff) << 32);
    memcpy(&ours[1], &witness[1], 2 * sizeof *ours);

    bool is_rounded = is_listed(
        name,
        " fsin fcos fsincos fptan fpatan f2xm1 fyl2x fyl2xp1 fldl2e fldl2t fldpi fldlg2 fldln2 ");
    if (is_rounded)
        copy_bits(&ours[X87_STATE], &witness[X87_STATE], (uint64_t)UNDERFLOW_AND_INEXACT << 16);
    // Unicorn does not note that a number is too large for 16 bits. Our fyl2x may note an invalid
    // operation where the processor notes none.
    if (is_listed(name, " fist fistp ") && strstr(item->text, " word ptr"))
        copy_bits(&ours[X87_STATE], &witness[X87_STATE], (uint64_t)FLOAT_FLAGS << 16);
    if (is_listed(name, " fyl2x "))
        copy_bits(&ours[X87_STATE], &witness[X87_STATE], (uint64_t)INVALID << 16);
    bool is_open = has_open_result(name, input, witness);
    if (is_open)
        copy_bits(&ours[X87_STATE], &witness[X87_STATE],
                  (uint64_t)(C1 | C2 | C0_C3 | FLOAT_FLAGS) << 16);
    for (size_t i = 0; i < 8; i++) {
        const uint64_t *right = &witness[ST0 + 2 * i];
        uint64_t *value = &ours[ST0 + 2 * i];
        bool is_full = witness[X87_STATE] >> (32 + (i + (witness[X87_STATE] >> 27)) % 8) & 1;
        bool are_nans = *name == 'f' && (right[1] & value[1] & 0x7fff) == 0x7fff && right[0] << 1 &&
                        value[0] << 1;
        // A step in the last place may carry into the exponent.
        bool is_close = is_rounded && distance(right[1], value[1]) <= 1 &&
                        distance((right[0] << 1) - (value[0] << 1) + 8, 8) <= 8;
        if (!is_full || is_open || are_nans || is_close)
            memcpy(value, right, 2 * sizeof *value);
        // An MMX instruction sets the exponent, which only a mistaken program would look at.
        if (*name != 'f')
            value[1] = right[1];
    }
}

static void forgive(const struct sweep_case *item, const struct sweep_state *input,
                    const struct sweep_state *witness, struct sweep_state *ours)
{
    // Hosts differ in their extensions, and Unicorn overlooks some prefixes that are not allowed.
    if (witness->signal == GUEST_SIGILL && !is_listed(item->mnemonic, " ud0 ud1 ud2 ud2b "))
        *ours = *witness;
    copy_bits(&ours->flags, &witness->flags, undefined_flags(item));
    // The flag for a denormal operand, and the mask of the bits that there are.
    copy_bits(&ours->vectors[MXCSR], &witness->vectors[MXCSR], 0xffffffff00000002);
    memcpy(&ours->vectors[XMM_END], &witness->vectors[XMM_END],
           sizeof ours->vectors - XMM_END * sizeof(uint64_t));
    forgive_sse(item->mnemonic, witness->vectors, ours->vectors);
    forgive_x87(item, input->vectors, witness->vectors, ours->vectors);
}

const struct sweep_target sweep_x86_64 = {
    .enumerate = enumerate,
    .fit_input = fit_input,
    .forgive = forgive,
    .jump = "jmp end_trial",
    .required = " adc rcl shld btc bsr cmpxchg xadd cmpxchg8b cmpxchg16b movsq scasb andn bextr "
                "blsi bzhi mulx pdep pext rorx sarx adcx adox movbe popcnt lzcnt tzcnt crc32 emms "
                "divps haddps phaddd pshufb dpps roundsd pcmpestri pcmpistri aesenc pclmulqdq "
                "fprem fyl2x f2xm1 fpatan fscale fistp ",
    .least_count = 480,
};
