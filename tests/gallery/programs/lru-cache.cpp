// A cache that forgets what was used least recently: a list, and a map of iterators into it.
#include <iostream>
#include <list>
#include <optional>
#include <string>
#include <unordered_map>

class Cache {
    using Item = std::pair<int, std::string>;
    std::size_t limit;
    std::list<Item> items;
    std::unordered_map<int, std::list<Item>::iterator> index;

  public:
    explicit Cache(std::size_t limit) : limit(limit) {}

    void put(int key, const std::string &value) {
        if (items.size() == limit) {
            index.erase(items.back().first);
            items.pop_back();
        }
        items.emplace_front(key, value);
        index[key] = items.begin();
    }

    std::optional<std::string> get(int key) {
        auto it = index.find(key);
        if (it == index.end())
            return std::nullopt;
        items.splice(items.begin(), items, it->second);
        return it->second->second;
    }
};

int main() {
    Cache cache(4);
    cache.put(1, "one");
    cache.put(2, "two");
    cache.put(3, "three");
    cache.put(4, "four");
    auto hit = cache.get(1);
    cache.put(5, "five");
    auto miss = cache.get(2);
    std::cout << hit.value_or("none") << ' ' << miss.value_or("none") << '\n';
}
