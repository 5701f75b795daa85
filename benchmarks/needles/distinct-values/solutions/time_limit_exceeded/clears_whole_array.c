#include <stdio.h>
#include <string.h>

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
        memset(count, 0, sizeof count);
    }
    return 0;
}
