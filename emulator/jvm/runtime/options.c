#include "emulator/jvm/runtime/options.h"

#include <ctype.h>
#include <stddef.h>

#include "emulator/jvm/classfile/metaspace.h"

enum {
    KIB = 1 << 10,
    MIB = 1 << 20,
    // A small young generation stays in the processor's cache, and keeps checkpoints cheap.
    LARGEST_DEFAULT_YOUNG = 10 * MIB,
    SMALLEST_TLAB = 64,
    UNUSABLE_TLAB = 8, // No object fits, so each goes straight into eden.
    SMALLEST_GENERATION = 128,
};

static const struct {
    const char *prefix;
    size_t offset;
    uint32_t least, most;
    const char *range;
} numbers[] = {
    {"-Xmx", offsetof(Options, heap), 512, 1024 * MIB, "512 to 1g"},
    {"-Xmn", offsetof(Options, young), SMALLEST_GENERATION, 512 * MIB, "128 to 512m"},
    {"-Xss", offsetof(Options, stack), 512, 256 * MIB, "512 to 256m"},
    {"-XX:TLABSize=", offsetof(Options, tlab), SMALLEST_TLAB, MIB, "64 to 1m"},
    {"-XX:SurvivorRatio=", offsetof(Options, survivor_ratio), 1, 64, "1 to 64"},
    {"-XX:MaxTenuringThreshold=", offsetof(Options, tenuring_threshold), 0, 15, "0 to 15"},
};

static const struct {
    const char *on, *off;
    size_t offset;
} switches[] = {
    {"-XX:+DoEscapeAnalysis", "-XX:-DoEscapeAnalysis", offsetof(Options, escape_analysis)},
    {"-XX:+ScavengeALot", "-XX:-ScavengeALot", offsetof(Options, collect_always)},
    {"-XX:+VerifyAfterGC", "-XX:-VerifyAfterGC", offsetof(Options, validate)},
    {"-ea", "-da", offsetof(Options, assertions)},
};

Options options_default(void) {
    return (Options){
        .heap = 128 * MIB, .stack = MIB, .survivor_ratio = 8, .tenuring_threshold = 15};
}

// UINT64_MAX for what is not a size.
static uint64_t parse_size(const char *text) {
    static const char units[] = "kmg";
    char *end;
    uint64_t size = strtoull(text, &end, 10);
    if (!isdigit((uint8_t)*text) || size > UINT32_MAX)
        return UINT64_MAX;
    if (!*end)
        return size;
    const char *unit = strchr(units, tolower((uint8_t)*end));
    return unit && !end[1] ? size << 10 * (unit - units + 1) : UINT64_MAX;
}

char *options_apply(Options *options, const char *flag) {
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (!text_starts(flag, numbers[i].prefix))
            continue;
        uint64_t value = parse_size(flag + strlen(numbers[i].prefix));
        if (value < numbers[i].least || value > numbers[i].most)
            return memory_format("%s is not valid: give a value from %s.", flag, numbers[i].range);
        *(uint32_t *)((char *)options + numbers[i].offset) = (uint32_t)value;
        return NULL;
    }
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        if (text_is(flag, switches[i].on) || text_is(flag, switches[i].off)) {
            *((bool *)options + switches[i].offset) = text_is(flag, switches[i].on);
            return NULL;
        }
    if (text_is(flag, "-XX:-UseTLAB")) {
        options->tlab = UNUSABLE_TLAB;
        return NULL;
    }
    if (text_is(flag, "-Xint") || text_is(flag, "-XX:+UseSerialGC")) // Both always hold here.
        return NULL;
    return memory_format("memwalk's JVM does not know the flag %s. It takes -Xmx, -Xmn, -Xss, -ea, "
                         "-XX:TLABSize, -XX:SurvivorRatio, -XX:MaxTenuringThreshold and "
                         "-XX:+DoEscapeAnalysis.",
                         flag);
}

char *options_finish(Options *options) {
    if (!options->young)
        options->young =
            options->heap / 3 < LARGEST_DEFAULT_YOUNG ? options->heap / 3 : LARGEST_DEFAULT_YOUNG;
    // HotSpot aims at 50 TLABs between collections.
    if (!options->tlab)
        options->tlab = options->young / 50 > 128 ? options->young / 50 : 128;
    options->heap &= ~7U;
    options->young &= ~7U;
    options->tlab &= ~7U;
    options->stack &= ~7U;
    return options->young + SMALLEST_GENERATION > options->heap
               ? memory_copy_string("-Xmn must leave room in -Xmx for the old generation.")
               : NULL;
}
