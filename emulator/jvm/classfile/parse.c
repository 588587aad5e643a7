// Turns a class file's bytes into a Class, checking its structure. verify.c checks the code.
#include "emulator/jvm/classfile/descriptor.h"
#include "emulator/jvm/classfile/reader.h"

enum { OLDEST_VERSION = 45, NEWEST_VERSION = 61, VERSION_TO_RELEASE = 44, ACC_SUPER = 0x20 };

#define READ_ARRAY(reader, count, Type)                                                            \
    ((Type *)metaspace_allocate((reader)->metaspace, count, sizeof(Type)))

typedef void AttributeReader(Reader *reader, Symbol name, void *target);

static Symbol read_text(Reader *reader, ConstantTag tag) {
    return reader_text(reader, reader_u16(reader), tag);
}

static Symbol read_optional_text(Reader *reader, ConstantTag tag) {
    uint16_t index = reader_u16(reader);
    return index ? reader_text(reader, index, tag) : NULL;
}

static Symbol read_field_descriptor(Reader *reader) {
    Symbol descriptor = read_text(reader, CONSTANT_UTF8);
    reader_require(reader, descriptor_is_field(descriptor), "a type descriptor is not valid");
    return descriptor;
}

static void read_attributes(Reader *reader, AttributeReader *read, void *target) {
    for (uint32_t count = reader_count(reader, 6); count && !reader->error; count--) {
        Symbol name = read_text(reader, CONSTANT_UTF8);
        uint32_t size = reader_u32(reader);
        Reader body = *reader;
        if (!reader_bytes(reader, size))
            return;
        body.end = reader->next;
        read(&body, name, target);
        reader->error = body.error;
    }
}

static void read_field_attribute(Reader *reader, Symbol name, void *target) {
    Field *field = target;
    if (text_is(name, "Signature"))
        field->signature = read_text(reader, CONSTANT_UTF8);
    if (!text_is(name, "ConstantValue") || !(field->flags & ACC_STATIC))
        return;
    field->constant = reader_u16(reader);
    char kind = descriptor_kind(field->type);
    ConstantTag expected = kind == 'I'   ? CONSTANT_INTEGER
                           : kind == 'J' ? CONSTANT_LONG
                           : kind == 'F' ? CONSTANT_FLOAT
                           : kind == 'D' ? CONSTANT_DOUBLE
                                         : CONSTANT_STRING;
    reader_require(reader, constant_tag(reader->class, field->constant) == expected,
                   "a field's constant has the wrong type");
}

static void read_field(Reader *reader, Field *field) {
    field->owner = reader->class;
    field->flags = reader_u16(reader);
    field->name = read_text(reader, CONSTANT_UTF8);
    field->descriptor = read_field_descriptor(reader);
    field->type = (char)(*field->descriptor == '[' ? 'L' : *field->descriptor);
    reader_require(reader, field->flags & ACC_STATIC || !(reader->class->flags & ACC_INTERFACE),
                   "an interface has an instance field");
    read_attributes(reader, read_field_attribute, field);
}

static int compare_lines(const void *left, const void *right) {
    const LineEntry *a = left, *b = right;
    return a->start != b->start ? a->start - b->start : a->line - b->line;
}

static void read_lines(Reader *reader, Method *method) {
    method->line_count = reader_count(reader, 4);
    method->lines = READ_ARRAY(reader, method->line_count, LineEntry);
    bool sorted = true;
    for (uint32_t i = 0; i < method->line_count; i++) {
        method->lines[i].start = reader_u16(reader);
        method->lines[i].line = reader_u16(reader);
        sorted &= i == 0 || method->lines[i - 1].start <= method->lines[i].start;
    }
    if (!sorted)
        qsort(method->lines, method->line_count, sizeof(LineEntry), compare_lines);
}

static void read_variables(Reader *reader, Method *method) {
    method->variable_count = reader_count(reader, 10);
    method->variables = READ_ARRAY(reader, method->variable_count, LocalVariable);
    for (uint32_t i = 0; i < method->variable_count; i++) {
        LocalVariable *variable = &method->variables[i];
        variable->start = reader_u16(reader);
        variable->length = reader_u16(reader);
        variable->name = read_text(reader, CONSTANT_UTF8);
        variable->descriptor = read_field_descriptor(reader);
        variable->slot = reader_u16(reader);
    }
}

