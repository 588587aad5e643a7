int main(void) {
    int counts[26] = {0};
    const char *text = "ab`";
    for (; *text; text++)
        counts[*text - 'a']++;
    return counts[0];
}
