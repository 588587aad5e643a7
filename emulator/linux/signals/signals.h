// Sending signals and acting on them.
#ifndef MEMWALK_LINUX_SIGNALS_SIGNALS_H
#define MEMWALK_LINUX_SIGNALS_SIGNALS_H

#include "emulator/linux/kernel.h"

enum { SIGNAL_DEFAULT, SIGNAL_IGNORE };
enum {
    ACTION_NO_CHILD_STOP = 1,
    ACTION_NO_CHILD_WAIT = 2,
    ACTION_ON_STACK = 0x08000000,
    ACTION_RESTART = 0x10000000,
    ACTION_NO_DEFER = 0x40000000,
};
#define ACTION_RESET UINT32_C(0x80000000)
// Values of si_code.
enum { SENT_BY_KILL = 0, SENT_BY_QUEUE = -1, SENT_BY_TKILL = -6, SENT_BY_KERNEL = 0x80 };
enum { SIGNAL_INFO_SIZE = 128 };

static inline SignalSet signal_bit(int signal) {
    return UINT64_C(1) << (signal - 1);
}

void signals_send(Process *process, SignalInfo info);
// The signal for a fault cannot be blocked or ignored. Whether the program's handler will get it.
bool signals_would_handle(const Thread *thread, int signal);
void signals_block(Thread *thread, SignalSet blocked);
// Blocks another set until the current call returns.
void signals_block_for_call(Thread *thread, SignalSet blocked);
bool signals_are_ignored(const Process *process, int signal);
SignalSet signals_pending(const Thread *thread);
// Removes the thread's first pending signal among `wanted`. False if there is none.
bool signals_take(Thread *thread, SignalSet wanted, SignalInfo *info);
// Acts on unblocked signals that have no handler. Returns the action of the first that has, or
// NULL.
const SignalAction *signals_next_handler(Thread *thread);
// Enters the handlers of all the unblocked pending signals.
void signals_deliver(Thread *thread);
// Enters this signal's handler now, or kills the process if its stack has no room.
void signals_enter_handler(Thread *thread, const SignalInfo *info);
// As a shell says it, such as "Segmentation fault".
const char *signals_description(int signal);

// Builds the frame and points the registers at the handler. False if it could not be written.
bool signal_frame_push(Thread *thread, const SignalInfo *info, SignalSet blocked_before);
// sigreturn. `with_info` is false for i386's older frame. False if it could not be read.
bool signal_frame_pop(Thread *thread, bool with_info);
void signal_frame_encode_info(const SignalInfo *info, size_t word, uint8_t bytes[SIGNAL_INFO_SIZE]);
bool signal_stack_holds(const SignalStack *stack, GuestAddress pointer);

// Turns a stop from STOP_MEMORY on, or STOP_BREAKPOINT, into a signal.
void faults_raise(Thread *thread, const EngineStop *stop);

#endif
