// Counts the words of a sentence in a map.
#include <iostream>
#include <map>
#include <sstream>
#include <string>
using namespace std;

int main() {
    string text = "the cat saw the dog and the dog saw a bird";
    istringstream in(text);
    map<string, int> counts;
    string word;
    while (in >> word) {
        counts[word]++;
    }
    auto most = counts.begin();
    for (auto it = counts.begin(); it != counts.end(); ++it) {
        cout << it->first << ": " << it->second << endl;
        if (it->second > most->second)
            most = it;
    }
    cout << "most common: " << most->first << endl;
    return 0;
}
