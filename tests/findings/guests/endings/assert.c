#include <assert.h>
static int half(int n) {
    assert(n % 2 == 0); // assertion-failed: "n % 2 == 0" is false
    return n / 2;
}
int main(int argc, char **argv) {
    return half(argc);
}
