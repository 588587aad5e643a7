int main(int argc, char **argv) {
    int count = argc - 1;
    return 10 % count; // division-by-zero: divides an integer by zero
}
