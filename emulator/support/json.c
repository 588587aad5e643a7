#include "emulator/support/json.h"

#include <stdlib.h>

#include "emulator/support/digits.h"

cJSON *json_create_address(uint64_t address) {
    Digits digits;
    return cJSON_CreateString(digits_hex(&digits, address));
}

void json_add_address(cJSON *object, const char *name, uint64_t address) {
    cJSON_AddItemToObject(object, name, json_create_address(address));
}

void json_add_decimal(cJSON *object, const char *name, uint64_t value) {
    Digits digits;
    cJSON_AddStringToObject(object, name, digits_decimal(&digits, value));
}

// Raw, because cJSON prints every number as a double and parses it back, which is slow.
void json_add_integer(cJSON *object, const char *name, int64_t value) {
    Digits digits;
    cJSON_AddRawToObject(object, name, digits_signed(&digits, value));
}

void json_add_flag(cJSON *object, const char *name, bool value) {
    if (value)
        cJSON_AddTrueToObject(object, name);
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
