/* The cheapest generator that online-judge-tools could be given: one tiny case.
 * The argument is `maze`, `flip`, `array` or `tests`, or else a seed for an array, as `harness stress` gives. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int count, char **arguments) {
    char kind = count > 1 ? arguments[1][0] : 'a';
    srand(kind >= '0' && kind <= '9' ? atoi(arguments[1]) : getpid());
    if (kind != 'f' && kind != 'm') {
        int length = 1 + rand() % 8;
        printf("%s%d\n", kind == 't' ? "1\n" : "", length);
        while (length--) printf("%d%c", rand() % 21 - 10, length ? ' ' : '\n');
        return 0;
    }
    if (kind == 'f') {
        for (int cell = 0; cell < 16; cell++) printf("%c%s", "bw"[rand() % 2], cell % 4 == 3 ? "\n" : "");
        return 0;
    }
    int rows = 2 + rand() % 3, columns = 2 + rand() % 3;
    printf("%d %d 3\n4\n", rows, columns);
    for (int record = 0; record < 4; record++) {
        int x = 1 + rand() % (rows - 1), y = 1 + rand() % (columns - 1), down = rand() % 2;
        printf("%d %d %d %d %d\n", x, y, x + down, y + !down, rand() % 4);
    }
    printf("1\n%d %d %d\n", 1 + rand() % rows, 1 + rand() % columns, 1 + rand() % 3);
    return 0;
}
