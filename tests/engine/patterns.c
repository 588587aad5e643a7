// The user-mode instructions of baseline x86-64 that give the same result on every processor.
#include "emulator/support/memory.h"
#include "tests/engine/trial.h"

enum {
    ALU = SIZED | SETS_FLAGS,
    CARRY_ALU = ALU | READS_FLAGS,
    SHIFT = SIZED | SHIFTS,
    STRING = SIZED | POINTERS | ALONE,
    DECIMAL = ONLY_32 | READS_FLAGS,
    ALL = FLAG_CF | FLAG_PF | FLAG_AF | FLAG_ZF | FLAG_SF | FLAG_OF,
    AFTER_PRODUCT = ALL & ~(FLAG_CF | FLAG_OF),
    AFTER_BIT_TEST = ALL & ~(FLAG_CF | FLAG_ZF),
    AFTER_COUNT = ALL & ~(FLAG_CF | FLAG_ZF),
};

// clang-format off
static const Pattern integer[] = {
    {"00-01 /r", ALU | LOCKABLE, 0}, {"02-03 /r", ALU, 0}, {"04 ib", ALU, 0}, {"05 iz", ALU, 0},
    {"08-0b /r", ALU, FLAG_AF}, {"0c ib", ALU, FLAG_AF}, {"0d iz", ALU, FLAG_AF},
    {"10-13 /r", CARRY_ALU, 0}, {"14 ib", CARRY_ALU, 0}, {"15 iz", CARRY_ALU, 0},
    {"18-1b /r", CARRY_ALU, 0}, {"1c ib", CARRY_ALU, 0}, {"1d iz", CARRY_ALU, 0},
    {"20-23 /r", ALU, FLAG_AF}, {"24 ib", ALU, FLAG_AF}, {"25 iz", ALU, FLAG_AF},
    {"28-2b /r", ALU, 0}, {"2c ib", ALU, 0}, {"2d iz", ALU, 0},
    {"30-33 /r", ALU, FLAG_AF}, {"34 ib", ALU, FLAG_AF}, {"35 iz", ALU, FLAG_AF},
    {"38-3b /r", ALU, 0}, {"3c ib", ALU, 0}, {"3d iz", ALU, 0},
    {"80 /0-6 ib", CARRY_ALU | LOCKABLE, FLAG_AF}, {"81 /r iz", CARRY_ALU, FLAG_AF},
    {"83 /r ib", CARRY_ALU, FLAG_AF}, {"80 /7 ib", ALU, 0}, {"83 /0 ib", ALU, 0},
    {"83 /5 ib", ALU, 0}, {"83 /7 ib", ALU, 0},
    {"27", DECIMAL, FLAG_OF}, {"2f", DECIMAL, FLAG_OF},
    {"37", DECIMAL, ALL & ~(FLAG_CF | FLAG_AF)}, {"3f", DECIMAL, ALL & ~(FLAG_CF | FLAG_AF)},
    {"d4-d5 ib", DECIMAL, FLAG_OF | FLAG_AF | FLAG_CF},
    {"40-4f", SIZED | ONLY_32, 0}, {"50-5f", SIZED | ALONE, 0}, {"60-61", ONLY_32 | ALONE, 0},
    {"63 /r", ONLY_64, 0}, {"68 iz", ALONE, 0}, {"6a ib", SIZED | ALONE, 0},
    {"69 /r iz", ALU, AFTER_PRODUCT}, {"6b /r ib", ALU, AFTER_PRODUCT},
    {"70-7f rb", JUMPS | READS_FLAGS, 0}, {"0f 80-8f rd", JUMPS | READS_FLAGS, 0},
    {"84-85 /r", ALU, FLAG_AF}, {"86-87 /r", SIZED | LOCKABLE, 0}, {"88-8b /r", SIZED, 0},
    {"8d /rm", SIZED, 0}, {"8f /0", ALONE, 0}, {"90-99", SIZED, 0}, {"f3 90", ONLY_32, 0},
    {"9c", READS_FLAGS | ALONE, 0}, {"9e", 0, 0}, {"9f", READS_FLAGS, 0}, {"a0-a3 ma", SIZED, 0},
    {"a4-a7", STRING, 0}, {"aa-af", STRING, 0}, {"f3 a4-a7", STRING, 0}, {"f3 aa-af", STRING, 0},
    {"f2 a6-a7", STRING, 0}, {"f2 ae-af", STRING, 0},
    {"a8 ib", ALU, FLAG_AF}, {"a9 iz", ALU, FLAG_AF}, {"b0-b7 ib", 0, 0}, {"b8-bf iv", SIZED, 0},
    {"c0-c1 /0-3 ib", SHIFT | READS_FLAGS, 0}, {"d0-d3 /0-3", SHIFT | READS_FLAGS, 0},
    {"c0-c1 /4-7 ib", SHIFT, FLAG_AF}, {"d0-d3 /4-7", SHIFT, FLAG_AF},
    {"c2 iw", JUMPS | ALONE, 0}, {"c3", JUMPS | ALONE, 0}, {"c6 /0 ib", 0, 0}, {"c7 /0 iz", SIZED, 0},
    {"c8 00-ff 00 00", POINTERS | ALONE, 0}, {"c9", POINTERS | ALONE, 0}, {"d7", POINTERS | ALONE, 0},
    {"e0-e3 rb", JUMPS | READS_FLAGS, 0}, {"e8-e9 rd", JUMPS | ALONE, 0}, {"eb rb", JUMPS, 0},
    {"f5", READS_FLAGS, 0}, {"f8-f9", 0, 0}, {"fc-fd", 0, 0},
    {"f6 /0 ib", ALU, FLAG_AF}, {"f7 /0 iz", ALU, FLAG_AF}, {"f6-f7 /2", SIZED | LOCKABLE, 0},
    {"f6-f7 /3", ALU | LOCKABLE, 0}, {"f6-f7 /4-5", ALU, AFTER_PRODUCT}, {"f6-f7 /6-7", ALU, ALL},
    {"fe-ff /0-1", SIZED | LOCKABLE, 0}, {"ff /2", JUMPS | ALONE, 0}, {"ff /4", JUMPS | ALONE, 0},
    {"ff /6", SIZED | ALONE, 0},
    {"0f 18 /0-3m", 0, 0}, {"0f 1f /0", SIZED, 0}, {"f3 0f 1e fa-fb", ONLY_32, 0},
    {"0f 40-4f /r", SIZED | READS_FLAGS, 0}, {"0f 90-9f /0", READS_FLAGS, 0},
    {"0f a3 /r", SIZED | BIT_OFFSET | ALONE, AFTER_BIT_TEST}, {"0f ab /r", SIZED | BIT_OFFSET | ALONE, AFTER_BIT_TEST},
    {"0f b3 /r", SIZED | BIT_OFFSET | ALONE, AFTER_BIT_TEST}, {"0f bb /r", SIZED | BIT_OFFSET | ALONE, AFTER_BIT_TEST},
    {"0f ba /4-7 ib", SIZED, AFTER_BIT_TEST},
    {"0f a4 /r ib", SHIFTS, FLAG_AF}, {"0f a5 /r", SHIFTS, FLAG_AF},
    {"0f ac /r ib", SHIFTS, FLAG_AF}, {"0f ad /r", SHIFTS, FLAG_AF},
    {"0f af /r", ALU, AFTER_PRODUCT}, {"0f b0-b1 /r", ALU | LOCKABLE, 0},
    {"0f b6-b7 /r", SIZED, 0}, {"0f be-bf /r", SIZED, 0}, {"0f bc-bd /r", ALU, ALL & ~FLAG_ZF},
    {"f3 0f b8 /r", ALU, 0}, {"f3 0f bc-bd /r", ALU, AFTER_COUNT}, {"0f c0-c1 /r", ALU | LOCKABLE, 0},
    {"0f c3 /rm", 0, 0}, {"0f c7 /1m", ONLY_32 | LOCKABLE, 0}, {"0f c8-cf", 0, 0},
};

