// Containers that are half built, destroyed, damaged on purpose, or very large.
#include <array>
#include <bitset>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <forward_list>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <sstream>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>
using namespace std;

struct Nest {
    vector<Nest> inner;
};

struct Base {
    int shared = 1;
};

struct Heir : virtual Base {
    int own = 2;
};

struct All {
    string text = "a text that is too long for its buffer";
    vector<string> words = {"a", text};
    vector<bool> bits = vector<bool>(70, true);
    deque<long> line = deque<long>(70, 1);
    list<int> chain = {1, 2, 3};
    forward_list<int> singly = {1, 2, 3};
    map<int, vector<int>> tree = {{1, {1}}, {2, {}}, {3, {4}}};
    unordered_map<int, int> table = {{1, 2}, {3, 4}};
    optional<string> maybe = "x";
    variant<int, string> either = "y";
    shared_ptr<Nest> nest = make_shared<Nest>();
    function<int()> call = [copy = text] { return 1; };
    stringstream stream{text};
    Heir heir;
    map<int, vector<int>>::reverse_iterator last = tree.rbegin();
    deque<long>::reverse_iterator back = line.rbegin();
    vector<bool>::iterator bit = bits.begin();
    string::reverse_iterator letter = text.rbegin();
};

template <typename T> void **words_of(T &object) {
    return (void **)&object;
}

void lifetimes() {
    for (int turn = 0; turn < 2; turn++) {
        int marker = turn; // Before.
        vector<int> numbers = {1, 2, marker};
        set<int> sorted = {1, 2};
    }
    auto *gone = new list<int>{1, 2};
    gone->~list();
    operator delete(gone); // Destroyed.
}

void chosen() {
    auto &ring = *new forward_list<int>{1, 2, 3};
    void **second = (void **)*(void **)words_of(ring)[0];
    *(void **)*second = second;
    auto &miscounted = *new list<int>{1, 2};
    words_of(miscounted)[2] = (void *)1000000000;
    auto &looped = *new set<int>{1, 2, 3};
    void **root = (void **)words_of(looped)[2];
    root[2] = root;
    auto &wild = *new vector<int>{1, 2};
    words_of(wild)[0] = (void *)0x1000;
    auto &huge = *new string("short");
    words_of(huge)[1] = (void *)-1;
    auto &overlong = *new vector<int>{1, 2};
    words_of(overlong)[1] = words_of(overlong)[2] = overlong.data() + 1000;
    auto &endless = *new Nest{vector<Nest>(3)};
    for (Nest &part : endless.inner)
        memcpy((void *)&part, &endless, sizeof part);
    return; // Chosen.
}

// Each turn spoils three words of the object or of what it points at, and then mends them.
void at_random() {
    All *all = new All;
    const int count = sizeof *all / sizeof(void *);
    void **words = words_of(*all);
    for (int turn = 0; turn < 40; turn++) {
        void **places[3];
        void *saved[3];
        for (int i = 0; i < 3; i++) {
            places[i] = &words[rand() % count];
            if (rand() % 2 && *places[i] > (void *)all && *places[i] < (char *)all + 8192)
                places[i] = (void **)((long)*places[i] & -8) + rand() % 3;
        }
        for (int i = 0; i < 3; i++) {
            void *choices[] = {nullptr, words[rand() % count], places[i], (void *)(long)-rand(),
                               (char *)*places[i] + rand() % 64};
            saved[i] = *places[i];
            *places[i] = choices[rand() % 5];
        }
        int i = 3; // Spoilt.
        while (i-- > 0)
            *places[i] = saved[i];
    }
}

void large() {
    vector<int> zeros(40000);
    zeros[20000] = 7;
    int &seven = zeros[20000];
    vector<bool> sieve(100000, true);
    sieve[3] = false;
    map<int, int> squares;
    for (int i = 0; i < 200; i++)
        squares[i] = i * i;
    auto found = squares.find(150);
    auto before = make_reverse_iterator(squares.find(120));
    int *own = new int(5);
    delete own; // Large.
}

int main() {
    lifetimes();
    large();
    chosen();
    at_random();
}
