// Changes containers of every kind at random, from the seed in its argument.
#include <array>
#include <bitset>
#include <cstdlib>
#include <deque>
#include <forward_list>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <queue>
#include <set>
#include <stack>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <vector>
using namespace std;

// A deque has room for only three of these in a block.
struct Record {
    string name;
    long double weight;
    array<short, 50> spare;
};

vector<int> numbers;
vector<bool> flags;
vector<vector<string>> table;
string text;
wstring wide;
string_view view;
deque<long> line;
deque<Record> records;
list<string> chain;
forward_list<long double> singly;
map<string, int> ages;
map<char, Record> by_letter;
multimap<int, list<int>> groups;
set<pair<int, char>> points;
multiset<short, greater<short>> repeated;
unordered_map<string, vector<int>> hashed;
unordered_multimap<int, char> hashed_many;
unordered_set<long> seen;
unordered_multiset<string> bag;
stack<int> pile;
stack<char, vector<char>> letters;
queue<string, list<string>> waiting;
priority_queue<int> urgent;
array<int, 5> fixed_size;
bitset<70> mask;
tuple<char, string, long> triple;
optional<string> maybe;
variant<int, string, vector<int>> either;
unique_ptr<list<int>> owned;
shared_ptr<set<int>> shared;

static int pick(int count) {
    return rand() % count;
}

static char letter() {
    return 'a' + pick(26);
}

static string word() {
    return string(pick(3) ? pick(4) : 14 + pick(5), letter());
}

template <typename C> auto somewhere(C &container) {
    return next(container.begin(), pick(container.size()));
}

// Returns whether to add an element, having perhaps removed one or all.
template <typename C> bool grows(C &container) {
    if (container.empty() || (container.size() < 12 && pick(3)))
        return true;
    if (pick(20))
        container.erase(somewhere(container));
    else
        container.clear();
    return false;
}

template <typename C, typename T> void change_sequence(C &container, T value) {
    if (grows(container))
        container.insert(next(container.begin(), pick(container.size() + 1)), value);
}

template <typename C> void change_keyed(C &container, typename C::value_type value) {
    if (grows(container))
        container.insert(value);
}

template <typename C, typename T> void change_adapter(C &container, T value) {
    if (container.empty() || (container.size() < 12 && pick(3)))
        container.push(value);
    else
        container.pop();
}

static Record record() {
    return {word(), (long double)pick(100), {}};
}

static void change_sequences() {
    change_sequence(numbers, pick(200) - 100);
    change_sequence(table, vector<string>(pick(3), word()));
    change_sequence(chain, word());
    change_sequence(line, pick(1000));
    for (int turns = pick(40); turns > 0 && !line.empty(); turns--) {
        line.push_back(line.front());
        line.pop_front();
    }
    if (records.size() < 5)
        records.push_front(record());
    else
        records.resize(pick(5));
    flags.resize(pick(150), pick(2));
    change_sequence(flags, pick(2));
    text = pick(4) ? text.substr(0, 20) + word() : "";
    view = string_view(text).substr(pick(text.size() + 1), 9);
    wide.assign(pick(8), letter());
    singly.push_front(pick(9));
    singly.remove(pick(9));
    change_adapter(pile, pick(50));
    change_adapter(letters, letter());
    change_adapter(waiting, word());
    change_adapter(urgent, pick(50));
}

static void change_keyed() {
    change_keyed(ages, {word(), pick(90)});
    change_keyed(by_letter, {'a' + pick(3), record()});
    change_keyed(groups, {pick(4), list<int>(pick(3), pick(9))});
    change_keyed(points, {pick(5), letter()});
    change_keyed(repeated, pick(5));
    change_keyed(hashed, {word(), vector<int>(pick(3), pick(9))});
    change_keyed(hashed_many, {pick(5), letter()});
    change_keyed(seen, pick(1000));
    change_keyed(bag, word());
}

static void change_others() {
    fixed_size[pick(5)] = pick(100);
    mask.flip(pick(70));
    triple = {letter(), word(), -pick(100)};
    maybe = pick(3) ? optional(word()) : nullopt;
    if (pick(3) == 0)
        either = pick(100);
    else if (pick(2))
        either = word();
    else
        either = numbers;
    owned = pick(4) ? make_unique<list<int>>(pick(4), pick(9)) : nullptr;
    shared = pick(4) ? make_shared<set<int>>(numbers.begin(), numbers.end()) : nullptr;
}

int main(int, char **argv) {
    srand(atoi(argv[1]));
    for (int round = 0; round < 12; round++) {
        for (int turns = round; turns > 0; turns--) {
            change_sequences();
            change_keyed();
            change_others();
        }
        text += ""; // Changed.
    }
}
