// Parents share their children by shared_ptr, and children look back by weak_ptr.
#include <iostream>
#include <memory>
#include <string>
#include <vector>

struct Person {
    std::string name;
    std::weak_ptr<Person> parent;
    std::vector<std::shared_ptr<Person>> children;
};

std::shared_ptr<Person> addChild(const std::shared_ptr<Person> &parent, const char *name) {
    auto child = std::make_shared<Person>();
    child->name = name;
    child->parent = parent;
    parent->children.push_back(child);
    return child;
}

int countDescendants(const Person &person) {
    int count = 0;
    for (const auto &child : person.children)
        count += 1 + countDescendants(*child);
    return count;
}

int main() {
    auto rosa = std::make_shared<Person>();
    rosa->name = "Rosa";
    auto ivan = addChild(rosa, "Ivan");
    auto mei = addChild(rosa, "Mei");
    addChild(rosa, "Omar");
    addChild(ivan, "Tess");
    addChild(ivan, "Ugo");
    auto youngest = addChild(mei, "Zoe");

    std::cout << countDescendants(*rosa) << " descendants\n";
    for (auto p = youngest; p; p = p->parent.lock())
        std::cout << p->name << '\n';
}
