// Structures of very different sizes in one heap.
#include <cstdlib>
#include <map>
#include <string>

struct Node {
    int value;
    Node *left, *right;
};

static Node *chain(int count) {
    Node *head = nullptr;
    while (count)
        head = new Node{count--, head, nullptr};
    return head;
}

static Node *tree(int count) {
    return count ? new Node{count, tree(count / 2), tree((count - 1) / 2)} : nullptr;
}

static Node *after(Node *node, int count) {
    while (count--)
        node = node->left;
    return node;
}

int main() {
    std::map<int, int> squares;
    for (int i = 0; i < 300; i++)
        squares[i] = i * i;
    std::string text(40, 'a');
    Node *forty = chain(40);
    chain(5);
    Node *small = tree(15);
    text[30] = 'a';          // Few
    Node *wide = tree(1000); // Rewritten
    Node *longest = chain(1000);
    Node *middle = after(longest, 500);
    char *mapped = static_cast<char *>(std::malloc(1 << 20)) + 5000;
    after(longest, 800)->value = 801;                      // Many
    delete after(longest, 999);                            // Written
    std::exit(forty && small && wide && middle && mapped); // Deleted
}
