#include "emulator/support/request.h"

#include <stdarg.h>
#include <stdio.h>

Reply reply_create(void) {
    return (Reply){.json = cJSON_CreateObject()};
}

void reply_free(Reply *reply) {
    cJSON_Delete(reply->json);
    reply->json = NULL;
    VECTOR_FREE(&reply->bytes);
}

void reply_fail(Reply *reply, const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    reply_free(reply);
    *reply = reply_create();
    cJSON_AddStringToObject(reply->json, "error", message);
}

bool reply_failed(const Reply *reply) {
    return cJSON_HasObjectItem(reply->json, "error");
}
