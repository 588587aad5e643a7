#include <cassert>
#include <thread>
static void work(int n) {
    assert(n > 1); // assertion-failed: "n > 1" is false
}
int main(int argc, char **) {
    std::thread worker(work, argc);
    worker.join();
}
