#include <stdio.h>

int n, q, a[200001];
long long tree[200001];

void add(int i, long long change) {
    for (; i <= n; i += i & -i) tree[i] += change;
}

long long prefix(int i) {
    long long sum = 0;
    for (; i > 0; i -= i & -i) sum += tree[i];
    return sum;
}

int main(void) {
    scanf("%d %d", &n, &q);
    for (int i = 1; i <= n; i++) scanf("%d", &a[i]), add(i, a[i]);
    while (q--) {
        int kind, x, y;
        scanf("%d %d %d", &kind, &x, &y);
        if (kind == 1) {
            add(x, (long long)y - a[x]);
            a[x] = y;
        } else {
            printf("%lld\n", prefix(y) - prefix(x - 1));
        }
    }
    return 0;
}
