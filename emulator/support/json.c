#include "emulator/support/json.h"

#include <stdlib.h>
#include <string.h>

#include "emulator/support/digits.h"
#include "emulator/support/memory.h"

cJSON *json_create_address(uint64_t address) {
    Digits digits;
    return cJSON_CreateString(digits_hex(&digits, address));
}

// One allocation where cJSON's own functions make three.
// The flags tell cJSON that the name and the text are not its to free.
static void add_member(cJSON *object, const char *name, int type, const char *text) {
    if (!object || !text)
        return;
    size_t size = strlen(text) + 1;
    cJSON *member = memory_resize(NULL, sizeof *member + size, 1);
    *member =
        (cJSON){.type = type | cJSON_IsReference, .valuestring = memcpy(member + 1, text, size)};
    cJSON_AddItemToObjectCS(object, name, member);
}

void json_add_string(cJSON *object, const char *name, const char *value) {
    add_member(object, name, cJSON_String, value);
}

// NOLINTNEXTLINE(readability-non-const-parameter): cJSON_Delete frees it.
void json_give_string(cJSON *object, const char *name, char *value) {
    cJSON *item = cJSON_CreateStringReference(value);
    item->type &= ~cJSON_IsReference;
    cJSON_AddItemToObjectCS(object, name, item);
}

void json_add_address(cJSON *object, const char *name, uint64_t address) {
    Digits digits;
    json_add_string(object, name, digits_hex(&digits, address));
}

void json_add_decimal(cJSON *object, const char *name, uint64_t value) {
    Digits digits;
    json_add_string(object, name, digits_decimal(&digits, value));
}

// Raw, because cJSON prints every number as a double and parses it back, which is slow.
void json_add_integer(cJSON *object, const char *name, int64_t value) {
    Digits digits;
    add_member(object, name, cJSON_Raw, digits_signed(&digits, value));
}

void json_add_flag(cJSON *object, const char *name, bool value) {
    if (value && object)
        cJSON_AddItemToObjectCS(object, name, cJSON_CreateTrue());
}

cJSON *json_push_object(cJSON *array) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

const char *json_string(const cJSON *object, const char *name, const char *fallback) {
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, name));
    return text ? text : fallback;
}

bool json_boolean(const cJSON *object, const char *name, bool fallback) {
    const cJSON *member = cJSON_GetObjectItemCaseSensitive(object, name);
    return cJSON_IsBool(member) ? cJSON_IsTrue(member) : fallback;
}

uint64_t json_unsigned(const cJSON *object, const char *name, uint64_t fallback) {
    const cJSON *member = cJSON_GetObjectItemCaseSensitive(object, name);
    if (cJSON_IsString(member))
        return strtoull(member->valuestring, NULL, 0);
    if (cJSON_IsNumber(member) && member->valuedouble >= 0 && member->valuedouble < 0x1p64)
        return (uint64_t)member->valuedouble;
    return fallback;
}
