// Checks brackets with a stack.
#include <iostream>
#include <stack>
#include <string>
using namespace std;

bool isBalanced(const string &text) {
    stack<char> open;
    for (char c : text) {
        if (c == '(' || c == '[' || c == '{') {
            open.push(c);
        } else if (c == ')' || c == ']' || c == '}') {
            char wanted = c == ')' ? '(' : c == ']' ? '[' : '{';
            if (open.empty() || open.top() != wanted)
                return false;
            open.pop();
        }
    }
    return open.empty();
}

int main() {
    string tests[] = {"{a[(b+c)*2]}", "([)]", "(()"};
    for (const string &test : tests)
        cout << test << (isBalanced(test) ? " is balanced" : " is not balanced") << "\n";
    return 0;
}
