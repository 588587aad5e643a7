// The longest common subsequence of two words, by a table.
#include <stdio.h>
#include <string.h>

int main(void) {
    char x[] = "PLANET";
    char y[] = "LANTERN";
    int m = strlen(x), n = strlen(y);
    int table[7][8] = {{0}};

    for (int i = 1; i <= m; i++) {
        for (int j = 1; j <= n; j++) {
            if (x[i - 1] == y[j - 1])
                table[i][j] = table[i - 1][j - 1] + 1;
            else
                table[i][j] = table[i - 1][j] > table[i][j - 1] ? table[i - 1][j] : table[i][j - 1];
        }
    }

    char common[7] = "";
    int i = m, j = n, k = table[m][n];
    while (k > 0) {
        if (x[i - 1] == y[j - 1]) {
            common[--k] = x[--i];
            j--;
        } else if (table[i - 1][j] > table[i][j - 1]) {
            i--;
        } else {
            j--;
        }
    }
    printf("%s (%d letters)\n", common, table[m][n]);
    return 0;
}
