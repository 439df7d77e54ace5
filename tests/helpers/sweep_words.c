/*
 * The sweeps of architectures whose instructions are words. Each runs through the bits that choose
 * an operation, and objdump says which of the results are instructions, and which are alike.
 */
#include "helpers/sweep.h"

#include "emulated/arch/signal_frame.h"
#include "support/endian.h"
#include "support/map.h"
#include "support/random.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

struct candidates {
    /** objdump, with its options for raw code. */
    const char *objdump;
    bool big_endian;
    /** Sets `setup`. Returns false to leave the case out. */
    bool (*prepare)(struct sweep_case *item, uint32_t word);
    VECTOR(uint8_t) code;
};

static void add_word(struct candidates *candidates, uint32_t word, size_t size)
{
    for (size_t i = 0; i < size; i++)
        *VECTOR_ADD(&candidates->code) =
            (uint8_t)(word >> 8 * (candidates->big_endian ? size - 1 - i : i));
}

/** The same for instructions that differ only in their registers and constants. */
static uint64_t shape_of(const char *text)
{
    uint64_t hash = 0;
    bool is_operand = false;
    bool is_number = false;
    for (const char *at = text; *at; at++) {
        is_operand |= *at == ' ';
        // The digits after a dot are a vector's arrangement.
        is_number = is_operand && (isdigit(*at) ? is_number || !(at[-1] == '.' || at[-2] == '.')
                                                : is_number && (isxdigit(*at) || *at == 'x'));
        hash = is_number ? hash : mix_bits(hash + (uint8_t)*at);
    }
    return hash;
}

/** Adds a few of each shape. A line of objdump's is "OFFSET:\tBYTES\tTEXT". */
static void add_each_shape(struct sweep *sweep, struct candidates *candidates)
{
    if (!candidates->code.items)
        fail_test("there is no candidate");
    const char *path = scratch_write_bytes("words", candidates->code.items, candidates->code.count);
    // NOLINTNEXTLINE(cert-env33-c): the output is too long to keep.
    FILE *listing = popen(formatted("%s -D -z -b binary '%s'", candidates->objdump, path), "r");
    assert_non_null(listing);
    struct map seen = {0};
    for (char line[256]; fgets(line, sizeof line, listing);) {
        char *bytes = NULL;
        size_t offset = strtoul(line, &bytes, 16);
        char *text = strncmp(bytes, ":\t", 2) == 0 ? strchr(bytes + 2, '\t') : NULL;
        if (!text++ || strcasestr(text, "undefined") || strstr(text, "UNPREDICTABLE"))
            continue;
        text[strcspn(text, ";/@\n")] = '\0';
        for (char *tab = text; (tab = strchr(tab, '\t'));)
            *tab = ' ';
        struct sweep_case item = {.size = strcspn(bytes + 2, " ") == 4 ? 2 : 4};
        memcpy(item.code, candidates->code.items + offset, item.size);
        uint32_t word = (uint32_t)load_word(item.code, item.size, candidates->big_endian);
        // What objdump does not know may yet run, so each such word is a shape.
        uint64_t shape = *text == '.' || *text == 'u'
                             ? shape_of(text) + (*text == '.' || text[1] == 'n' ? word : 0)
                             : shape_of(text);
        uint64_t key = shape;
        while (key - shape < 2UL * sweep->effort && map_get(&seen, key))
            key++;
        if (key - shape == 2UL * sweep->effort)
            continue;
        map_put(&seen, key, &seen);
        snprintf(item.text, sizeof item.text, "%s", text);
        if (candidates->prepare(&item, word))
            sweep_add(sweep, item);
    }
    assert_int_equal(pclose(listing), 0);
    map_deinit(&seen);
    free(candidates->code.items);
}

static void forgive_signal_code(const struct sweep_case *item, const struct sweep_state *input,
                                const struct sweep_state *witness, struct sweep_state *ours)
{
    (void)item, (void)input;
    // qemu keeps addresses for itself, which are then forbidden rather than unmapped.
    if (witness->signal == GUEST_SIGSEGV)
        ours->signal_code = witness->signal_code;
}

