// Grows a vector, then erases and inserts through iterators.
#include <algorithm>
#include <iostream>
#include <vector>
using namespace std;

int main() {
    vector<int> squares;
    for (int n = 1; n <= 10; n++)
        squares.push_back(n * n);

    vector<int>::iterator it = squares.begin();
    while (it != squares.end()) {
        if (*it % 2 == 0)
            it = squares.erase(it);
        else
            ++it;
    }
    auto place = lower_bound(squares.begin(), squares.end(), 30);
    squares.insert(place, 30);
    for (int &value : squares)
        value += 1;
    for (auto r = squares.rbegin(); r != squares.rend(); ++r)
        cout << *r << " ";
    cout << endl;
    return 0;
}
