#include <stdio.h>

int a[200000];

void sort(int low, int high) {
    if (low >= high) return;
    int pivot = a[low], i = low, j = high;
    while (i <= j) {
        while (a[i] < pivot) i++;
        while (a[j] > pivot) j--;
        if (i <= j) {
            int held = a[i];
            a[i++] = a[j];
            a[j--] = held;
        }
    }
    sort(low, j);
    sort(i, high);
}

int main(void) {
    int n;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", &a[i]);
    sort(0, n - 1);
    for (int i = 0; i < n; i++) printf("%d\n", a[i]);
    return 0;
}
