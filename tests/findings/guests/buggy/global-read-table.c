static const int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};

static int days_in(int month) {
    return days[month];
}

int main(void) {
    return days_in(12) == 0;
}
