#include <array>
#include <atomic>
#include <bitset>
#include <chrono>
#include <cstdio>
#include <deque>
#include <forward_list>
#include <fstream>
#include <functional>
#include <iostream>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <queue>
#include <random>
#include <set>
#include <sstream>
#include <stack>
#include <string>
#include <thread>
#include <unordered_map>
#include <variant>
#include <vector>
using namespace std;

struct Tree {
    int key;
    unique_ptr<Tree> left;
};

struct Team {
    string name;
    vector<int> scores;
};

struct Friend {
    string name = "a name that needs a block of its own";
    shared_ptr<Friend> other;
};

template <typename T> size_t length_of(const T &text) {
    return text.size(); // Temporary.
}

int twice(int n) {
    return 2 * n;
}

void iterators() {
    vector<string> names = {"ada", "bo", "cy"};
    names.reserve(4);
    map<string, int> ages = {{"ada", 36}, {"bo", 7}};
    list<int> chain = {1, 2, 3};
    forward_list<int> singly = {4, 5};
    unordered_map<string, int> hashed = {{"one", 1}};
    deque<int> both = {6, 7, 8};
    set<int> sorted = {9, 10};
    array<int, 3> fixed = {11, 12, 13};
    vector<bool> bits = {false, true, false};
    string word = "hey";
    auto name = names.begin() + 1;
    auto names_end = names.end();
    auto last_name = names.rbegin();
    auto names_rend = names.crend();
    auto age = ages.find("bo");
    auto ages_end = ages.end();
    auto last_age = ages.rbegin();
    auto ages_rend = ages.rend();
    auto link = next(chain.begin());
    auto chain_end = chain.cend();
    auto last_link = chain.rbegin();
    auto single = singly.begin();
    auto singly_end = singly.end();
    auto entry = hashed.begin();
    auto front = both.begin();
    auto back = both.rbegin();
    auto both_end = both.end();
    auto least = sorted.begin();
    auto cell = fixed.begin() + 1;
    auto fixed_end = fixed.end();
    auto last_cell = fixed.rbegin();
    auto fixed_rend = fixed.rend();
    auto bit = bits.begin() + 1;
    auto flag = bits[2];
    auto letter = word.begin() + 1;
    auto word_end = word.end();
    auto last_letter = word.rbegin();
    auto word_rend = word.rend();
    string &alias = names[2];
    auto &pair_of_bo = *age;
    auto &[key, years] = *ages.begin();
    names.pop_back(); // Pointing.
    ages.erase("bo");
    chain.erase(link);
    both.pop_front();
    names.reserve(100); // Removed.
} // Moved.

void owners() {
    auto tree = make_unique<Tree>(Tree{1, make_unique<Tree>()});
    auto shared = make_shared<Team>(Team{"reds", {1, 2}});
    shared_ptr<Team> copy = shared, none;
    weak_ptr<int> expired = make_shared<int>(1);
    struct Local {
        unsigned long count = 3;
    };
    auto local = make_shared<Local>();
    shared_ptr<int> adopted(new int(5));
    vector<vector<int>> grid = {{1, 2}, {3}};
    int &corner = grid[1][0];
    map<int, Team> league = {{1, {"blues", {3}}}};
    Team *teams = new Team[2]{{"x", {4}}, {"y", {}}};
    {
        auto lost = make_shared<Friend>();
        lost->other = lost;
    }
    length_of<string>("a literal that is too long for the buffer");
    delete[] teams; // Owning.
}

void opaque() {
    ofstream out("notes.txt");
    out << "1 2" << endl;
    ifstream in("notes.txt"), missing("missing.txt");
    FILE *file = fopen("notes.txt", "r");
    stringstream words("a sentence of more than fifteen letters");
    string first;
    words >> first;
    ostream &console = cout;
    mutex held, idle;
    lock_guard<mutex> guard(held);
    thread nobody;
    mt19937 engine(1);
    uniform_int_distribution<int> die(1, 6);
    atomic<int> counter(3);
    chrono::milliseconds pause(20);
    int base = 10;
    auto add = [base, &first](int n) {
        return base + n + first.size(); // Lambda.
    };
    function<int(int)> named = twice, closure = [first](int n) { return n; }, unset;
    add(1);
    try {
        throw out_of_range("too far");
    } catch (const exception &error) {
        fclose(file); // Opaque.
    }
}

int main() {
    iterators();
    owners();
    opaque();
}
