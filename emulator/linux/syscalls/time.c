// Clocks, sleeping and timers. All derive from the instruction count.
#include "emulator/linux/signals/timers.h"
#include "emulator/linux/syscalls/call.h"

enum {
    CLOCK_WALL = 0,
    CLOCK_PROCESS = 2,
    CLOCK_THREAD = 3,
    CLOCK_WALL_COARSE = 5,
    CLOCK_LAST = 7,
};
enum { SLEEP_ABSOLUTE = 1, MICROSECOND = 1000, CLOCK_TICK = 10000000 };

static uint64_t origin_of(const Call *call, int clock) {
    return clock == CLOCK_WALL || clock == CLOCK_WALL_COARSE ? call->machine->start_time : 0;
}

// Negative numbers name the CPU clock of some process or thread.
static uint64_t read_clock(const Call *call, int clock) {
    if (clock < 0 || clock == CLOCK_PROCESS || clock == CLOCK_THREAD)
        return call->process->cpu_time;
    return origin_of(call, clock) + machine_time(call->machine);
}

static int64_t reply_time(Call *call, GuestAddress address, uint64_t unit, uint64_t time) {
    return !address || call_write_time(call, address, unit, time) ? 0 : call->failure;
}

static int64_t sys_clock_gettime(Call *call) {
    if (call_int(call, 0) > CLOCK_LAST)
        return -LINUX_EINVAL;
    return reply_time(call, call->arguments[1], 1, read_clock(call, call_int(call, 0)));
}

static int64_t sys_clock_getres(Call *call) {
    return call_int(call, 0) > CLOCK_LAST ? -LINUX_EINVAL
                                          : reply_time(call, call->arguments[1], 1, 1);
}

static int64_t sys_gettimeofday(Call *call) {
    static const int32_t utc[2] = {0};
    if (call->arguments[1] && !call_write(call, call->arguments[1], utc, sizeof utc))
        return call->failure;
    return reply_time(call, call->arguments[0], MICROSECOND, read_clock(call, CLOCK_WALL));
}

static int64_t sys_time(Call *call) {
    uint64_t seconds = machine_seconds(call->machine);
    if (call->arguments[0] && !call_write(call, call->arguments[0], &seconds, call->word))
        return call->failure;
    return (int64_t)seconds;
}

static int64_t sys_times(Call *call) {
    const uint64_t times[4] = {call->process->cpu_time / CLOCK_TICK, 0,
                               call->process->child_cpu_time / CLOCK_TICK, 0};
    if (call->arguments[0] && !call_write_words(call, call->arguments[0], call->word, times, 4))
        return call->failure;
    return (int64_t)(machine_time(call->machine) / CLOCK_TICK);
}

static int64_t sleep_until_deadline(Call *call, GuestAddress remainder) {
    if (call_timed_out(call))
        return 0;
    int64_t result = call_wait(call, WAIT_SLEEP, false);
    if (result == -LINUX_EINTR)
        reply_time(call, remainder, 1, call_time_left(call));
    return result;
}

static int64_t sleep_for(Call *call, GuestAddress duration, GuestAddress remainder) {
    uint64_t time;
    if (!call_read_time(call, duration, 1, &time))
        return call->failure;
    call_set_timeout(call, time);
    return sleep_until_deadline(call, remainder);
}

static int64_t sys_nanosleep(Call *call) {
    return sleep_for(call, call->arguments[0], call->arguments[1]);
}

static int64_t sys_clock_nanosleep(Call *call) {
    if (!(call_int(call, 1) & SLEEP_ABSOLUTE))
        return sleep_for(call, call->arguments[2], call->arguments[3]);
    uint64_t time;
    if (!call_read_time(call, call->arguments[2], 1, &time))
        return call->failure;
    call->state->deadline = time - smaller(time, origin_of(call, call_int(call, 0)));
    return sleep_until_deadline(call, 0);
}

// A timer that is due but has not fired yet still shows as running.
static uint64_t time_to_fire(const Process *process, size_t which) {
    uint64_t deadline = process->timers[which].deadline;
    uint64_t now = timers_now(process, which);
    return !deadline ? 0 : deadline > now + MICROSECOND ? deadline - now : MICROSECOND;
}

static void set_timer(Process *process, size_t which, uint64_t delay, uint64_t interval) {
    uint64_t deadline = saturating_add(timers_now(process, which), delay);
    process->timers[which] = delay ? (Timer){deadline, interval} : (Timer){0};
}

static int64_t sys_alarm(Call *call) {
    uint64_t left = time_to_fire(call->process, TIMER_REAL);
    set_timer(call->process, TIMER_REAL, (uint32_t)call->arguments[0] * NANOSECONDS_PER_SECOND, 0);
    uint64_t seconds = (left + NANOSECONDS_PER_SECOND / 2) / NANOSECONDS_PER_SECOND;
    return left && !seconds ? 1 : (int64_t)seconds;
}

static int64_t reply_timer(Call *call, GuestAddress address) {
    unsigned which = call_int(call, 0);
    if (which >= TIMER_COUNT)
        return -LINUX_EINVAL;
    int64_t error = reply_time(call, address, MICROSECOND, call->process->timers[which].interval);
    if (error || !address)
        return error;
    return reply_time(call, address + 2 * call->word, MICROSECOND,
                      time_to_fire(call->process, which));
}

static int64_t sys_getitimer(Call *call) {
    return reply_timer(call, call->arguments[1]);
}

static int64_t sys_setitimer(Call *call) {
    uint64_t interval;
    uint64_t delay;
    if (!call_read_time(call, call->arguments[1], MICROSECOND, &interval) ||
        !call_read_time(call, call->arguments[1] + 2 * call->word, MICROSECOND, &delay))
        return call->failure;
    int64_t error = reply_timer(call, call->arguments[2]);
    if (!error)
        set_timer(call->process, call_int(call, 0), delay, interval);
    return error;
}

const SystemCallEntry time_calls[] = {
    {"clock_gettime", sys_clock_gettime, {228, 265}, 403},
    {"clock_getres", sys_clock_getres, {229, 266}, 406},
    {"clock_nanosleep", sys_clock_nanosleep, {230, 267}, 407},
    {"gettimeofday", sys_gettimeofday, {96, 78}, 0},
    {"time", sys_time, {201, 13}, 0},
    {"times", sys_times, {100, 43}, 0},
    {"nanosleep", sys_nanosleep, {35, 162}, 0},
    {"alarm", sys_alarm, {37, 27}, 0},
    {"getitimer", sys_getitimer, {36, 105}, 0},
    {"setitimer", sys_setitimer, {38, 104}, 0},
    {0},
};
