#include <stdio.h>

int main(void) {
    int n;
    double score[100], sum = 0, low = 10, high = 0;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) {
        scanf("%lf", &score[i]);
        if (score[i] < low) low = score[i];
        if (score[i] > high) high = score[i];
    }
    for (int i = 0; i < n; i++) sum += score[i];
    printf("%.6f\n", (sum - low - high) / (n - 2));
    return 0;
}
