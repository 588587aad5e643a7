// execve, of a program or a script.
#include <stdio.h>

#include "emulator/linux/files/proc.h"
#include "emulator/linux/loader/loader.h"
#include "emulator/linux/processes/lifecycle.h"
#include "emulator/linux/syscalls/call.h"

// Linux's own limits.
enum { MAX_ARGUMENT_SIZE = 131072, MAX_SCRIPT_LINE = 256 };
static const char BLANKS[] = " \t";

static bool read_strings(Call *call, GuestAddress list, ProgramArguments *arguments,
                         size_t *count) {
    for (uint64_t string; list; list += call->word, ++*count) {
        if (!call_read_words(call, list, call->word, &string, 1))
            return false;
        if (!string)
            break;
        VECTOR_RESERVE(&arguments->strings, arguments->strings.count + MAX_ARGUMENT_SIZE);
        char *text = arguments->strings.items + arguments->strings.count;
        if (!call_read_string(call, string, text, MAX_ARGUMENT_SIZE))
            return call->failure == -LINUX_ENAMETOOLONG && call_fail(call, -LINUX_E2BIG);
        arguments->strings.count += strlen(text) + 1;
        if (arguments->strings.count + *count * call->word > QUOTA_ARGUMENT_BYTES)
            return call_fail(call, -LINUX_E2BIG);
    }
    return true;
}

// The "#!" line of a script, as the words that go before the script's path. Linux takes all that
// follows the interpreter as one argument.
static size_t read_interpreter(const Executable *script, char line[MAX_SCRIPT_LINE],
                               const char *words[2]) {
    const Blob *blob = script->program.blob;
    if (!blob || blob->size < 2 || memcmp(blob->bytes, "#!", 2) != 0)
        return 0;
    snprintf(line, MAX_SCRIPT_LINE, "%.*s", (int)smaller(blob->size, MAX_SCRIPT_LINE), blob->bytes);
    size_t end = strcspn(line, "\n");
    while (strchr(BLANKS, line[end - 1]))
        end--;
    line[end] = '\0';
    char *name = line + 2 + strspn(line + 2, BLANKS);
    char *gap = name + strcspn(name, BLANKS);
    words[0] = name;
    words[1] = gap + strspn(gap, BLANKS);
    *gap = '\0';
    return (*words[0] != '\0') + (*words[1] != '\0');
}

// Puts the interpreter in the script's place, and its words and the script's path in `arguments`.
static int64_t open_interpreter(Call *call, Executable *executable, ProgramArguments *arguments) {
    char line[MAX_SCRIPT_LINE];
    const char *words[3];
    size_t count = read_interpreter(executable, line, words);
    if (!count)
        return -LINUX_ENOEXEC;
    if (!inode_permits(inode_get(call->files, executable->program.inode), LINUX_X_OK))
        return -LINUX_EACCES;
    words[count++] = arguments->path;
    for (size_t i = 0; i < count; i++)
        VECTOR_APPEND(&arguments->strings, words[i], strlen(words[i]) + 1);
    arguments->argument_count = count;
    executable_close(executable);
    return executable_open(executable, call->files, call->process->directory, words[0]);
}

// An interpreter's words stand in place of the first argument.
static bool read_arguments(Call *call, ProgramArguments *arguments) {
    GuestAddress list = call->arguments[1];
    uint64_t first = 0;
    if (list && arguments->argument_count && !call_read_words(call, list, call->word, &first, 1))
        return false;
    return read_strings(call, first ? list + call->word : list, arguments,
                        &arguments->argument_count);
}

static int64_t replace_program(Call *call, const Executable *executable,
                               ProgramArguments *arguments) {
    if (!read_arguments(call, arguments))
        return call->failure;
    if (!arguments->argument_count) {
        VECTOR_PUSH(&arguments->strings, '\0');
        arguments->argument_count = 1;
    }
    if (!read_strings(call, call->arguments[2], arguments, &arguments->environment_count))
        return call->failure;
    lifecycle_prepare_exec(call->thread);
    if (!loader_load(call->process, executable, arguments))
        lifecycle_kill(call->process, LINUX_SIGSEGV, NULL,
                       "Segmentation fault: the new program does not fit in memory.");
    return RESULT_NO_RETURN;
}

static int64_t sys_execve(Call *call) {
    char path[LINUX_PATH_MAX];
    if (!call_read_string(call, call->arguments[0], path, sizeof path))
        return call->failure;
    Process *process = call->process;
    const char *own = proc_program_path(process, path);
    Executable executable;
    ProgramArguments arguments = {.path = path};
    int64_t result =
        executable_open(&executable, call->files, process->directory, own ? own : path);
    if (result == -LINUX_ENOEXEC)
        result = open_interpreter(call, &executable, &arguments);
    if (result == 0)
        result = replace_program(call, &executable, &arguments);
    VECTOR_FREE(&arguments.strings);
    executable_close(&executable);
    return result;
}

const SystemCallEntry exec_calls[] = {
    {"execve", sys_execve, {59, 11}, 0},
    {0},
};
