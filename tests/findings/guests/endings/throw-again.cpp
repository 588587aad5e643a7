#include <cstdio>
int main() {
    try {
        throw 42;
    } catch (int) {
        std::puts("caught");
        throw; // uncaught-exception: type int\.
    }
}
