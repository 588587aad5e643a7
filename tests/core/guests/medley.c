// Hot loops of many kinds: recursion, jump tables, strings, floating point, and changing code.
#include <fenv.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static uint64_t state = 1;

static uint64_t next(void) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return state >> 11;
}

static int ackermann(int m, int n) {
    return m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
}

static int64_t calculate(void) {
    int64_t value = 1;
    for (int i = 0; i < 30000; i++) {
        int32_t operand = (int32_t)next() | 1;
        switch (next() % 7) {
        case 0: value += operand; break;
        case 1: value = value % 1000003 * operand; break;
        case 2: value -= value / operand; break;
        case 3: value ^= value >> (operand & 63); break;
        case 4: value += (int8_t)operand * (uint16_t)value; break;
        case 5: value += __builtin_ctz((operand + 1U) | 256) + __builtin_clz(operand); break;
        default: value = value < operand ? -value : value / 3;
        }
    }
    return value;
}

static int compare_words(const void *first, const void *second) {
    return strcmp(first, second);
}

static unsigned sort_words(void) {
    static char words[3000][21];
    for (int i = 0; i < 3000; i++)
        snprintf(words[i], sizeof words[i], "%llx", (unsigned long long)(next() >> next() % 50));
    qsort(words, 3000, sizeof words[0], compare_words);
    unsigned sum = 0;
    for (int i = 0; i < 3000; i++)
        sum = sum * 31 + strlen(words[i]) + strcspn(words[i], "ab");
    return sum;
}

// Only operations that IEEE 754 defines exactly, since libm's routines vary with the processor.
static void print_sums(int rounding) {
    fesetround(rounding);
    feclearexcept(FE_ALL_EXCEPT);
    volatile double wide = 0;
    volatile float narrow = 1;
    int below = 0;
    for (int i = 1; i < 5000; i++) {
        wide = wide * 0.99 + sqrt(i) / (double)(int)(next() % 2000 - 999.5 + 1000);
        narrow = narrow * 0.97F - (i < 4000 ? 0 : (float)wide);
        below += narrow < wide * 1e-30;
        if (!isfinite(wide))
            wide = i;
    }
    printf("%a %a %d %x\n", wide, narrow, below, fetestexcept(FE_ALL_EXCEPT));
    fesetround(FE_TONEAREST);
}

static long call_changing_code(void) {
    uint8_t *code =
        mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    long sum = 0;
    for (uint8_t version = 1; version < 6; version++) {
        memcpy(code, (uint8_t[]){0xb8, version, 0, 0, 0, 0xc3}, 6); // mov $version, %eax; ret
        for (int i = 0; i < 10000; i++)
            sum += ((int (*)(void))code)();
    }
    return sum;
}

int main(void) {
    printf("%d\n", ackermann(2, 300));
    printf("%lld\n", (long long)calculate());
    printf("%u\n", sort_words());
    const int roundings[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    for (int i = 0; i < 4; i++)
        print_sums(roundings[i]);
    printf("%ld\n", call_changing_code());
    return 0;
}