static void read_code_attribute(Reader *reader, Symbol name, void *method) {
    if (text_is(name, "LineNumberTable"))
        read_lines(reader, method);
    else if (text_is(name, "LocalVariableTable"))
        read_variables(reader, method);
}

static void read_code(Reader *reader, Method *method) {
    method->max_stack = reader_u16(reader);
    method->max_locals = reader_u16(reader);
    method->code_length = reader_u32(reader);
    reader_require(reader, method->code_length - 1 < UINT16_MAX, "a method's length is not valid");
    const uint8_t *code = reader_bytes(reader, method->code_length);
    if (!code)
        return;
    method->code = metaspace_copy(reader->metaspace, code, method->code_length, 1);
    method->handler_count = reader_count(reader, 8);
    method->handlers = READ_ARRAY(reader, method->handler_count, Handler);
    for (uint32_t i = 0; i < method->handler_count; i++) {
        Handler *handler = &method->handlers[i];
        handler->start = reader_u16(reader);
        handler->end = reader_u16(reader);
        handler->target = reader_u16(reader);
        handler->class_index = reader_u16(reader);
    }
    read_attributes(reader, read_code_attribute, method);
}

static void read_thrown(Reader *reader, Method *method) {
    method->thrown_count = reader_count(reader, 2);
    method->thrown = READ_ARRAY(reader, method->thrown_count, Symbol);
    for (uint32_t i = 0; i < method->thrown_count; i++)
        method->thrown[i] = read_text(reader, CONSTANT_CLASS);
}

static void read_method_attribute(Reader *reader, Symbol name, void *target) {
    Method *method = target;
    if (text_is(name, "Code"))
        read_code(reader, method);
    else if (text_is(name, "Exceptions"))
        read_thrown(reader, method);
    else if (text_is(name, "Signature"))
        method->signature = read_text(reader, CONSTANT_UTF8);
}

static void read_method(Reader *reader, Method *method) {
    method->owner = reader->class;
    method->flags = reader_u16(reader);
    method->name = read_text(reader, CONSTANT_UTF8);
    method->descriptor = read_text(reader, CONSTANT_UTF8);
    int slots = descriptor_argument_slots(method->descriptor);
    reader_require(reader, slots >= 0, "a type descriptor is not valid");
    method->argument_slots = (uint16_t)(slots + !(method->flags & ACC_STATIC));
    read_attributes(reader, read_method_attribute, method);
    reader_require(reader, !method->code == !!(method->flags & (ACC_ABSTRACT | ACC_NATIVE)),
                   "a method's code does not match its modifiers");
}

static void read_bootstraps(Reader *reader, Class *class) {
    class->bootstrap_count = reader_count(reader, 4);
    class->bootstraps = READ_ARRAY(reader, class->bootstrap_count, Bootstrap);
    for (uint32_t i = 0; i < class->bootstrap_count; i++) {
        Bootstrap *bootstrap = &class->bootstraps[i];
        bootstrap->handle = reader_u16(reader);
        bool valid = constant_tag(class, bootstrap->handle) == CONSTANT_METHOD_HANDLE;
        bootstrap->count = reader_count(reader, 2);
        bootstrap->arguments = READ_ARRAY(reader, bootstrap->count, uint16_t);
        for (uint32_t j = 0; j < bootstrap->count; j++) {
            bootstrap->arguments[j] = reader_u16(reader);
            valid &= constant_tag(class, bootstrap->arguments[j]) != 0;
        }
        reader_require(reader, valid, "a bootstrap method is not valid");
    }
}