static const Pattern sse[] = {
    {"0f 10-11 /r", 0, 0}, {"66 0f 10-11 /r", 0, 0}, {"f2-f3 0f 10-11 /r", 0, 0},
    {"0f 12 /r", 0, 0}, {"0f 16 /r", 0, 0}, {"0f 13 /rm", 0, 0}, {"0f 17 /rm", 0, 0},
    {"66 0f 12-13 /rm", 0, 0}, {"66 0f 16-17 /rm", 0, 0}, {"0f 14-15 /r", 0, 0}, {"66 0f 14-15 /r", 0, 0},
    {"0f 28-29 /r", 0, 0}, {"66 0f 28-29 /r", 0, 0}, {"0f 2b /rm", 0, 0}, {"66 0f 2b /rm", 0, 0},
    {"f2-f3 0f 2a /r", 0, 0}, {"f2-f3 0f 2c-2d /r", 0, 0},
    {"0f 2e-2f /r", SETS_FLAGS, 0}, {"66 0f 2e-2f /r", SETS_FLAGS, 0},
    {"0f 50 /rx", 0, 0}, {"66 0f 50 /rx", 0, 0}, {"0f 51 /r", 0, 0}, {"66 0f 51 /r", 0, 0}, {"f2-f3 0f 51 /r", 0, 0},
    {"0f 54-57 /r", 0, 0}, {"66 0f 54-57 /r", 0, 0},
    {"0f 58-5b /r", 0, 0}, {"66 0f 58-5b /r", 0, 0}, {"f2 0f 58-5a /r", 0, 0}, {"f3 0f 58-5b /r", 0, 0},
    {"0f 5c-5f /r", 0, 0}, {"66 0f 5c-5f /r", 0, 0}, {"f2 0f 5c-5f /r", 0, 0}, {"f3 0f 5c-5f /r", 0, 0},
    {"66 0f 60-63 /r", MMX, 0}, {"66 0f 64-67 /r", MMX, 0}, {"66 0f 68-6b /r", MMX, 0}, {"66 0f 6c-6d /r", 0, 0},
    {"66 0f 6e-6f /r", MMX, 0}, {"66 0f 7e-7f /r", MMX, 0}, {"f3 0f 6f /r", 0, 0}, {"f3 0f 7e-7f /r", 0, 0},
    {"66 0f 70 /r ib", MMX, 0}, {"f2-f3 0f 70 /r ib", 0, 0},
    {"66 0f 71-73 /2x ib", MMX, 0}, {"66 0f 71-72 /4x ib", MMX, 0}, {"66 0f 71-73 /6x ib", MMX, 0},
    {"66 0f 73 /3x ib", 0, 0}, {"66 0f 73 /7x ib", 0, 0}, {"66 0f 74-76 /r", MMX, 0},
    {"0f ae /3m", 0, 0}, {"0f ae e8", ONLY_32, 0}, {"0f ae f0", ONLY_32, 0}, {"0f ae f8", ONLY_32, 0},
    {"0f c2 /r 00-07", 0, 0}, {"66 0f c2 /r 00-07", 0, 0}, {"f2-f3 0f c2 /r 00-07", 0, 0},
    {"66 0f c4 /r ib", MMX, 0}, {"66 0f c5 /rx ib", MMX, 0}, {"0f c6 /r ib", 0, 0}, {"66 0f c6 /r ib", 0, 0},
    {"66 0f d1-d5 /r", MMX, 0}, {"66 0f d6 /r", 0, 0}, {"66 0f d7 /rx", MMX, 0},
    {"66 0f d8-db /r", MMX, 0}, {"66 0f dc-df /r", MMX, 0}, {"66 0f e0-e2 /r", MMX, 0}, {"66 0f e3-e5 /r", MMX, 0},
    {"66 0f e6 /r", 0, 0}, {"f2-f3 0f e6 /r", 0, 0}, {"66 0f e7 /rm", MMX, 0},
    {"66 0f e8-eb /r", MMX, 0}, {"66 0f ec-ef /r", MMX, 0}, {"66 0f f1-f3 /r", MMX, 0}, {"66 0f f4-f6 /r", MMX, 0},
    {"66 0f f7 /rx", POINTERS | ALONE, 0}, {"66 0f f8-fb /r", MMX, 0}, {"66 0f fc-fe /r", MMX, 0},
};

