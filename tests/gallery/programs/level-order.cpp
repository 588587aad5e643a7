// Prints a binary tree level by level, with a queue of pointers to its nodes.
#include <iostream>
#include <queue>
#include <vector>
using namespace std;

struct TreeNode {
    int val;
    TreeNode *left = nullptr;
    TreeNode *right = nullptr;
};

TreeNode *build(const vector<int> &sorted, int lo, int hi) {
    if (lo > hi)
        return nullptr;
    int mid = (lo + hi) / 2;
    TreeNode *node = new TreeNode{sorted[mid]};
    node->left = build(sorted, lo, mid - 1);
    node->right = build(sorted, mid + 1, hi);
    return node;
}

void destroy(TreeNode *node) {
    if (node->left)
        destroy(node->left);
    if (node->right)
        destroy(node->right);
    delete node;
}

int main() {
    vector<int> values = {2, 5, 8, 12, 16, 23, 38, 56, 72, 91};
    TreeNode *root = build(values, 0, values.size() - 1);
    queue<TreeNode *> q;
    q.push(root);
    while (!q.empty()) {
        for (int remaining = q.size(); remaining > 0; remaining--) {
            TreeNode *node = q.front();
            q.pop();
            cout << node->val << " ";
            if (node->left)
                q.push(node->left);
            if (node->right)
                q.push(node->right);
        }
        cout << endl;
    }
    destroy(root);
    return 0;
}
