#define COUNT 8

int totals[COUNT];
int next;

int main(void) {
    totals[COUNT] = 1;
    return next;
}
