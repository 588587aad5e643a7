// A binary search tree with insertion, deletion and an in-order walk.
public class BinaryTree {
    private static class Node {
        int key;
        Node left, right;

        Node(int key) {
            this.key = key;
        }
    }

    private Node root;

    private Node insert(Node node, int key) {
        if (node == null)
            return new Node(key);
        if (key < node.key)
            node.left = insert(node.left, key);
        else
            node.right = insert(node.right, key);
        return node;
    }

    private Node delete(Node node, int key) {
        if (node == null)
            return null;
        if (key < node.key) {
            node.left = delete(node.left, key);
        } else if (key > node.key) {
            node.right = delete(node.right, key);
        } else if (node.left == null || node.right == null) {
            return node.left != null ? node.left : node.right;
        } else {
            Node min = node.right;
            while (min.left != null)
                min = min.left;
            node.key = min.key;
            node.right = delete(node.right, min.key);
        }
        return node;
    }

    private void print(Node node) {
        if (node.left != null)
            print(node.left);
        System.out.println(node.key);
        if (node.right != null)
            print(node.right);
    }

    public static void main(String[] args) {
        BinaryTree tree = new BinaryTree();
        for (int key : new int[] {44, 21, 68, 12, 33, 57, 90, 29, 61})
            tree.root = tree.insert(tree.root, key);
        tree.root = tree.delete(tree.root, 44);
        tree.print(tree.root);
    }
}
