// Groups words that have the same letters, in a map of vectors.
#include <algorithm>
#include <iostream>
#include <map>
#include <string>
#include <vector>
using namespace std;

string signature(string word) {
    sort(word.begin(), word.end());
    return word;
}

int main() {
    vector<string> words = {"stop", "night", "pots", "lemon", "thing", "tops", "melon", "quiz"};
    map<string, vector<string>> groups;
    for (size_t i = 0; i < words.size(); i++) {
        string key = signature(words[i]);
        groups[key].push_back(words[i]);
    }
    for (const auto &[key, members] : groups) {
        cout << key << ":";
        for (const string &member : members)
            cout << " " << member;
        cout << endl;
    }
    return 0;
}