static void read_inner_classes(Reader *reader, Class *class) {
    for (uint32_t count = reader_count(reader, 8); count; count--) {
        Symbol inner = read_text(reader, CONSTANT_CLASS);
        Symbol outer = read_optional_text(reader, CONSTANT_CLASS);
        Symbol simple_name = read_optional_text(reader, CONSTANT_UTF8);
        uint16_t modifiers = reader_u16(reader);
        if (inner == class->name) {
            class->outer_name = outer;
            class->simple_name = simple_name;
            class->modifiers = modifiers;
        }
    }
}

static void read_enclosing_method(Reader *reader, Class *class) {
    class->enclosing_name = read_text(reader, CONSTANT_CLASS);
    uint16_t index = reader_u16(reader);
    if (constant_tag(class, index) != CONSTANT_NAME_AND_TYPE)
        return;
    class->enclosing_method = reader_text(reader, class->constants[index].first, CONSTANT_UTF8);
    class->enclosing_descriptor =
        reader_text(reader, class->constants[index].second, CONSTANT_UTF8);
}

static void read_class_attribute(Reader *reader, Symbol name, void *target) {
    Class *class = target;
    if (text_is(name, "SourceFile"))
        class->source_file = read_text(reader, CONSTANT_UTF8);
    else if (text_is(name, "BootstrapMethods"))
        read_bootstraps(reader, class);
    else if (text_is(name, "InnerClasses"))
        read_inner_classes(reader, class);
    else if (text_is(name, "EnclosingMethod"))
        read_enclosing_method(reader, class);
    else if (text_is(name, "Signature"))
        class->signature = read_text(reader, CONSTANT_UTF8);
    else if (text_is(name, "NestHost"))
        class->nest_host = read_text(reader, CONSTANT_CLASS);
    else if (text_is(name, "Record"))
        class->is_record = true;
}

static void read_class(Reader *reader, Class *class) {
    reader_constant_pool(reader);
    class->flags = reader_u16(reader);
    class->modifiers = class->flags & ~ACC_SUPER;
    class->nest_host = class->name = read_text(reader, CONSTANT_CLASS);
    class->super_name = read_optional_text(reader, CONSTANT_CLASS);
    reader_require(reader, *class->name != '[', "a class name is not valid");
    reader_require(reader, class->super_name || text_is(class->name, "java/lang/Object"),
                   "it names no superclass");
    class->interface_count = reader_count(reader, 2);
    class->interface_names = READ_ARRAY(reader, class->interface_count, Symbol);
    for (uint32_t i = 0; i < class->interface_count; i++)
        class->interface_names[i] = read_text(reader, CONSTANT_CLASS);
    class->field_count = reader_count(reader, 8);
    class->fields = READ_ARRAY(reader, class->field_count, Field);
    for (uint32_t i = 0; i < class->field_count; i++)
        read_field(reader, &class->fields[i]);
    class->method_count = reader_count(reader, 8);
    class->methods = READ_ARRAY(reader, class->method_count, Method);
    for (uint32_t i = 0; i < class->method_count; i++)
        read_method(reader, &class->methods[i]);
    read_attributes(reader, read_class_attribute, class);
    reader_require(reader, reader->next == reader->end, "there are extra bytes at its end");
}

static char *check_header(Reader *reader) {
    if (reader_u32(reader) != 0xcafebabe)
        return memory_copy_string("is not a Java class file");
    bool preview = reader_u16(reader) == UINT16_MAX;
    int version = reader_u16(reader);
    reader_require(reader, version >= OLDEST_VERSION, "its version number is not valid");
    if (version > NEWEST_VERSION)
        return memory_format("was compiled for Java %d, and memwalk runs Java 17. Compile it with "
                             "javac --release 17 -g",
                             version - VERSION_TO_RELEASE);
    return preview ? memory_copy_string("uses preview features, which memwalk does not run") : NULL;
}

Class *class_parse(Metaspace *metaspace, const uint8_t *bytes, size_t size, char **error) {
    Class *class = metaspace_allocate(metaspace, 1, sizeof *class);
    Reader reader = {metaspace, class, bytes, bytes + size, NULL};
    *error = check_header(&reader);
    if (*error)
        return NULL;
    read_class(&reader, class);
    if (reader.error)
        *error = memory_format("is damaged: %s", reader.error);
    return reader.error ? NULL : class;
}
