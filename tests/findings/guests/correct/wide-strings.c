#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

int main(void) {
    wchar_t text[16];
    char narrow[16];
    wcscpy(text, L"wide");
    wcscat(text, L"!");
    if (wcslen(text) == 5 && wcstombs(narrow, text, sizeof narrow) == 5)
        printf("%ls %s\n", text, narrow);
    return 0;
}
