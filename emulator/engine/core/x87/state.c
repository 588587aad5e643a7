// The unit's control state, and the forms in which programs save it. The addresses of the last
// instruction and operand are stored as zeros.
#include <string.h>

#include "emulator/engine/core/x87/stack.h"
#include "emulator/engine/core/x87_unit.h"

enum { EXCEPTIONS = 0x3f, SUMMARY_AND_BUSY = 0x8080 };
enum { CONTROL_WRITABLE = 0x1f3f, CONTROL_ALWAYS_SET = 0x40 };
enum { TAG_VALID, TAG_ZERO, TAG_SPECIAL, TAG_EMPTY };
enum { SAVED_STACK_OFFSET = 32, SAVED_STACK_STRIDE = 16 };

void x87_initialize(X87 *x87) {
    x87->control = registers_initial().x87.control;
    x87->status = 0;
    x87->in_use = 0;
}

void x87_summarize(X87 *x87) {
    x87->status &= ~SUMMARY_AND_BUSY;
    if (x87->status & ~x87->control & EXCEPTIONS)
        x87->status |= SUMMARY_AND_BUSY;
}

void x87_set_control(X87 *x87, uint16_t control) {
    x87->control = (control & CONTROL_WRITABLE) | CONTROL_ALWAYS_SET;
    x87_summarize(x87);
}

static unsigned tag_of(const X87 *x87, unsigned slot) {
    if (!(x87->in_use >> slot & 1))
        return TAG_EMPTY;
    Real value = real_from_float80(x87->data[slot]);
    if (value.kind == REAL_ZERO)
        return TAG_ZERO;
    return value.kind == REAL_FINITE && !value.denormal ? TAG_VALID : TAG_SPECIAL;
}

void x87_store_environment(const X87 *x87, uint8_t *bytes) {
    const uint32_t unused = 0xffff0000;
    uint32_t tags = 0;
    for (unsigned slot = 0; slot < 8; slot++)
        tags |= tag_of(x87, slot) << 2 * slot;
    uint32_t words[] = {
        unused | x87->control, unused | x87->status, unused | tags, 0, 0, 0, unused};
    memcpy(bytes, words, X87_ENVIRONMENT_SIZE);
}

void x87_load_environment(X87 *x87, const uint8_t *bytes) {
    uint32_t words[3];
    memcpy(words, bytes, sizeof words);
    x87->status = words[1];
    x87_set_control(x87, words[0]);
    x87->in_use = 0;
    for (unsigned slot = 0; slot < 8; slot++)
        x87->in_use |= ((words[2] >> 2 * slot & 3) != TAG_EMPTY) << slot;
}

void x87_store_stack(const X87 *x87, uint8_t *bytes, unsigned stride) {
    for (unsigned i = 0; i < 8; i++, bytes += stride)
        x87_write_float80(bytes, x87->data[x87_slot(x87, i)]);
}

void x87_load_stack(X87 *x87, const uint8_t *bytes, unsigned stride) {
    for (unsigned i = 0; i < 8; i++, bytes += stride)
        x87->data[x87_slot(x87, i)] = x87_read_float80(bytes);
}

void x87_save(const X87 *x87, uint8_t area[X87_SAVED_SIZE]) {
    uint16_t words[] = {x87->control, x87->status, x87->in_use};
    memset(area, 0, X87_SAVED_SIZE);
    memcpy(area, words, sizeof words);
    x87_store_stack(x87, area + SAVED_STACK_OFFSET, SAVED_STACK_STRIDE);
}

void x87_restore(X87 *x87, const uint8_t area[X87_SAVED_SIZE]) {
    uint16_t words[3];
    memcpy(words, area, sizeof words);
    x87->status = words[1];
    x87->in_use = words[2];
    x87_set_control(x87, words[0]);
    x87_load_stack(x87, area + SAVED_STACK_OFFSET, SAVED_STACK_STRIDE);
}
