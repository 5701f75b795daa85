// Breadth-first search over boards.
#include <iostream>
#include <queue>
#include <vector>

const int ROWS = 4, COLUMNS = 4, ALL = (1 << ROWS * COLUMNS) - 1;

int after_move(int board, int row, int column) {
    const int down[] = {0, -1, 1, 0, 0}, right[] = {0, 0, 0, -1, 1};
    for (int i = 0; i < 5; i++) {
        int r = row + down[i], c = column + right[i];
        if (r >= 0 && r < ROWS && c >= 0 && c < COLUMNS) board ^= 1 << (r * COLUMNS + c);
    }
    return board;
}

int main() {
    int start = 0;
    for (int cell = 0; cell < ROWS * COLUMNS; cell++) {
        char letter;
        std::cin >> letter;
        if (letter == 'b') start |= 1 << cell;
    }
    std::vector<int> moves(ALL + 1, -1);
    std::queue<int> queue;
    moves[start] = 0;
    queue.push(start);
    while (!queue.empty()) {
        int board = queue.front();
        queue.pop();
        if (board == 0 || board == ALL) {
            std::cout << moves[board] << "\n";
            return 0;
        }
        for (int row = 0; row < ROWS; row++)
            for (int column = 0; column < COLUMNS; column++) {
                int next = after_move(board, row, column);
                if (moves[next] < 0) {
                    moves[next] = moves[board] + 1;
                    queue.push(next);
                }
            }
    }
    std::cout << "Impossible" << "\n";
}
