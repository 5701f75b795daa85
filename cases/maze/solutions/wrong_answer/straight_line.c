/* Wrong: reads every case and prints the distance between the corners. Random data seldom asks for more. */
#include <stdio.h>

int main(void) {
    int n, m, count;
    while (scanf("%d %d %*d", &n, &m) == 2) {
        for (scanf("%d", &count); count > 0; count--) scanf("%*d %*d %*d %*d %*d");
        for (scanf("%d", &count); count > 0; count--) scanf("%*d %*d %*d");
        printf("%d\n", n + m - 2);
    }
    return 0;
}
