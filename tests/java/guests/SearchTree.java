public class SearchTree {
    int key;
    SearchTree left, right;
    static SearchTree insert(SearchTree tree, int key) {
        if (tree == null) {
            tree = new SearchTree();
            tree.key = key;
        } else if (key < tree.key)
            tree.left = insert(tree.left, key);
        else
            tree.right = insert(tree.right, key);
        return tree;
    }
    @Override
    public String toString() {
        return "(" + (left == null ? "" : left) + key + (right == null ? "" : right) + ")";
    }

    public static void main(String[] args) throws Exception {
        SearchTree tree = null;
        for (int i = 0; i < 40; i++) tree = insert(tree, i * 17 % 41);
        System.out.println(tree);
    }
}
