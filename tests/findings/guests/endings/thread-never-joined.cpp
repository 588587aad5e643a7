#include <thread>
#include <unistd.h>
int main() {
    std::thread worker(pause);
} // aborted: std::terminate .* never joined