static bool prepare_aarch64(struct sweep_case *item, uint32_t word)
{
    bool is_access = (word & 0x0a000000) == 0x08000000;
    bool has_index = (word & 0x3b200c00) == 0x38200800;
    if (is_access)
        snprintf(item->setup, sizeof item->setup, ".inst %#x; .inst %#x",
                 has_index ? 0x92400800 | (word >> 16 & 31) * 0x21 : 0xd503201f, // and 7, or nop
                 0xd2a00000 | (SWEEP_POINTER >> 16) << 5 | (word >> 5 & 31));    // movz
    // Each machine has its own keys, and no memory is tagged.
    return strncmp(item->text, "pac", 3) != 0 && strncmp(item->text, "aut", 3) != 0 &&
           strncmp(item->text, "ldra", 4) != 0 && strncmp(item->text, "stg", 3) != 0 &&
           (word & 0xff200000) != 0xd9200000;
}

static void enumerate_aarch64(struct sweep *sweep)
{
    struct candidates candidates = {"aarch64-linux-gnu-objdump -m aarch64",
                                    .prepare = prepare_aarch64};
    // The top 22 bits, in a scrambled order, but for branches, system instructions and SVE.
    uint32_t count = sweep->effort == 1 ? 1 << 18 : 1 << 22;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t noise = next_random(&sweep->random);
        uint32_t word = i * 0x9e3779b1 << 10 | (noise & 0x3ff);
        // Some have the destination as a source too.
        if (noise >> 61 == 0)
            word = (word & ~31U) | (word >> (noise >> 60 ? 5 : 16) & 31);
        if ((word & 0x18000000) && (word & 0x1c000000) != 0x14000000)
            add_word(&candidates, word, 4);
    }
    // The cryptographic instructions have few encodings each.
    for (uint32_t opcode = 0; opcode < 8; opcode++) {
        add_word(&candidates, 0x4e280820 | opcode << 12, 4);
        add_word(&candidates, 0x5e280820 | opcode << 12, 4);
    }
    add_each_shape(sweep, &candidates);
}

static void fit_aarch64(struct sweep_state *input)
{
    input->flags &= 0xf0000000;
    // Default NaNs, flushing to zero, and the rounding mode.
    input->fp_control &= input->fp_control % 2 ? 0 : 0x03c80000;
}

const struct sweep_target sweep_aarch64 = {
    .enumerate = enumerate_aarch64,
    .fit_input = fit_aarch64,
    .forgive = forgive_signal_code,
    .jump = "b end_trial",
    .required =
        " adcs udiv extr ldp ldadd ldsmax ldsminb ldumax swp cas crc32cx aese sha256h pmull "
        "fmadd fdiv fcvtzs sqdmulh tbl ld4 ",
    .least_count = 500,
};

static bool prepare_riscv64(struct sweep_case *item, uint32_t word)
{
    uint32_t opcode = word & 0x7f;
    bool is_access = (opcode & 0x5b) == 0x03 || opcode == 0x2f;
    if (item->size == 2 ? (word & 3) == 0 : is_access)
        snprintf(item->setup, sizeof item->setup, "lui x%u, %d",
                 item->size == 2 ? 8 + (word >> 7 & 7) : word >> 15 & 31, SWEEP_POINTER >> 12);
    // The counters are the host's under qemu.
    return item->size == 2 || opcode != 0x73 || word >> 24 != 0xc0;
}

