// Type descriptors, such as "[I" and "(JLjava/lang/String;)V", and the names that people read.
#ifndef MEMWALK_JVM_DESCRIPTOR_H
#define MEMWALK_JVM_DESCRIPTOR_H

#include "emulator/jvm/classfile/metaspace.h"

// A growing string, which ends in a zero once anything has been added.
typedef VECTOR(char) Text;
void text_add(Text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
// These avoid printf, which would take a quarter of a snapshot's time.
void text_add_bytes(Text *text, const char *bytes, size_t size);
void text_add_integer(Text *text, int64_t value);

static inline void text_add_plain(Text *text, const char *string) {
    text_add_bytes(text, string, strlen(string));
}

typedef struct {
    char letter;
    uint8_t size;
    const char *name, *box;
} Primitive;

enum { BYTE_ARRAY = 4, INT_ARRAY = 6, PRIMITIVE_COUNT = 9 };
// The first eight are in the order of newarray's codes; the last is void.
extern const Primitive primitives[PRIMITIVE_COUNT];
// NULL for a reference type.
const Primitive *primitive_of(char letter);

// Returns what follows the field type at `type`, or NULL if none is there.
const char *descriptor_skip(const char *type);
bool descriptor_is_field(const char *descriptor);
// The slots that a method's parameters take, or -1 if the descriptor is not valid.
int descriptor_argument_slots(const char *descriptor);
const char *descriptor_result(const char *descriptor);

// The name by which a reference type's class is loaded: "java/lang/String" or "[I".
Symbol descriptor_class_name(Metaspace *metaspace, const char *type);

// How a type is held on the operand stack: 'I', 'J', 'F', 'D', 'A', or 'V' for nothing.
static inline char descriptor_kind(char letter) {
    switch (letter) {
    case 'L':
    case '[': return 'A';
    case 'Z':
    case 'B':
    case 'C':
    case 'S': return 'I';
    default: return letter;
    }
}

static inline uint32_t descriptor_slots(char letter) {
    return letter == 'J' || letter == 'D' ? 2 : letter != 'V';
}

static inline uint32_t descriptor_size(char letter) {
    return primitive_of(letter) ? primitive_of(letter)->size : 4;
}

typedef enum { NAME_QUALIFIED, NAME_SIMPLE } NameStyle;
// Each adds a type as Java source spells it, such as "java.lang.String[]".
void text_add_type(Text *text, const char *type, NameStyle style);
void text_add_class(Text *text, const char *class_name, NameStyle style);
// Adds a method's parameter types, in brackets.
void text_add_parameters(Text *text, const char *descriptor, NameStyle style);
// Adds the name that Class.getName gives, such as "[Ljava.lang.String;".
void text_add_binary_name(Text *text, const char *class_name);

#endif
