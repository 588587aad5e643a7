// On one line, because which instruction meets the limit depends on where the stack starts.
// clang-format off
static int down(int n) { char pad[2000]; pad[0] = n; return down(n + 1) + pad[0]; }
// clang-format on

int main(void) {
    return down(0);
}
