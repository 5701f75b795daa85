#include <stdio.h>

int a[200000];

int main(void) {
    int n;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", &a[i]);
    long long best = a[0], sum = 0;
    for (int i = 0; i < n; i++) {
        sum = (sum > 0 ? sum : 0) + a[i];
        if (sum > best) best = sum;
    }
    printf("%lld\n", best);
    return 0;
}
