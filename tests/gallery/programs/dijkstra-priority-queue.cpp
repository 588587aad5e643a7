// Dijkstra's algorithm with adjacency lists and a priority queue.
#include <functional>
#include <iostream>
#include <queue>
#include <vector>
using namespace std;

typedef pair<int, int> pii;
const int INF = 1e9;

int main() {
    int n = 6;
    vector<vector<pii>> adj(n);
    adj[0] = {{1, 7}, {2, 3}};
    adj[1] = {{3, 2}, {4, 6}};
    adj[2] = {{1, 2}, {3, 8}, {4, 9}};
    adj[3] = {{4, 1}, {5, 7}};
    adj[4] = {{5, 2}};

    vector<int> dist(n, INF);
    priority_queue<pii, vector<pii>, greater<pii>> pq;
    dist[0] = 0;
    pq.push({0, 0});
    while (!pq.empty()) {
        auto [d, u] = pq.top();
        pq.pop();
        if (d > dist[u])
            continue;
        for (auto [v, w] : adj[u]) {
            if (d + w < dist[v]) {
                dist[v] = d + w;
                pq.push({dist[v], v});
            }
        }
    }
    for (int v = 0; v < n; v++)
        cout << v << ": " << dist[v] << "\n";
}
