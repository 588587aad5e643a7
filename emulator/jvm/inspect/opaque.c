// One line on an object of the library's that holds no elements.
#include "emulator/jvm/inspect/inspect.h"

// Up to about 150 digits are spelled out.
enum { MAX_NUMBER_WORDS = 16, BILLION = 1000000000 };

static bool flag_of(const Vm *vm, Ref object, const char *field) {
    return object_get(vm, object, field, 'Z');
}

static void add_string_field(Text *text, const Vm *vm, Ref object, const char *field) {
    Ref string = object_link(vm, object, field);
    if (string)
        text_add_quoted(text, string_view(vm, string), '"');
}

static void add_number_field(Text *text, const Vm *vm, Ref object, const char *field) {
    const Field *found = class_field(object_class(vm, object), field);
    if (found)
        text_add_scalar(text, found->type, object_get(vm, object, field, found->type));
}

static void add_flag_field(Text *text, const Vm *vm, Ref object, const char *field) {
    text_add_scalar(text, 'Z', object_number(vm, object, field));
}

static void add_openness(Text *text, const Vm *vm, Ref object, const char *field) {
    text_add(text, flag_of(vm, object, field) ? "closed" : "open");
}

// A reader or writer lets go of what it wraps when it is closed.
static void add_wrapper(Text *text, const Vm *vm, Ref object, const char *field) {
    text_add(text, object_link(vm, object, field) ? "open" : "closed");
}

static void add_lock(Text *text, const Vm *vm, Ref object, const char *field) {
    text_add(text,
             object_number(vm, object_link(vm, object, field), "state") ? "locked" : "unlocked");
}

static void add_count(Text *text, const Vm *vm, Ref object, const char *field) {
    text_add_scalar(text, 'I', object_number(vm, object_link(vm, object, field), "state"));
}

static void add_stream(Text *text, const Vm *vm, Ref object, const char *field) {
    text_add(text, flag_of(vm, object, field) ? "used" : "not run yet");
}

static void add_date(Text *text, const Vm *vm, Ref object, const char *field) {
    text_add(text, "%04d-%02d-%02d", (int)object_number(vm, object, field),
             (int)object_get(vm, object, "month", 'S'), (int)object_get(vm, object, "day", 'S'));
}

// Divides the words, most significant first, by a billion until nothing is left.
static void add_digits(Text *text, uint32_t *words, uint32_t count) {
    uint64_t rest = 0;
    bool has_more = false;
    for (uint32_t i = 0; i < count; i++) {
        rest = rest << 32 | words[i];
        words[i] = (uint32_t)(rest / BILLION);
        rest %= BILLION;
        has_more |= words[i] != 0;
    }
    if (has_more)
        add_digits(text, words, count);
    text_add(text, has_more ? "%09u" : "%u", (unsigned)rest);
}

static void add_big_integer(Text *text, const Vm *vm, Ref object, const char *field) {
    Ref magnitude = object_link(vm, object, field);
    if (!magnitude || object_class(vm, magnitude)->element != 'I')
        return;
    uint32_t words[MAX_NUMBER_WORDS], count = array_length(vm, magnitude);
    if (count > MAX_NUMBER_WORDS) {
        text_add(text, "a number of over %u digits", (uint32_t)((count - 1) * 9.63));
        return;
    }
    memcpy(words, vm->memory + magnitude + ELEMENTS_OFFSET, count * sizeof *words);
    text_add(text, (int32_t)object_number(vm, object, "signum") < 0 ? "-" : "");
    add_digits(text, words, count);
}

static void add_big_decimal(Text *text, const Vm *vm, Ref object, const char *field) {
    static const char zeros[] = "000000";
    Text whole = {0};
    uint64_t compact = object_get(vm, object, "intCompact", 'J');
    if ((int64_t)compact == INT64_MIN)
        add_big_integer(&whole, vm, object_link(vm, object, field), "mag");
    else
        text_add_scalar(&whole, 'J', compact);
    const char *digits = whole.items ? whole.items + (*whole.items == '-') : "";
    const char *sign = whole.items && *whole.items == '-' ? "-" : "";
    int64_t scale = (int32_t)object_number(vm, object, "scale");
    int64_t point = (int64_t)strlen(digits) - scale;
    if (!scale || *digits > '9')
        text_add(text, "%s%s", sign, digits);
    else if (scale < 0 || -point >= (int64_t)strlen(zeros))
        text_add(text, "%s%sE%+lld", sign, digits, (long long)-scale);
    else if (point > 0)
        text_add(text, "%s%.*s.%s", sign, (int)point, digits, digits + point);
    else
        text_add(text, "%s0.%.*s%s", sign, (int)-point, zeros, digits);
    VECTOR_FREE(&whole);
}

static const struct {
    const char *name; // Its subclasses are described alike.
    void (*add)(Text *text, const Vm *vm, Ref object, const char *field);
    const char *field;
} descriptions[] = {
    {"java/lang/Throwable", add_string_field, "detailMessage"},
    {"java/lang/Thread", add_string_field, "name"},
    {"java/io/File", add_string_field, "path"},
    {"java/io/BufferedReader", add_wrapper, "in"},
    {"java/io/BufferedWriter", add_wrapper, "out"},
    {"java/io/PrintWriter", add_wrapper, "out"},
    {"java/math/BigInteger", add_big_integer, "mag"},
    {"java/math/BigDecimal", add_big_decimal, "intVal"},
    {"java/time/LocalDate", add_date, "year"},
    {"java/util/Scanner", add_openness, "closed"},
    {"java/util/StringTokenizer", add_string_field, "str"},
    {"java/util/regex/Pattern", add_string_field, "pattern"},
    {"java/util/stream/AbstractPipeline", add_stream, "linkedOrConsumed"},
    {"java/util/concurrent/CountDownLatch", add_count, "sync"},
    {"java/util/concurrent/Semaphore", add_count, "sync"},
    {"java/util/concurrent/locks/ReentrantLock", add_lock, "sync"},
    {"java/util/concurrent/atomic/AtomicInteger", add_number_field, "value"},
    {"java/util/concurrent/atomic/AtomicLong", add_number_field, "value"},
    {"java/util/concurrent/atomic/AtomicBoolean", add_flag_field, "value"},
};

void text_add_opaque(Text *text, const Vm *vm, Ref object) {
    const Class *own = object_class(vm, object);
    for (uint32_t depth = own->depth; depth && !text->count; depth--)
        for (size_t i = 0; i < COUNT_OF(descriptions); i++)
            if (text_is(own->ancestors[depth]->name, descriptions[i].name))
                descriptions[i].add(text, vm, object, descriptions[i].field);
    if (!text->count && own->hidden)
        text_add(text, "lambda");
    else if (!text->count)
        text_add_plain_class(text, own);
}
