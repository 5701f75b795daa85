#include <algorithm>
#include <cstdio>

struct Item { long long weight, value; } items[100];
long long best[100001];

int main() {
    int n, capacity;
    scanf("%d %d", &n, &capacity);
    for (int i = 0; i < n; i++) scanf("%lld %lld", &items[i].weight, &items[i].value);
    for (int i = 0; i < n; i++)
        for (int c = capacity; c >= items[i].weight; c--)
            best[c] = std::max<long long>(best[c], best[c - items[i].weight] + items[i].value);
    long long answer = best[capacity];
    printf("%lld\n", answer);
}
