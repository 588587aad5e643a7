// None of these has a terminator, and each function stops before it would need one.
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static char *block;

static char *bare(const char *text) {
    free(block);
    return block = memcpy(malloc(strlen(text)), text, strlen(text));
}

int main(void) {
    char *rest;
    int right = strtol(bare("12\n"), 0, 10) == 12 && strtoul(bare(" -0 "), 0, 0) == 0;
    right &= strtol(bare("178"), 0, 8) == 15 && strtoll(bare("0xfg"), 0, 16) == 15;
    right &= atoi(bare("3-")) == 3 && atol(bare("x")) == 0 && atof(bare("1.5e1 ")) == 15;
    right &= strtod(bare("2 "), 0) == 2 && strtof(bare("1.5."), 0) == 1.5;
    right &= strchr(bare("a=b"), '=') && memchr(bare("ab"), 'b', 99);
    right &= strchrnul(bare("ab"), 'b') != 0 && strpbrk(bare("a,"), ",;");
    right &= strspn(bare("aab"), "a") == 2 && strcspn(bare("ab\n"), "\r\n") == 2;
    right &= strstr(bare("aaab"), "aab") && strcasestr(bare("xAB"), "ab");
    right &= strtok(bare(" a "), " ") && strtok_r(bare("a,"), ",", &rest);
    right &= strcmp(bare("ax"), "abc") > 0 && strncmp(bare("ab"), "abc", 2) == 0;
    right &= strcasecmp(bare("Ax"), "abc") > 0 && strncasecmp(bare("AB"), "abc", 2) == 0;
    right &= strcoll(bare("b"), "abc") > 0 && printf("%.*s\n", 2, bare("ab")) == 3;
    free(block);
    return !right;
}
