// A growing array class with a copy constructor, an assignment operator and a destructor.
#include <iostream>
using namespace std;

class IntArray {
    int *data;
    int size;
    int capacity;

  public:
    IntArray() : data(new int[2]), size(0), capacity(2) {}

    IntArray(const IntArray &other)
        : data(new int[other.capacity]), size(other.size), capacity(other.capacity) {
        for (int i = 0; i < size; i++)
            data[i] = other.data[i];
    }

    IntArray &operator=(const IntArray &other) {
        if (this != &other) {
            delete[] data;
            size = other.size;
            capacity = other.capacity;
            data = new int[capacity];
            for (int i = 0; i < size; i++)
                data[i] = other.data[i];
        }
        return *this;
    }

    ~IntArray() {
        delete[] data;
    }

    int &operator[](int index) {
        return data[index];
    }

    void add(int value) {
        if (size == capacity) {
            int *bigger = new int[capacity * 2];
            for (int i = 0; i < size; i++)
                bigger[i] = data[i];
            delete[] data;
            data = bigger;
            capacity *= 2;
        }
        data[size++] = value;
    }
};

int main() {
    IntArray a;
    for (int i = 1; i <= 7; i++)
        a.add(i * 3);
    IntArray b = a;
    b[0] = 99;
    IntArray c;
    c = b;
    c.add(24);
    cout << a[0] << " " << b[0] << " " << c[7] << endl;
    return 0;
}
