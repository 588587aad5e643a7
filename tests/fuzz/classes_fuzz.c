// The input is a Java program: its class files, end to end. It is refused, or is stepped and drawn.
#include "tests/fuzz/driver.h"

enum { START_BUDGET = 1000000, BUDGET = 20000, STEPS = 24, MOST_CLASSES = 16 };

static const uint8_t MAGIC[] = {0xca, 0xfe, 0xba, 0xbe};

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    srandom(seed);
    if (!size || random() % 16 == 0)
        return LLVMFuzzerMutate(data, size, max_size);
    mutate_in_place(data, size);
    return size;
}

static void *module_with_library(void) {
    File library = {0};
    read_once(&library, "build/fuzz/java.base");
    void *module = module_create();
    char *mount = memory_format(
        "{\"command\":\"mount\",\"files\":[{\"id\":1,\"path\":\"/jdk/java.base\",\"size\":%zu}]}",
        library.size);
    bool supplied = send(module, mount) && send_bytes(module, "{\"command\":\"supply\",\"id\":1}",
                                                      library.bytes, library.size);
    assert(supplied);
    free(mount);
    free(library.bytes);
    return module;
}

static void write_classes(void *module, const uint8_t *data, const uint8_t *end) {
    send(module, "{\"command\":\"remove-file\",\"path\":\"/\"}");
    for (int i = 0; i < MOST_CLASSES && data < end; i++) {
        const uint8_t *next = memmem(data + 1, (size_t)(end - data - 1), MAGIC, sizeof MAGIC);
        next = next ? next : end;
        char *json = memory_format("{\"command\":\"write-file\",\"path\":\"/%d.class\"}", i);
        send_bytes(module, json, data, (size_t)(next - data));
        free(json);
        data = next;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static void *module;
    if (!module)
        module = module_with_library();
    write_classes(module, data, data + size);
    if (!send(module,
              "{\"command\":\"start\",\"arguments\":[\"a\"],\"debug\":true,\"history\":true,"
              "\"flags\":[\"-Xmx32k\",\"-XX:+DoEscapeAnalysis\",\"-XX:+VerifyAfterGC\"]}"))
        return 0;
    send(module, "{\"command\":\"input\",\"end\":true}");
    move(module, "restart", START_BUDGET);
    step_and_draw(module, STEPS, BUDGET);
    return 0;
}
