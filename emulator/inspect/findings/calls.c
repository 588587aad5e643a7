// Checks what a library function is about to read, from its signature in library.h.
#include <ctype.h>

#include "emulator/inspect/findings/arguments.h"
#include "emulator/inspect/findings/state.h"

enum { SIGNATURE_MAX = 4, FORMAT_MAX = 1024, PIECE = 64, LONG_DOUBLE_SIZE = 10 };

typedef struct {
    Watch watch;
    const char *function;
    Arguments arguments;
} Call;

// Reads guest memory a byte at a time, and fetches it in aligned pieces.
typedef struct {
    Engine *engine;
    GuestAddress start; // Of the piece held, or 1.
    uint8_t bytes[PIECE];
    uint8_t unset[PIECE];
} Reader;

static bool fetch(Reader *reader, GuestAddress address) {
    GuestAddress start = address - address % PIECE;
    if (start == reader->start)
        return true;
    if (engine_read(reader->engine, start, reader->bytes, PIECE) != ACCESS_OK)
        return false;
    tracker_read_unset(reader->engine, start, reader->unset, PIECE);
    reader->start = start;
    return true;
}

static void report_unset(const Call *call, const char *what, GuestAddress source) {
    Phrase use = wording_format("%s %s", wording_actor(call->function).text, what);
    accesses_report_unset(&call->watch, use.text, source);
}

static void require_set(const Call *call, Argument argument) {
    if (argument.is_unset)
        report_unset(call, "is given", tracker_unset_source(call->watch.engine));
}

static bool check_bounds(const Call *call, Argument pointer, uint64_t size) {
    Tracked object;
    return pointer.value && findings_find_object(&call->watch, pointer.origin, &object) &&
           accesses_check(&call->watch, &object,
                          (StrayAccess){pointer.origin, pointer.value, size, false},
                          call->function);
}

// The function looks at `size` bytes. The last is the first one that is unset, if any is.
static void check_scan(const Call *call, Argument pointer, uint64_t size, bool ends_unset) {
    if (!check_bounds(call, pointer, size) && ends_unset)
        report_unset(call, "reads", pointer.value + size - 1);
}

static bool ends_string(char letter, uint8_t byte) {
    return !byte || (letter == 'd' && !isdigit(byte) && !strchr(" \t\n+-", byte));
}

static void check_string(const Call *call, Argument string, char letter, uint64_t limit) {
    Reader reader = {call->watch.engine, .start = 1};
    uint64_t size = 0;
    bool is_unset = false;
    for (bool ended = false; !ended && size < limit && fetch(&reader, string.value + size);
         size++) {
        size_t at = (string.value + size) % PIECE;
        is_unset = reader.unset[at];
        ended = is_unset || ends_string(letter, reader.bytes[at]);
    }
    check_scan(call, string, size, is_unset);
}

static void check_comparison(const Call *call, const Argument *pair, bool is_text, uint64_t limit) {
    Reader left = {call->watch.engine, .start = 1};
    Reader right = left;
    uint64_t size = 0;
    bool unset[2] = {false, false};
    for (bool ended = false; !ended && size < limit && fetch(&left, pair[0].value + size) &&
                             fetch(&right, pair[1].value + size);
         size++) {
        size_t a = (pair[0].value + size) % PIECE;
        size_t b = (pair[1].value + size) % PIECE;
        unset[0] = left.unset[a];
        unset[1] = right.unset[b];
        ended =
            unset[0] || unset[1] || left.bytes[a] != right.bytes[b] || (is_text && !left.bytes[a]);
    }
    for (int i = 0; i < 2; i++)
        check_scan(call, pair[i], is_text ? size : (unset[i] ? size : limit), unset[i]);
}

static Argument next_integer(Call *call, unsigned size) {
    Argument argument = arguments_next_integer(&call->arguments, size);
    require_set(call, argument);
    return argument;
}

// Reads a width or a precision. A negative precision counts as none.
static uint64_t read_amount(Call *call, char **format) {
    if (**format != '*')
        return isdigit((uint8_t) * *format) ? strtoull(*format, format, 10) : 0;
    ++*format;
    return (uint64_t)(int64_t)(int32_t)next_integer(call, sizeof(int32_t)).value;
}

