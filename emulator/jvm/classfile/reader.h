// Reads a class file's big-endian numbers. After the first error every read gives zeros, so that a
// parser checks once, at the end.
#ifndef MEMWALK_JVM_READER_H
#define MEMWALK_JVM_READER_H

#include "emulator/jvm/classfile/class.h"

typedef struct {
    Metaspace *metaspace;
    Class *class;
    const uint8_t *next, *end;
    const char *error;
} Reader;

static inline void reader_require(Reader *reader, bool condition, const char *error) {
    if (!condition && !reader->error)
        reader->error = error;
}

// Returns NULL after an error.
static inline const uint8_t *reader_bytes(Reader *reader, size_t size) {
    reader_require(reader, size <= (size_t)(reader->end - reader->next), "it is cut short");
    if (reader->error)
        return NULL;
    reader->next += size;
    return reader->next - size;
}

static inline uint16_t big_endian_16(const uint8_t *bytes) {
    return (uint16_t)(bytes[0] << 8 | bytes[1]);
}

static inline uint32_t big_endian_32(const uint8_t *bytes) {
    return (uint32_t)big_endian_16(bytes) << 16 | big_endian_16(bytes + 2);
}

static inline uint8_t reader_u8(Reader *reader) {
    const uint8_t *bytes = reader_bytes(reader, 1);
    return bytes ? *bytes : 0;
}

static inline uint16_t reader_u16(Reader *reader) {
    const uint8_t *bytes = reader_bytes(reader, 2);
    return bytes ? big_endian_16(bytes) : 0;
}

static inline uint32_t reader_u32(Reader *reader) {
    const uint8_t *bytes = reader_bytes(reader, 4);
    return bytes ? big_endian_32(bytes) : 0;
}

// Reads a count of items that take at least `item_size` bytes each, and checks that they can fit.
static inline uint16_t reader_count(Reader *reader, size_t item_size) {
    uint16_t count = reader_u16(reader);
    reader_require(reader, count * item_size <= (size_t)(reader->end - reader->next),
                   "it is cut short");
    return reader->error ? 0 : count;
}

// 0 for an index that is out of range.
static inline uint8_t constant_tag(const Class *class, uint32_t index) {
    return index < class->constant_count ? class->constants[index].tag : 0;
}

// Reads the constant pool and checks every reference within it.
void reader_constant_pool(Reader *reader);
// The text of the entry, which must have this tag; an empty string after an error.
Symbol reader_text(Reader *reader, uint32_t index, ConstantTag tag);

#endif
