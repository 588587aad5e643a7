// Values, spelled as Java prints them.
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "emulator/jvm/inspect/inspect.h"
#include "emulator/jvm/runtime/frames.h"

enum { LONGEST_STRING = 120 };

void inspect_add_text(cJSON *object, const char *name, Text *text) {
    cJSON_AddStringToObject(object, name, text->items ? text->items : "");
    VECTOR_FREE(text);
}

static void add_class_name(Text *text, const Class *class) {
    size_t dimensions = 0;
    for (; class->component; class = class->component)
        dimensions++;
    if (class->simple_name && class->from_program)
        text_add(text, "%s", class->simple_name);
    else if (class->hidden)
        text_add(text, "lambda");
    else
        text_add_class(text, class->name, NAME_SIMPLE);
    while (dimensions--)
        text_add(text, "[]");
}

void inspect_add_class_name(cJSON *object, const char *name, const Class *class) {
    Text text = {0};
    add_class_name(&text, class);
    inspect_add_text(object, name, &text);
}

void inspect_add_method_name(cJSON *object, const char *name, const Method *method) {
    Text text = {0};
    add_class_name(&text, method->owner);
    text_add(&text, ".%s", method->name);
    inspect_add_text(object, name, &text);
}

static void add_real(Text *text, double value, bool single) {
    if (!isfinite(value)) {
        text_add(text, "%s", isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity");
        return;
    }
    char digits[40];
    int decimals = 0;
    do
        snprintf(digits, sizeof digits, "%.*e", ++decimals, value);
    while (single ? strtof(digits, NULL) != value : strtod(digits, NULL) != value);
    char *letter = strchr(digits, 'e');
    int exponent = (int)strtol(letter + 1, NULL, 10);
    decimals -= letter[-1] == '0';
    if (exponent < -3 || exponent >= 7)
        text_add(text, "%.*sE%d", (int)(letter - digits), digits, exponent);
    else
        text_add(text, "%.*f", decimals > exponent ? decimals - exponent : 1, value);
}

void text_add_quoted(Text *text, StringView view, char quote) {
    static const char plain[] = "\n\t\r\\", escaped[] = "ntr\\";
    text_add(text, "%c", quote);
    for (uint32_t i = 0; i < view.length && i < LONGEST_STRING; i++) {
        uint16_t code = string_at(view, i);
        bool pair =
            code >> 10 == 0x36 && i + 1 < view.length && string_at(view, i + 1) >> 10 == 0x37;
        const char *special = code && code < 0x80 ? strchr(plain, code) : NULL;
        if (special || code == quote)
            text_add(text, "\\%c", special ? escaped[special - plain] : quote);
        else if (code < ' ' || (code >> 11 == 0x1b && !pair))
            text_add(text, "\\u%04x", code);
        else
            text_add_string(text, (StringView){view.bytes + (i << view.wide), 1 + pair, view.wide},
                            false);
        i += pair;
    }
    text_add(text, "%c%s", quote, view.length > LONGEST_STRING ? "…" : "");
}

void text_add_scalar(Text *text, char type, uint64_t bits) {
    switch (type) {
    case 'Z': text_add(text, "%s", bits ? "true" : "false"); break;
    case 'C': text_add_quoted(text, (StringView){(const uint8_t *)&bits, 1, true}, '\''); break;
    case 'F': add_real(text, (FloatBits){.bits = (uint32_t)bits}.real, true); break;
    case 'D': add_real(text, (DoubleBits){.bits = bits}.real, false); break;
    default: text_add(text, "%" PRId64, type == 'J' ? (int64_t)bits : (int32_t)bits);
    }
}

void text_add_object_id(Text *text, const Vm *vm, Ref object) {
    bool left_behind = vm->collector->kind == COLLECT_YOUNG && object_is_marked(vm, object);
    uint32_t serial = mark_serial(load_64(vm, left_behind ? object_forwardee(vm, object) : object));
    if (serial)
        text_add(text, "#%u%s", serial, left_behind ? " (old copy)" : "");
    else
        text_add(text, "@%" PRIx64, heap_address(vm, object));
}

bool text_add_summary(Text *text, const Vm *vm, Ref object) {
    const Class *class = object_class(vm, object);
    for (const Primitive *primitive = primitives; primitive->size; primitive++)
        if (text_is(class->name, primitive->box) && !class->statics_of) {
            text_add_scalar(text, primitive->letter,
                            object_get(vm, object, "value", primitive->letter));
            return true;
        }
    Symbol base = class->depth ? class->ancestors[1]->name : "";
    if (class == vm->known.string)
        text_add_quoted(text, string_view(vm, object), '"');
    else if (text_is(base, "java/lang/AbstractStringBuilder"))
        text_add_quoted(text,
                        string_view_of_array(vm, (Ref)object_get(vm, object, "value", 'L'),
                                             object_get(vm, object, "coder", 'B'),
                                             (uint32_t)object_get(vm, object, "count", 'I')),
                        '"');
    else if (text_is(base, "java/lang/Enum") && object_get(vm, object, "name", 'L'))
        text_add_string(text, string_view(vm, (Ref)object_get(vm, object, "name", 'L')), false);
    else
        return false;
    return true;
}

void inspect_list(Inspector *inspector, Ref object) {
    for (size_t i = 0; i < inspector->listed.count; i++)
        if (inspector->listed.items[i].ref == object)
            return;
    if (inspector->listed.count < inspector->room)
        VECTOR_PUSH(&inspector->listed, (ListedObject){object, NULL});
}

static void add_target(const Vm *vm, cJSON *value, Ref object) {
    cJSON *target = cJSON_AddObjectToObject(value, "target");
    Text text = {0};
    json_add_address(value, "value", heap_address(vm, object));
    json_add_address(target, "address", heap_address(vm, object));
    cJSON_AddStringToObject(target, "region",
                            heap_space_of(vm, object) == SPACE_COUNT ? "stack" : "heap");
    text_add_object_id(&text, vm, object);
    inspect_add_text(target, "id", &text);
    inspect_add_class_name(target, "name", object_class(vm, object));
    if (text_add_summary(&text, vm, object))
        inspect_add_text(value, "text", &text);
}

cJSON *inspect_value(Inspector *inspector, cJSON *array, ValueSource source, bool follow) {
    cJSON *value = json_push_object(array);
    char kind = descriptor_kind(*source.descriptor);
    Text text = {0};
    cJSON_AddStringToObject(value, "id", source.id);
    cJSON_AddStringToObject(value, "name", source.name);
    text_add_type(&text, source.descriptor, NAME_SIMPLE);
    inspect_add_text(value, "type", &text);
    cJSON_AddStringToObject(value, "kind",
                            kind == 'A'                  ? "pointer"
                            : kind == 'F' || kind == 'D' ? "float"
                                                         : "integer");
    if (source.address)
        json_add_address(value, "address", source.address);
    json_add_integer(value, "size", source.size);
    if (kind != 'A') {
        text_add_scalar(&text, *source.descriptor, source.bits);
        inspect_add_text(value, "value", &text);
    } else if (source.bits) {
        add_target(inspector->vm, value, (Ref)source.bits);
        if (follow)
            inspect_list(inspector, (Ref)source.bits);
    } else {
        cJSON_AddStringToObject(value, "value", "null");
    }
    return value;
}
