// The best stretch that ends today is today alone, or yesterday's best with today added.
#include <algorithm>
#include <cstdio>
#include <vector>

int main() {
    int days;
    if (scanf("%d", &days) != 1) return 1;
    std::vector<int> profits(days);
    for (int &profit : profits)
        if (scanf("%d", &profit) != 1) return 1;

    using Sum = long long;
    Sum best = profits[0], ending_today = profits[0];
    for (int day = 1; day < days; day++) {
        ending_today = std::max<Sum>(ending_today, 0) + profits[day];
        best = std::max(best, ending_today);
    }
    printf("%lld\n", (long long)best);
}
