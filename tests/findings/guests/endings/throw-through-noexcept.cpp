#include <stdexcept>
#include <string>
static void fail(const std::string &why) {
    throw std::runtime_error(why); // uncaught-exception: type std::runtime_error
}
static void promise(int count) noexcept {
    std::string why(40 * count, 'x');
    fail(why);
}
int main(int argc, char **) {
    promise(argc);
}
