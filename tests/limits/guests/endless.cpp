// Never ends, in the way that its argument names.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <list>
#include <numeric>
#include <search.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *way = "";
static char buffer[1 << 24];

static bool is(const char *name) {
    return strcmp(way, name) == 0;
}

__attribute__((constructor)) static void read_way(int, char **arguments) {
    way = arguments[1];
    int i = 0;
    while (is("constructor"))
        while (i < 10) {
        }
    while (is("copying before main"))
        memset(buffer, i++, sizeof buffer);
}

static struct Last {
    ~Last() {
        while (is("destructor")) {
        }
    }
} last;

static int sum_of_a_ring() {
    std::list<int> ring{1}, other;
    return std::accumulate(ring.begin(), other.end(), 0);
}

// A node that is its own left child, for libc to search.
static void search_a_ring() {
    void *node[3] = {(void *)"b", node, node}, *root = node;
    tfind("a", &root, (int (*)(const void *, const void *))strcmp);
}

int main() {
    if (is("header"))
        return sum_of_a_ring();
    if (is("libc"))
        search_a_ring();
    if (is("child"))
        return fork() ? wait(nullptr) : sum_of_a_ring();
    if (is("orphan"))
        return fork() ? 0 : sum_of_a_ring();
    if (is("exec"))
        execl("/bin/sh", "sh", "-c", "while :; do :; done", nullptr);
    while (is("sleep"))
        sleep(1000);
    // clang-format off
    if (is("one line")) for (;;);
    // clang-format on
}
