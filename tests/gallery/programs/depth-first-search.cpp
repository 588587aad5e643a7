// Depth-first search of a graph class, with a list for each vertex and a set of those seen.
#include <iostream>
#include <list>
#include <map>
#include <set>

class Graph {
  public:
    void addEdge(char a, char b) {
        neighbours_[a].push_back(b);
        neighbours_[b].push_back(a);
    }

    void visit(char vertex, std::set<char> &seen) const {
        seen.insert(vertex);
        std::cout << vertex << ' ';
        for (char next : neighbours_.at(vertex)) {
            if (seen.count(next) == 0)
                visit(next, seen);
        }
    }

  private:
    std::map<char, std::list<char>> neighbours_;
};

int main() {
    Graph graph;
    graph.addEdge('A', 'B');
    graph.addEdge('A', 'C');
    graph.addEdge('B', 'D');
    graph.addEdge('C', 'D');
    graph.addEdge('C', 'E');
    graph.addEdge('D', 'F');
    graph.addEdge('E', 'F');
    std::set<char> seen;
    graph.visit('A', seen);
    std::cout << std::endl;
}
