// The fewest coins that make up an amount, by a table of all smaller amounts.
#include <stdio.h>

int fewest[100];
int last_coin[100];

int main(void) {
    int coins[] = {1, 4, 5};
    int amount = 13;

    for (int sum = 1; sum <= amount; sum++) {
        fewest[sum] = sum + 1;
        for (int c = 0; c < 3 && coins[c] <= sum; c++) {
            if (fewest[sum - coins[c]] + 1 < fewest[sum]) {
                fewest[sum] = fewest[sum - coins[c]] + 1;
                last_coin[sum] = coins[c];
            }
        }
    }
    printf("%d coins:", fewest[amount]);
    for (int left = amount; left > 0; left -= last_coin[left])
        printf(" %d", last_coin[left]);
    printf("\n");
    return 0;
}