static void enumerate_riscv64(struct sweep *sweep)
{
    struct candidates candidates = {"riscv64-linux-gnu-objdump -m riscv:rv64 -M numeric,no-aliases",
                                    .prepare = prepare_riscv64};
    for (uint32_t i = 0; i < 1 << 16; i++)
        if ((i * 0x79b1 & 3) != 3 && (sweep->effort > 1 || i < 1 << 13))
            add_word(&candidates, i * 0x79b1 & 0xffff, 2);
    // Each major opcode, funct3 and funct7. rs2 chooses among conversions, and small ones are CSRs.
    for (uint32_t i = 0; i < sweep->effort << 15; i++) {
        uint32_t noise = (uint32_t)next_random(&sweep->random);
        uint32_t opcode = (i & 31) << 2 | 3;
        uint32_t word = (i >> 8 & 127) << 25 | (i >> 5 & 7) << 12 | (noise & 0x1ff8f80) | opcode;
        bool has_variants = opcode == 0x53 || opcode == 0x2f || (opcode == 0x73 && word >> 25 == 0);
        for (uint32_t rs2 = 0; has_variants && rs2 < 4; rs2++)
            add_word(&candidates, (word & ~0x1f00000U) | rs2 << 20, 4);
        // 0x1f is the start of a longer instruction, and 0x57 is for vectors.
        if ((opcode & 0x1f) != 0x1f &&
            (sweep->effort > 1 || (opcode & 0x53) == 0x13 || noise >> 29 == 0))
            add_word(&candidates, word, 4);
    }
    add_each_shape(sweep, &candidates);
}

static void fit_riscv64(struct sweep_state *input)
{
    input->scalars[2] = SWEEP_POINTER - 64;
    input->fp_control = input->fp_control % 5 << 5;
    // A float in a register has all ones above it.
    for (size_t i = 0; input->flags % 2 && i < 32; i++)
        input->vectors[i] |= 0xffffffff00000000;
}

const struct sweep_target sweep_riscv64 = {
    .enumerate = enumerate_riscv64,
    .fit_input = fit_riscv64,
    .forgive = forgive_signal_code,
    .jump = "jump end_trial, t6",
    .required =
        " mulhsu divuw sraiw amomin.w amomaxu.d lr.d sc.w fmadd.s fdiv.d fcvt.lu.s fsgnjx.s "
        "fmin.d fclass.s csrrw c.addiw c.fldsp ",
    .least_count = 200,
};

static bool prepare_sparcv9(struct sweep_case *item, uint32_t word)
{
    if (word >> 30 == 3)
        snprintf(item->setup, sizeof item->setup, ".word %#x, %#x",
                 0x80082038 | (word & 15) << 25 | (word & 15) << 14,          // and 0x38
                 0x01000000 | (word >> 14 & 31) << 25 | SWEEP_POINTER >> 10); // sethi
    uint32_t op3 = word >> 19 & 63;
    // An address that is both misaligned and not mapped may raise either signal.
    if (word >> 30 == 3 && (word >> 14 & 31) == 0)
        return false;
    // qemu dies at a store to the address space that %asi starts with.
    if (word >> 30 != 2)
        return word >> 30 != 3 || !(op3 & 0x10) || !(word & 1 << 13);
    // qemu dies at a division by zero, a tag's overflow, a privileged instruction or a trap.
    if ((op3 & 0x2f) == 0x0d || op3 == 0x2d || (op3 & 0x2e) == 0x0e) {
        snprintf(item->setup, sizeof item->setup, ".word %#x",
                 0x80102001 | (word & 15) << 25 | (word & 15) << 14); // or 1
        return word & 15;
    }
    // It dies at the reserved conditions of movr and fmovr too.
    if (op3 == 0x2f || (op3 == 0x35 && (word >> 5 & 0x11c) == 4))
        return word >> 10 & 3;
    if (op3 == 0x28 || op3 == 0x30)
        return strstr(item->text, "%y") || strstr(item->text, "%ccr");
    return !strchr("\x22\x23\x29\x2a\x31\x32\x33\x3a\x3e", (int)op3) || op3 == 0;
}

