#include <stdio.h>

int main(void) {
    int n, total = 0;
    scanf("%d", &n);
    while (n--) {
        int price, quantity;
        scanf("%d %d", &price, &quantity);
        total += price * quantity;
    }
    if (total > 20000000) total -= total / 20;
    printf("%d\n", total);
    return 0;
}
