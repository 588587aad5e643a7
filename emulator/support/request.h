// A command and its reply. Each is a JSON object, with raw bytes beside it for files and output.
#ifndef MEMWALK_SUPPORT_REQUEST_H
#define MEMWALK_SUPPORT_REQUEST_H

#include "emulator/support/json.h"
#include "emulator/support/vector.h"

typedef struct {
    const cJSON *json;
    const uint8_t *bytes;
    size_t size;
} Request;

typedef struct {
    cJSON *json;
    VECTOR(uint8_t) bytes;
} Reply;

Reply reply_create(void);
void reply_free(Reply *reply);
// Replaces the reply with an error, worded for the reader.
void reply_fail(Reply *reply, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool reply_failed(const Reply *reply);

#endif
