// A search tree whose nodes own their children through unique_ptr.
#include <iostream>
#include <memory>
#include <string>

struct Node {
    std::string word;
    std::unique_ptr<Node> left, right;
    explicit Node(const std::string &w) : word(w) {}
};

void insert(std::unique_ptr<Node> &node, const std::string &word) {
    if (!node)
        node = std::make_unique<Node>(word);
    else if (word < node->word)
        insert(node->left, word);
    else
        insert(node->right, word);
}

void inorder(const Node *node) {
    if (node == nullptr)
        return;
    inorder(node->left.get());
    std::cout << node->word << ' ';
    inorder(node->right.get());
}

int main() {
    std::unique_ptr<Node> root;
    for (const char *fruit : {"mango", "fig", "pear", "apple", "kiwi", "plum", "olive", "lime"})
        insert(root, fruit);
    inorder(root.get());
    std::cout << '\n';
}
