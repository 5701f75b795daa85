// Right, but it takes N * N / 2 steps.
#include <algorithm>
#include <cstdio>
#include <vector>

int main() {
    int days;
    if (scanf("%d", &days) != 1) return 1;
    std::vector<long long> profits(days);
    for (long long &profit : profits)
        if (scanf("%lld", &profit) != 1) return 1;

    long long best = profits[0];
    for (int start = 0; start < days; start++) {
        long long sum = 0;
        for (int end = start; end < days; end++) best = std::max(best, sum += profits[end]);
    }
    printf("%lld\n", best);
}
