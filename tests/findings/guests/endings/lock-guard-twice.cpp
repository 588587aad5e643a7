#include <mutex>
struct Counter {
    int count = 0;
    std::mutex guard;
};
int main() {
    Counter counter;
    std::lock_guard<std::mutex> first(counter.guard);
    std::lock_guard<std::mutex> second(counter.guard); // deadlock: mutex counter.guard
}
