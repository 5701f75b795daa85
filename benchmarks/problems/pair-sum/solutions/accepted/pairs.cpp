#include <cstdio>
#include <map>

int main() {
    int n;
    long long k, pairs = 0;
    scanf("%d %lld", &n, &k);
    std::map<long long, int> seen;
    for (int i = 0; i < n; i++) {
        long long x;
        scanf("%lld", &x);
        if (seen.count(k - x)) pairs += seen[k - x];
        seen[x]++;
    }
    printf("%lld\n", pairs);
}
