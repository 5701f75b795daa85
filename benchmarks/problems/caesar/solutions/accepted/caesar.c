#include <stdio.h>

int main(void) {
    int k;
    char line[256];
    scanf("%d ", &k);
    fgets(line, sizeof line, stdin);
    k = (k % 26 + 26) % 26;
    for (int i = 0; line[i]; i++) {
        char c = line[i];
        if (c >= 'a' && c <= 'z') c = 'a' + (c - 'a' + k) % 26;
        else if (c >= 'A' && c <= 'Z') c = 'A' + (c - 'A' + k) % 26;
        putchar(c);
    }
    return 0;
}
