// What a guest may use. Each is far above what a course's programs need, and low enough for a
// browser tab. docs/limits.md lists them.
#ifndef MEMWALK_LINUX_QUOTAS_H
#define MEMWALK_LINUX_QUOTAS_H

#include <stdint.h>

enum { MEBIBYTE = 1 << 20 };

// Past these, the machine ends with a message: a runaway program seldom checks for errors.
enum {
    QUOTA_MEMORY = 1280 * MEBIBYTE, // A million blocks of 1 KiB fit.
    // Where blocks are watched, there may be one for each this much of the memory limit. Their
    // records, at up to ten times the size of a small block, would otherwise fill the host.
    QUOTA_BYTES_PER_BLOCK = 512,
    QUOTA_OUTPUT = 16 * MEBIBYTE, // Held by the console; what it has handed over does not count.
    QUOTA_STREAMED_OUTPUT = 256 * MEBIBYTE,
    QUOTA_FILE_BYTES = 256 * MEBIBYTE,
    QUOTA_FILES = 50000, // Names, the toolchain's few thousand among them.
    QUOTA_PROCESSES = 256,
    QUOTA_THREADS = 2048,
};

// Past these, a call fails as it does on Linux.
enum {
    QUOTA_INPUT = 256 * MEBIBYTE,
    QUOTA_STACK = 8 * MEBIBYTE,
    QUOTA_DESCRIPTORS = 1024,
    QUOTA_MAPPINGS = 65530,
    QUOTA_ARGUMENT_BYTES = 2 * MEBIBYTE,
    QUOTA_QUEUED_SIGNALS = 4096,
    QUOTA_RECORD_LOCKS = 4096,
};

// The RAM that the guest is told of. As on Linux, one request for more than this is refused.
#define QUOTA_REQUEST (UINT64_C(16) << 30)

#endif
