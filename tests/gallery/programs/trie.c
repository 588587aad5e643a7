// A trie with a child for each of the 26 letters.
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define ALPHABET_SIZE 26

typedef struct TrieNode {
    struct TrieNode *children[ALPHABET_SIZE];
    bool isEndOfWord;
} TrieNode;

void insert(TrieNode *root, const char *word) {
    TrieNode *node = root;
    for (int i = 0; word[i] != '\0'; i++) {
        int index = word[i] - 'a';
        if (node->children[index] == NULL)
            node->children[index] = calloc(1, sizeof(TrieNode));
        node = node->children[index];
    }
    node->isEndOfWord = true;
}

bool contains(const TrieNode *node, const char *word) {
    while (node != NULL && *word != '\0')
        node = node->children[*word++ - 'a'];
    return node != NULL && node->isEndOfWord;
}

TrieNode *dictionary;

int main(void) {
    const char *words[] = {"car", "cat", "cart", "do", "dog", "zoo"};
    dictionary = calloc(1, sizeof(TrieNode));
    for (int w = 0; w < 6; w++)
        insert(dictionary, words[w]);
    printf("cart: %d\n", contains(dictionary, "cart"));
    printf("ca: %d\n", contains(dictionary, "ca"));
    printf("dot: %d\n", contains(dictionary, "dot"));
    return 0;
}
