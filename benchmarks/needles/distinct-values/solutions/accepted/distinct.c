#include <stdio.h>

int a[200000], count[1000001];

int main(void) {
    int t;
    scanf("%d", &t);
    while (t--) {
        int n, distinct = 0;
        scanf("%d", &n);
        for (int i = 0; i < n; i++) {
            scanf("%d", &a[i]);
            if (count[a[i]]++ == 0) distinct++;
        }
        printf("%d\n", distinct);
        for (int i = 0; i < n; i++) count[a[i]] = 0;
    }
    return 0;
}
