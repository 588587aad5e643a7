// Sorts and searches a vector of structs with lambdas.
#include <algorithm>
#include <iostream>
#include <string>
#include <tuple>
#include <vector>
using namespace std;

enum class Aisle { Dairy, Bakery, Produce };

struct Product {
    string name;
    Aisle aisle;
    int quantity;
    double price;
};

tuple<int, double> totals(const vector<Product> &stock) {
    int items = 0;
    double worth = 0;
    for (const Product &p : stock) {
        items += p.quantity;
        worth += p.quantity * p.price;
    }
    return {items, worth};
}

int main() {
    vector<Product> stock;
    stock.push_back({"milk", Aisle::Dairy, 12, 1.25});
    stock.push_back({"sourdough bread loaf", Aisle::Bakery, 3, 4.5});
    stock.push_back({"apples", Aisle::Produce, 40, 0.5});
    stock.push_back({"cheese", Aisle::Dairy, 7, 6.75});
    stock.push_back({"bagel", Aisle::Bakery, 18, 0.75});

    sort(stock.begin(), stock.end(),
         [](const Product &a, const Product &b) { return a.price < b.price; });
    int minimum = 5;
    auto isLow = [minimum](const Product &p) { return p.quantity < minimum; };
    auto low = find_if(stock.begin(), stock.end(), isLow);
    if (low != stock.end())
        low->quantity += 10;
    tuple<int, double> summary = totals(stock);
    cout << get<0>(summary) << " items worth " << get<1>(summary) << endl;
    return 0;
}
