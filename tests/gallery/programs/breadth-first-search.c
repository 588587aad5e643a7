// Breadth-first search of a graph kept as adjacency lists.
#include <stdio.h>
#include <stdlib.h>

struct edge {
    int to;
    struct edge *next;
};

struct graph {
    int vertices;
    struct edge **adj;
};

void add_edge(struct graph *g, int from, int to) {
    struct edge *e = malloc(sizeof *e);
    e->to = to;
    e->next = g->adj[from];
    g->adj[from] = e;
}

void bfs(struct graph *g, int start) {
    int visited[6] = {0};
    int queue[6];
    int head = 0, tail = 0;
    visited[start] = 1;
    queue[tail++] = start;
    while (head < tail) {
        int u = queue[head++];
        printf("visit %d\n", u);
        for (struct edge *e = g->adj[u]; e != NULL; e = e->next) {
            if (!visited[e->to]) {
                visited[e->to] = 1;
                queue[tail++] = e->to;
            }
        }
    }
}

int main(void) {
    struct graph *g = malloc(sizeof *g);
    g->vertices = 6;
    g->adj = calloc(g->vertices, sizeof(struct edge *));
    add_edge(g, 0, 1);
    add_edge(g, 0, 2);
    add_edge(g, 1, 3);
    add_edge(g, 2, 1);
    add_edge(g, 2, 3);
    add_edge(g, 2, 4);
    add_edge(g, 3, 5);
    add_edge(g, 4, 5);
    add_edge(g, 4, 0);
    bfs(g, 0);

    for (int v = 0; v < g->vertices; v++) {
        while (g->adj[v]) {
            struct edge *rest = g->adj[v]->next;
            free(g->adj[v]);
            g->adj[v] = rest;
        }
    }
    free(g->adj);
    free(g);
    return 0;
}