/** The operations of the FPU and of VIS. Half of them name registers that can hold quads. */
static void add_sparc_float_operations(struct sweep *sweep, struct candidates *candidates)
{
    for (uint32_t i = 0; i < sweep->effort * 4 * 3 << 9; i++) {
        uint32_t registers =
            (uint32_t)next_random(&sweep->random) & (i >> 9 & 1 ? 0x3e07c01f : 0x3a07401d);
        uint32_t opf = i & 0x1ff;
        uint32_t op3 = 0x34 + (i >> 11) % 3;
        // These have integer operands, of which only the lower take part.
        if (op3 == 0x35 || opf == 0x18)
            registers &= 0x0e01c007;
        // Only one source counts in some, which objdump knows only with a zero for the other.
        if (i >> 10 & 1)
            registers &= op3 == 0x35 ? ~0x38000000U : i % 3 ? ~0x7c000U : ~0x1fU;
        add_word(candidates, 2U << 30 | op3 << 19 | opf << 5 | registers, 4);
    }
}

/** Non-faulting loads, and the FPU's blocks, bytes and halfwords, in both byte orders. */
static void add_sparc_address_spaces(struct candidates *candidates)
{
    static const uint32_t accesses[][2] = {
        {0x10, 0x82}, {0x11, 0x82}, {0x12, 0x82}, {0x13, 0x82}, {0x18, 0x82}, {0x19, 0x82},
        {0x1a, 0x82}, {0x1b, 0x82}, {0x30, 0x82}, {0x32, 0x82}, {0x33, 0x82}, {0x33, 0xf0},
        {0x37, 0xf0}, {0x33, 0xd0}, {0x37, 0xd0}, {0x33, 0xd2}, {0x37, 0xd2}};
    for (uint32_t i = 0; i < 4 * COUNT_OF(accesses); i++) {
        const uint32_t *access = accesses[i / 4];
        uint32_t rd = access[0] < 0x30 ? 2 + (i & 2) : i / 2 & 1;
        add_word(candidates,
                 3U << 30 | rd << 25 | access[0] << 19 | 1 << 14 | (access[1] | (i & 1) << 3) << 5,
                 4);
    }
}

static void enumerate_sparcv9(struct sweep *sweep)
{
    enum {
        USABLE_REGISTERS = 14
    };
    struct candidates candidates = {"sparc64-linux-gnu-objdump -m sparc:v9b -EB", true,
                                    .prepare = prepare_sparcv9};
    for (uint32_t i = 0; i < sweep->effort << 12; i++) {
        uint64_t noise = next_random(&sweep->random);
        uint32_t rd = (noise >> 32 & 0xff) % USABLE_REGISTERS;
        uint32_t rs1 = (noise >> 40 & 0xff) % USABLE_REGISTERS;
        uint32_t rs2 = (noise >> 48 & 0xff) % USABLE_REGISTERS;
        bool is_access = i & 64;
        // Between the registers lie a shift's width, a move's condition, or an address space.
        uint32_t low = i & 128     ? 1 << 13 | ((uint32_t)noise & (is_access ? 0x38 : 0x1fff))
                       : is_access ? (i & 16 ? 0x80 + ((uint32_t)noise & 8) : 0) << 5 | rs2
                                   : ((uint32_t)noise & 0x1c00) | rs2;
        add_word(&candidates,
                 2U << 30 | (i & 64) << 24 | rd << 25 | (i & 63) << 19 | rs1 << 14 | low, 4);
    }
    add_word(&candidates, 0x03123456, 4); // sethi
    add_sparc_float_operations(sweep, &candidates);
    add_sparc_address_spaces(&candidates);
    add_each_shape(sweep, &candidates);
}

static void fit_sparcv9(struct sweep_state *input)
{
    input->flags &= 0xff;
    input->fp_control &= input->fp_control % 2 ? 0 : UINT32_MAX;
    // In %fsr, all but the masks of traps, at which qemu dies. In %gsr, the alignment.
    input->vectors[32] &= 0x3fc0000fff;
    input->vectors[33] &= 7;
}

