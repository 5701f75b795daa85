#include <stdio.h>

char text[200001], pattern[200001];
int border[200001];

int main(void) {
    scanf("%s %s", text, pattern);
    for (int i = 1, k = 0; pattern[i]; i++) {
        if (k > 0 && pattern[i] != pattern[k]) k = border[k - 1];
        if (pattern[i] == pattern[k]) k++;
        border[i] = k;
    }
    int matches = 0;
    for (int i = 0, k = 0; text[i]; i++) {
        while (k > 0 && text[i] != pattern[k]) k = border[k - 1];
        if (text[i] == pattern[k]) k++;
        if (!pattern[k]) matches++, k = border[k - 1];
    }
    printf("%d\n", matches);
    return 0;
}
