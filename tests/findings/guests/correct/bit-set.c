#include <stdio.h>

int main(void) {
    unsigned char bits[4];
    for (int i = 0; i < 20; i++)
        if (i % 3)
            bits[i / 8] |= 1 << i % 8;
        else
            bits[i / 8] &= ~(1 << i % 8);
    for (int i = 0; i < 20; i++)
        putchar(bits[i / 8] >> i % 8 & 1 ? '1' : '0');
    return 0;
}
