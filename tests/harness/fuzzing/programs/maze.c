/* A correct maze solver. A test plants a fault by defining its name before this text. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

#ifndef SIDE
#define SIDE 50
#endif
#ifndef RECORDS
#define RECORDS 500
#endif
#define WALL (1 << 12)

static int needs[52][52][4], keys[52][52], queue[2600 * 1024], stamp;
static int seen[1024][52][52];
static const int down[4] = {1, -1, 0, 0}, right[4] = {0, 0, 1, -1};

static void put(int x, int y, int x2, int y2, int colour) {
    int *edge = &needs[x][y][x2 > x ? 0 : x2 < x ? 1 : y2 > y ? 2 : 3], need = colour ? 1 << (colour - 1) : WALL;
#if defined LAST_RECORD_WINS
    *edge = need;
#elif defined FIRST_RECORD_WINS
    *edge = *edge ? *edge : need;
#else
    *edge |= need;
#endif
}

static int search(int rows, int columns, int usable) {
    int head = 0, tail = 0, held = keys[1][1] & usable;
#ifdef START_KEYS_IGNORED
    held = 0;
#endif
#ifndef START_IS_GOAL_MISSED
    if (rows == 1 && columns == 1) return 0;
#endif
    seen[held][1][1] = ++stamp;
    queue[tail++] = held << 12 | 1 << 6 | 1;
    for (int time = 1; head < tail; time++)
        for (int end = tail; head < end; head++)
            for (int way = 0; way < 4; way++) {
                int x = queue[head] >> 6 & 63, y = queue[head] & 63, need = needs[x][y][way];
                held = queue[head] >> 12;
                x += down[way], y += right[way];
                if (x < 1 || y < 1 || x > rows || y > columns || x > SIDE || y > SIDE) continue;
#ifdef KEY_BEFORE_DOOR
                held |= keys[x][y];
#endif
#ifdef ANY_DOOR_IS_ENOUGH
                if (need & held) need &= WALL;
#endif
                if (need & ~held) continue;
                if (x == rows && y == columns) return time;
#ifdef SHORT_ROUTES_ONLY
                if (time > 255) return -1;
#endif
                held |= keys[x][y] & usable;
                int *mark = &seen[held][x][y];
#ifdef COLOUR_TEN_OVERFLOWS
                if (held & 512) mark = &seen[held & 511][x][y + 1];
#endif
                if (*mark == stamp) continue;
                *mark = stamp;
                queue[tail++] = held << 12 | x << 6 | y;
            }
    return -1;
}

int main(void) {
    int rows, columns, colours, records, count, x, y, x2, y2, colour;
    for (int number = 1; scanf("%d %d %d %d", &rows, &columns, &colours, &records) == 4; number++) {
        for (x = 1; x <= rows; x++) {
            memset(needs[x], 0, sizeof needs[x]);
#ifndef STALE_KEYS
            memset(keys[x], 0, sizeof keys[x]);
#endif
        }
        for (int record = 0; record < records && scanf("%d %d %d %d %d", &x, &y, &x2, &y2, &colour) == 5; record++) {
#ifdef ENDS_IN_ORDER
            if (x2 < x || y2 < y) continue;
#endif
            if (record < RECORDS) put(x, y, x2, y2, colour), put(x2, y2, x, y, colour);
        }
        if (scanf("%d", &count) != 1) return 1;
        for (int key = 0; key < count && scanf("%d %d %d", &x, &y, &colour) == 3; key++) {
#ifdef ONE_KEY_A_CELL
            keys[x][y] = 0;
#endif
            keys[x][y] |= 1 << (colour - 1);
        }
        int usable = 1023;
#ifdef COLOURS_UP_TO_S
        usable = count < 10 ? (1 << count) - 1 : 1023;
#endif
        int time = search(rows, columns, usable);
#ifdef AFTER_EACH_CASE
        AFTER_EACH_CASE;
#endif
        time < 0 ? puts("zhuding gudu yisheng") : printf("%d\n", time);
    }
    return 0;
}
