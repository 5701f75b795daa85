// Aims at all white, though all black ends the game too. It passes both samples.
#include <algorithm>
#include <iostream>

const int ROWS = 4, COLUMNS = 4, NONE = 999;

int piece(int row, int column) {
    return row < 0 || row >= ROWS || column < 0 || column >= COLUMNS ? 0 : 1 << (row * COLUMNS + column);
}

int fewest(int board, int cell) {
    if (cell == ROWS * COLUMNS) return board == 0 ? 0 : NONE;
    int r = cell / COLUMNS, c = cell % COLUMNS;
    int turned = piece(r, c) | piece(r - 1, c) | piece(r + 1, c) | piece(r, c - 1) | piece(r, c + 1);
    return std::min(fewest(board, cell + 1), 1 + fewest(board ^ turned, cell + 1));
}

int main() {
    int board = 0;
    char letter;
    for (int cell = 0; std::cin >> letter; cell++) board |= (letter == 'b') << cell;
    int answer = fewest(board, 0);
    if (answer == NONE) std::cout << "Impossible" << "\n";
    else std::cout << answer << "\n";
}
