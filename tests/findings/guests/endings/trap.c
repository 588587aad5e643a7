int main(int argc, char **argv) {
    if (argc == 1)
        __builtin_trap(); // aborted: reaches a trap
    return 0;
}
