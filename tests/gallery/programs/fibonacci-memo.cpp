// Fibonacci numbers, remembered in an unordered_map.
#include <iostream>
#include <unordered_map>

long long fib(int n, std::unordered_map<int, long long> &memo) {
    if (n < 2)
        return n;
    auto found = memo.find(n);
    if (found != memo.end())
        return found->second;
    long long result = fib(n - 1, memo) + fib(n - 2, memo);
    memo[n] = result;
    return result;
}

int main() {
    std::unordered_map<int, long long> memo;
    std::cout << "fib(10) = " << fib(10, memo) << std::endl;
}
