#include <stdio.h>

char s[200001], stack[200001];

int main(void) {
    int t, top;
    scanf("%d", &t);
    while (t--) {
        scanf("%s", s);
        top = 0;
        int ok = 1;
        for (int i = 0; s[i] && ok; i++) {
            if (s[i] == '(') stack[top++] = ')';
            else if (s[i] == '[') stack[top++] = ']';
            else if (s[i] == '{') stack[top++] = '}';
            else if (top == 0) ok = 0;
            else if (stack[--top] != s[i]) ok = 0;
        }
        puts(ok && top == 0 ? "YES" : "NO");
    }
    return 0;
}
