#include "emulator/support/json.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { NUMBER_TEXT_SIZE = 24 };

cJSON *json_create_address(uint64_t address) {
    char text[NUMBER_TEXT_SIZE];
    snprintf(text, sizeof text, "0x%" PRIx64, address);
    return cJSON_CreateString(text);
}

void json_add_address(cJSON *object, const char *name, uint64_t address) {
    cJSON_AddItemToObject(object, name, json_create_address(address));
}

void json_add_decimal(cJSON *object, const char *name, uint64_t value) {
    char text[NUMBER_TEXT_SIZE];
    snprintf(text, sizeof text, "%" PRIu64, value);
    cJSON_AddStringToObject(object, name, text);
}

// Raw, because cJSON prints every number as a double and parses it back, which is slow.
void json_add_integer(cJSON *object, const char *name, int64_t value) {
    char text[NUMBER_TEXT_SIZE];
    snprintf(text, sizeof text, "%" PRId64, value);
    cJSON_AddRawToObject(object, name, text);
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