// Takes the text after a '%'. Returns the text after the conversion, or NULL to check no further.
static char *check_conversion(Call *call, char *format) {
    unsigned word = call->watch.findings->word_size;
    format += strspn(format, "-+ #0'I");
    read_amount(call, &format);
    uint64_t precision = UINT64_MAX;
    if (*format == '.') {
        format++;
        precision = read_amount(call, &format);
    }
    size_t modifiers = strspn(format, "hlLqjzt");
    bool is_wide = modifiers && *format != 'h';
    bool is_longest = is_wide && (modifiers > 1 || strchr("Lqj", *format));
    char conversion = format[modifiers];
    if (!conversion || !strchr("diouxXcfFeEgGaAspn%m", conversion))
        return NULL; // Such as a numbered argument.
    if (strchr("diouxXc", conversion))
        next_integer(call, is_longest ? 8 : (is_wide && conversion != 'c' ? word : 4));
    else if (strchr("fFeEgGaA", conversion))
        require_set(call,
                    arguments_next_float(&call->arguments, is_longest ? LONG_DOUBLE_SIZE : 8));
    else if (conversion == 's' && !is_wide)
        check_string(call, next_integer(call, word), 's', precision);
    else if (strchr("spn", conversion))
        next_integer(call, word);
    return format + modifiers + 1;
}

static void check_format(Call *call, Argument format) {
    check_string(call, format, 's', UINT64_MAX);
    Reader reader = {call->watch.engine, .start = 1};
    char text[FORMAT_MAX];
    size_t length = 0;
    while (length + 1 < sizeof text && fetch(&reader, format.value + length) &&
           (text[length] = (char)reader.bytes[(format.value + length) % PIECE]))
        length++;
    text[length] = '\0';
    for (char *at = text; at && (at = strchr(at, '%'));)
        at = check_conversion(call, at + 1);
}

static Argument next_argument(Call *call, char letter) {
    unsigned word = call->watch.findings->word_size;
    if (letter == '.')
        return arguments_next_integer(&call->arguments, word);
    if (letter != 'f' && letter != 'g')
        return next_integer(call, letter == 'c' ? 1 : (letter == 'i' ? 4 : word));
    Argument argument = arguments_next_float(&call->arguments, letter == 'f' ? 4 : 8);
    require_set(call, argument);
    return argument;
}

static void check_call(Call *call, const char *signature) {
    Argument given[SIGNATURE_MAX] = {0};
    uint64_t size = strchr(signature, 'z') ? 1 : UINT64_MAX;
    for (size_t i = 0; signature[i]; i++) {
        given[i] = next_argument(call, signature[i]);
        size *= signature[i] == 'z' ? given[i].value : 1;
    }
    for (size_t i = 0; signature[i]; i++) {
        char letter = signature[i];
        if (letter == 's' || letter == 'd' || letter == 'n')
            check_string(call, given[i], letter, letter == 'n' ? size : UINT64_MAX);
        else if (letter == 'x' || letter == 'k')
            check_comparison(call, given + i, letter == 'x', size);
        else if (letter == 'm')
            check_bounds(call, given[i], size);
        else if (letter == 'p')
            check_format(call, given[i]);
    }
}

bool calls_on_hook(void *context, Thread *thread, GuestAddress address) {
    Findings *findings = context;
    const SurveyedCall *site = ordered_map_get(&findings->survey.calls, address);
    Engine *engine = process_engine(thread_process(thread));
    if (site->pushed)
        tracker_set_memory_origin(engine, engine_registers(engine)->general[RSP], site->pushed);
    // Bytes read past a terminator can leave a result looking unset when it is not.
    if (site->returned && tracker_register_unset(engine, RAX))
        tracker_set_register_origin(engine, RAX, tracker_register_origin(engine, RAX));
    if (site->called) {
        Call call = {findings_watch(findings), site->called,
                     arguments_begin(engine, engine_registers(engine)->general[RSP])};
        check_call(&call, site->signature);
    }
    return false;
}

const char *calls_current(const Watch *watch) {
    Debugger *debugger = watch->findings->debugger;
    unsigned thread = debugger_thread(debugger);
    if (!debugger_frame_count(debugger, thread))
        return "";
    Frame frame = debugger_frame(debugger, thread, 0);
    const SurveyedCall *site = ordered_map_get(&watch->findings->survey.calls, frame.pc);
    return frame.is_calling && site && site->returned ? site->returned : "";
}
