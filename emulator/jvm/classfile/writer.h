// Writes the small class files that stand behind lambdas, string concatenation and reflection.
// They then go through the same parser and verifier as any other.
#ifndef MEMWALK_JVM_WRITER_H
#define MEMWALK_JVM_WRITER_H

#include "emulator/jvm/classfile/bytecode.h"

typedef VECTOR(uint8_t) Bytes;

typedef struct {
    const char *name;
    Bytes constants, interfaces, fields, methods, code;
    uint32_t constant_count, interface_count, field_count, method_count;
} Writer;

uint16_t writer_class_constant(Writer *writer, const char *name);
void writer_add_interface(Writer *writer, const char *name);
// `text`, if not NULL, is the field's constant value.
void writer_add_field(Writer *writer, uint16_t flags, const char *name, const char *descriptor,
                      const char *text);
// The method takes the code emitted since the last one; without any, it is native.
void writer_add_method(Writer *writer, uint16_t flags, const char *name, const char *descriptor);
// Frees the writer and returns the file.
Bytes writer_finish(Writer *writer);

void writer_emit(Writer *writer, Opcode opcode);
void writer_emit_u16(Writer *writer, Opcode opcode, uint16_t operand);
// Returns the slot after the one loaded.
uint32_t writer_emit_load(Writer *writer, char type, uint32_t slot);
// A field access or a call.
void writer_emit_member(Writer *writer, Opcode opcode, const char *owner, const char *name,
                        const char *descriptor);

#endif
