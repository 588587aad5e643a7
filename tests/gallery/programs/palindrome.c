// Keeps the letters of a phrase, and compares them from both ends with two pointers.
#include <ctype.h>
#include <stdio.h>
#include <string.h>

void keep_letters(char *dst, const char *src) {
    for (; *src; src++)
        if (isalpha((unsigned char)*src))
            *dst++ = tolower((unsigned char)*src);
    *dst = '\0';
}

int is_palindrome(const char *s) {
    const char *left = s;
    const char *right = s + strlen(s) - 1;
    while (left < right) {
        if (*left != *right)
            return 0;
        left++;
        right--;
    }
    return 1;
}

int main(void) {
    char phrase[] = "Never odd or even";
    char letters[80];
    keep_letters(letters, phrase);
    printf("\"%s\" %s a palindrome\n", phrase, is_palindrome(letters) ? "is" : "is not");
    return 0;
}
