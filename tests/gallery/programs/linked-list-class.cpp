// A sorted linked list as a class template, with new, delete and a destructor.
#include <iostream>
using namespace std;

template <class T> class SortedList {
  private:
    struct Node {
        T value;
        Node *next;
        Node(T v, Node *n) : value(v), next(n) {}
    };
    Node *head;
    int length;

  public:
    SortedList() : head(nullptr), length(0) {}

    ~SortedList() {
        while (head != nullptr) {
            Node *old = head;
            head = head->next;
            delete old;
        }
    }

    void insert(T value) {
        Node *previous = nullptr;
        Node *current = head;
        while (current != nullptr && current->value < value) {
            previous = current;
            current = current->next;
        }
        Node *node = new Node(value, current);
        if (previous == nullptr)
            head = node;
        else
            previous->next = node;
        length++;
    }

    void print() const {
        for (Node *p = head; p != nullptr; p = p->next)
            cout << p->value << " ";
        cout << "(" << length << " items)" << endl;
    }
};

int main() {
    SortedList<int> list;
    int values[] = {31, 12, 47, 5, 26, 58, 19, 40};
    for (int v : values)
        list.insert(v);
    list.print();
    return 0;
}
