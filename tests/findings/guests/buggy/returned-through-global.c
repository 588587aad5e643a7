struct node {
    int value;
    struct node *next;
};
static struct node *head;

static void push(int value) {
    struct node n = {value, head};
    head = &n;
}

static void bump(void) {
    int pad[8] = {0};
    head->value += pad[0] + 1;
}

int main(void) {
    push(1);
    bump();
    return 0;
}
