// poll and select.
#include "emulator/linux/files/transfer.h"
#include "emulator/linux/signals/signals.h"
#include "emulator/linux/syscalls/call.h"

enum { ALWAYS_REPORTED = LINUX_POLLERR | LINUX_POLLHUP | LINUX_POLLNVAL, MICROSECOND = 1000 };

typedef struct {
    int32_t descriptor;
    uint16_t wanted;
    uint16_t found;
} PollEntry;

static unsigned events_of(Call *call, int descriptor, unsigned wanted) {
    Machine *machine = call->machine;
    OpenFile file;
    if (!descriptor_file(call->process, descriptor, &file))
        return LINUX_POLLNVAL;
    if (wanted & LINUX_POLLIN && transfer_is_stdin(machine, &file)) {
        console_glance(&machine->console, &machine->state.console, machine->state.count);
        call->state->wants_input = !console_readable(&machine->state.console);
    }
    return transfer_readiness(call->process, &file) & (wanted | ALWAYS_REPORTED);
}

// A pipe's input is taken to be there already, so even a call that will not wait asks for it.
static bool must_wait(const Call *call, int64_t ready) {
    if (!ready && call->state->wants_input && !call->machine->console.terminals[0])
        call->state->deadline = NEVER;
    return !ready && !call_timed_out(call);
}

static bool read_timeout(Call *call, GuestAddress address, uint64_t unit) {
    uint64_t timeout = NEVER;
    if (address && !call_read_time(call, address, unit, &timeout))
        return false;
    call_set_timeout(call, timeout);
    return true;
}

static bool read_mask(Call *call, GuestAddress address) {
    SignalSet blocked;
    if (!address)
        return true;
    if (!call_read(call, address, &blocked, sizeof blocked))
        return false;
    signals_block_for_call(call->thread, blocked);
    return true;
}

static int64_t poll_entries(Call *call) {
    enum { ASKED = offsetof(PollEntry, found) };
    PollEntry entries[QUOTA_DESCRIPTORS];
    size_t count = (uint32_t)call->arguments[1];
    if (count > QUOTA_DESCRIPTORS)
        return -LINUX_EINVAL;
    int64_t ready = 0;
    for (size_t i = 0; i < count; i++) {
        PollEntry *entry = &entries[i];
        if (!call_read(call, call->arguments[0] + i * sizeof *entry, entry, ASKED))
            return call->failure;
        entry->found =
            entry->descriptor < 0 ? 0 : events_of(call, entry->descriptor, entry->wanted);
        ready += entry->found != 0;
    }
    if (must_wait(call, ready))
        return call_wait(call, WAIT_POLL, false);
    return call_write(call, call->arguments[0], entries, count * sizeof *entries) ? ready
                                                                                  : call->failure;
}

static int64_t sys_poll(Call *call) {
    call_set_timeout(call, call_int(call, 2) < 0 ? NEVER : call_int(call, 2) * UINT64_C(1000000));
    return poll_entries(call);
}

static int64_t sys_ppoll(Call *call) {
    return read_timeout(call, call->arguments[2], 1) && read_mask(call, call->arguments[3])
               ? poll_entries(call)
               : call->failure;
}

// Clears the bits of the descriptors that are not ready, and returns how many are.
static int64_t filter_set(Call *call, uint8_t *set, int count, unsigned wanted) {
    int64_t ready = 0;
    for (int descriptor = 0; descriptor < count; descriptor++) {
        uint8_t bit = 1 << descriptor % 8;
        unsigned events = set[descriptor / 8] & bit ? events_of(call, descriptor, wanted) : 0;
        if (events & LINUX_POLLNVAL)
            return -LINUX_EBADF;
        if (events & wanted)
            ready++;
        else
            set[descriptor / 8] &= ~bit;
    }
    return ready;
}

static int64_t select_sets(Call *call, uint64_t unit) {
    static const unsigned wanted[3] = {LINUX_POLLIN | LINUX_POLLHUP | LINUX_POLLERR,
                                       LINUX_POLLOUT | LINUX_POLLERR, 0};
    if (call_int(call, 0) < 0)
        return -LINUX_EINVAL;
    if (!read_timeout(call, call->arguments[4], unit))
        return call->failure;
    int count = (int)smaller(call_int(call, 0), QUOTA_DESCRIPTORS);
    size_t size = (count + 7) / 8;
    uint8_t sets[3][QUOTA_DESCRIPTORS / 8] = {0};
    int64_t ready = 0;
    for (size_t i = 0; i < 3; i++) {
        if (call->arguments[i + 1] && !call_read(call, call->arguments[i + 1], sets[i], size))
            return call->failure;
        int64_t found = filter_set(call, sets[i], count, wanted[i]);
        if (found < 0)
            return found;
        ready += found;
    }
    if (must_wait(call, ready))
        return call_wait(call, WAIT_POLL, false);
    for (size_t i = 0; i < 3; i++)
        if (call->arguments[i + 1] && !call_write(call, call->arguments[i + 1], sets[i], size))
            return call->failure;
    if (call->arguments[4])
        call_write_time(call, call->arguments[4], unit, call_time_left(call));
    return ready;
}

static int64_t sys_select(Call *call) {
    return select_sets(call, MICROSECOND);
}

static int64_t sys_pselect6(Call *call) {
    uint64_t mask = 0;
    if (call->arguments[5] && !call_read_words(call, call->arguments[5], call->word, &mask, 1))
        return call->failure;
    return read_mask(call, mask) ? select_sets(call, 1) : call->failure;
}

const SystemCallEntry poll_calls[] = {
    {"poll", sys_poll, {7, 168}, 0},
    {"ppoll", sys_ppoll, {271, 309}, 414},
    {"select", sys_select, {23, 142}, 0},
    {"pselect6", sys_pselect6, {270, 308}, 413},
    {0},
};
