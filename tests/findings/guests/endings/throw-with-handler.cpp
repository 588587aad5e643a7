#include <cstdlib>
#include <exception>
struct Oops {};
int main() {
    std::set_terminate([] { std::exit(4); });
    throw Oops(); // uncaught-exception: type Oops\.
}
