// Dijkstra's shortest paths on an adjacency matrix.
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

#define V 6

void dijkstra(int graph[V][V], int source, int dist[V]) {
    bool done[V] = {false};
    for (int v = 0; v < V; v++)
        dist[v] = INT_MAX;
    dist[source] = 0;

    for (int round = 0; round < V - 1; round++) {
        int u = -1;
        for (int v = 0; v < V; v++)
            if (!done[v] && (u < 0 || dist[v] < dist[u]))
                u = v;
        done[u] = true;
        for (int v = 0; v < V; v++)
            if (graph[u][v] && dist[u] + graph[u][v] < dist[v])
                dist[v] = dist[u] + graph[u][v];
    }
}

int main(void) {
    int graph[V][V] = {
        {0, 4, 2, 0, 0, 0}, {4, 0, 1, 5, 0, 0},  {2, 1, 0, 8, 10, 0},
        {0, 5, 8, 0, 2, 6}, {0, 0, 10, 2, 0, 3}, {0, 0, 0, 6, 3, 0},
    };
    int dist[V];
    dijkstra(graph, 0, dist);
    for (int v = 0; v < V; v++)
        printf("to %d: %d\n", v, dist[v]);
    return 0;
}