static const Pattern x87[] = {
    {"d8 /r", 0, 0}, {"d8 /rx", 0, 0}, {"dc /r", 0, 0}, {"da /rm", 0, 0}, {"de /rm", 0, 0},
    {"de /0-1x", 0, 0}, {"de /4-7x", 0, 0}, {"de d9", 0, 0}, {"da e9", 0, 0},
    {"d9 /0", 0, 0}, {"d9 /1x", 0, 0}, {"d9 /2-3m", 0, 0}, {"d9 /4-7m", ALONE, 0}, {"d9 d0", 0, 0},
    {"d9 e0-e1", 0, 0}, {"d9 e4-e5", 0, 0}, {"d9 e8-ee", 0, 0}, {"d9 f4-f5", 0, 0}, {"d9 f6-f7", 0, 0},
    {"d9 f8", 0, 0}, {"d9 fa", 0, 0}, {"d9 fc-fd", 0, 0},
    {"d9 f0-f1", ALONE, 0}, {"d9 f2-f3", ALONE, 0}, {"d9 f9", ALONE, 0}, {"d9 fb", ALONE, 0}, {"d9 fe-ff", ALONE, 0},
    {"da-db /0-3x", 0, 0}, {"db /0m", 0, 0}, {"db /2-3m", 0, 0}, {"db /5", 0, 0}, {"db /6x", 0, 0},
    {"db /7m", 0, 0}, {"db e2-e3", 0, 0},
    {"dd /0", 0, 0}, {"dd /2-3", 0, 0}, {"dd /4-5x", 0, 0}, {"dd /4m", ALONE, 0}, {"dd /6-7m", ALONE, 0},
    {"df /0m", 0, 0}, {"df /2-3m", 0, 0}, {"df /5-7m", 0, 0}, {"df /4m", ALONE, 0}, {"df /5-6x", 0, 0},
    {"df e0", ALONE, 0},
};
// clang-format on

const Pattern *patterns_of(InstructionGroup group, size_t *count) {
    const Pattern *const tables[] = {integer, sse, x87};
    const size_t counts[] = {COUNT_OF(integer), COUNT_OF(sse), COUNT_OF(x87)};
    *count = counts[group];
    return tables[group];
}
