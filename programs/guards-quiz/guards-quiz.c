#include <string.h>

int main(void) {
    char *motto = "carpe diem";
    char copy[16];
    strcpy(copy, motto);
    copy[0] = 'C';
    motto[0] = 'C';
    return 0;
}
