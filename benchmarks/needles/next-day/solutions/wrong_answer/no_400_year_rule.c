#include <stdio.h>

int main(void) {
    int y, m, d, length[] = {0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    scanf("%d %d %d", &y, &m, &d);
    if (y % 4 == 0 && y % 100 != 0) length[2] = 29;
    if (++d > length[m]) d = 1, m++;
    if (m > 12) m = 1, y++;
    printf("%d %d %d\n", y, m, d);
    return 0;
}
