#include <algorithm>
#include <iostream>
#include <vector>

int main() {
    std::ios::sync_with_stdio(false);
    int n;
    std::cin >> n;
    std::vector<long long> a(n);
    for (auto &x : a) std::cin >> x;
    long long best = a[0], sum = 0;
    for (auto x : a) best = std::max(best, sum = std::max(sum, 0LL) + x);
    std::cout << best << "\n";
}