const struct sweep_target sweep_sparcv9 = {
    .enumerate = enumerate_sparcv9,
    .fit_input = fit_sparcv9,
    .forgive = forgive_signal_code,
    .jump = "ba,a %xcc, end_trial",
    .required = " addccc mulx sdivx udiv smulcc srax ldsw stx ldstub swap casx sethi "
                " faddd fdivs fsqrtd fmulq fdtox fcmped fmovdl ldda stda alignaddr faligndata "
                "fpadd32 fxord ",
    .least_count = 250,
};

static bool prepare_arm(struct sweep_case *item, uint32_t word)
{
    // The pc as an operand is mostly unpredictable, and the rest is for coprocessors or the kernel.
    static const char *const left_out[] = {"r15",  "[pc",  "<",      "?",   "^",   "CPSR", "SPSR",
                                           "_usr", "_fiq", "setend", "srs", "rfe", "mrs"};
    for (size_t i = 0; i < COUNT_OF(left_out); i++)
        if (strstr(item->text, left_out[i]))
            return false;
    // Linux does a misaligned pair's work in its trap handler, and qemu-user does not.
    if ((strstr(item->text, "ldrd") || strstr(item->text, "strd")) && word & 3)
        return false;
    // objdump takes some malformed exclusive accesses for shifts.
    if (strstr(item->text, "lsl") == item->text && (word & 0x90) == 0x90)
        return false;
    uint32_t base = word >> 16 & 15;
    if (strchr(item->text, '[') ? strstr(item->text, "[r") != NULL
                                : strstr(item->text, "ldm") || strstr(item->text, "stm"))
        snprintf(item->setup, sizeof item->setup, ".inst %#x, %#x",
                 0xe2000038 | (word & 15) % 15 * 0x11000, // and 0x38
                 0xe3a00201 | base << 12);                // mov SWEEP_POINTER
    bool is_coprocessors = (word & 0x0c000000) == 0x0c000000;
    return *item->text && (!is_coprocessors || item->text[0] == 'v');
}

/** ARM code. Unicorn runs Thumb's instructions by the same routines. */
static void enumerate_arm(struct sweep *sweep)
{
    struct candidates candidates = {"arm-linux-gnueabihf-objdump -m armv7 -M reg-names-raw",
                                    .prepare = prepare_arm};
    for (uint32_t i = 0; i < sweep->effort * sweep->effort << 16; i++) {
        uint64_t noise = next_random(&sweep->random);
        uint32_t word = (i & 1 ? 0xe0000000 : 0xf0000000) | ((uint32_t)noise & 0x0fffffff);
        // Many have all ones or all zeros in the place of a register that they do not use.
        for (unsigned field = 8; field <= 16; field += 4) {
            uint64_t choice = noise >> (32 + field) & 7;
            word = choice == 0 ? word | 15U << field : choice == 1 ? word & ~(15U << field) : word;
        }
        add_word(&candidates, word, 4);
    }
    add_each_shape(sweep, &candidates);
}

static void fit_arm(struct sweep_state *input)
{
    // N, Z, C, V, Q and GE; and then default NaNs, flushing to zero, and the rounding mode.
    input->flags &= 0xf80f0000;
    input->fp_control &= input->fp_control % 2 ? 0 : 0x03c00000;
}

static void forgive_arm(const struct sweep_case *item, const struct sweep_state *input,
                        const struct sweep_state *witness, struct sweep_state *ours)
{
    forgive_signal_code(item, input, witness, ours);
    // From fixed point, Unicorn rounds as the mode says, and not always to the nearest.
    if (input->fp_control >> 22 & 3 && strstr(item->text, "vcvt.f") && strchr(item->text, '#'))
        *ours = *witness;
}

const struct sweep_target sweep_arm = {
    .enumerate = enumerate_arm,
    .fit_input = fit_arm,
    .forgive = forgive_arm,
    .jump = "b end_trial",
    .required = " adcs umlal ldrd strh ldm usat bfi vadd.f64 vdiv.f32 vldr vtbl.8 ",
    .least_count = 450,
};
