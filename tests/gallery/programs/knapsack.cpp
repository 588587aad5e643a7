// The 0/1 knapsack problem, with a vector of vectors as the table.
#include <algorithm>
#include <iostream>
#include <vector>
using namespace std;

int knapsack(const vector<int> &weight, const vector<int> &value, int capacity) {
    int n = weight.size();
    vector<vector<int>> dp(n + 1, vector<int>(capacity + 1, 0));
    for (int i = 1; i <= n; i++) {
        for (int w = 1; w <= capacity; w++) {
            dp[i][w] = dp[i - 1][w];
            if (weight[i - 1] <= w)
                dp[i][w] = max(dp[i][w], dp[i - 1][w - weight[i - 1]] + value[i - 1]);
        }
    }
    return dp[n][capacity];
}

int main() {
    vector<int> weight = {1, 3, 4, 5, 2, 3};
    vector<int> value = {10, 40, 50, 70, 25, 35};
    cout << "Best value: " << knapsack(weight, value, 7) << endl;
    return 0;
}
