import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Scanner;

/** Breadth-first search over boards. */
public class Textbook {
    static final int ROWS = 4, COLUMNS = 4, ALL = (1 << ROWS * COLUMNS) - 1;

    static int piece(int row, int column) {
        return row < 0 || row >= ROWS || column < 0 || column >= COLUMNS ? 0 : 1 << (row * COLUMNS + column);
    }

    public static void main(String[] arguments) {
        Scanner input = new Scanner(System.in);
        int start = 0;
        int[] turned = new int[ROWS * COLUMNS];
        for (int r = 0; r < ROWS; r++) {
            String line = input.next();
            for (int c = 0; c < COLUMNS; c++) {
                if (line.charAt(c) == 'b') start |= piece(r, c);
                turned[r * COLUMNS + c] = piece(r, c) | piece(r - 1, c) | piece(r + 1, c) | piece(r, c - 1) | piece(r, c + 1);
            }
        }
        int[] moves = new int[ALL + 1];
        Arrays.fill(moves, -1);
        moves[start] = 0;
        ArrayDeque<Integer> queue = new ArrayDeque<>();
        queue.add(start);
        while (!queue.isEmpty()) {
            int board = queue.poll();
            if (board == 0 || board == ALL) {
                System.out.println(moves[board]);
                return;
            }
            for (int pieces : turned) {
                if (moves[board ^ pieces] < 0) {
                    moves[board ^ pieces] = moves[board] + 1;
                    queue.add(board ^ pieces);
                }
            }
        }
        System.out.println("Impossible");
    }
}
