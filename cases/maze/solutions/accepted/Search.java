import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StreamTokenizer;
import java.util.ArrayDeque;
import java.util.Queue;

/** Breadth-first search with an object a state. Bit g stands for colour g, and a wall is colour 0. */
public class Search {
    static final int[] DX = {-1, 1, 0, 0};
    static final int[] DY = {0, 0, -1, 1};
    static final StreamTokenizer INPUT = new StreamTokenizer(new InputStreamReader(new BufferedInputStream(System.in)));

    static class State {
        final int x, y, held, time;

        State(int x, int y, int held, int time) {
            this.x = x;
            this.y = y;
            this.held = held;
            this.time = time;
        }
    }

    static int next() throws IOException {
        INPUT.nextToken();
        return (int) INPUT.nval;
    }

    static int search(int n, int m, int p, int[][][] needed, int[][] keys) {
        boolean[][][] seen = new boolean[n + 1][m + 1][2 << p];
        Queue<State> queue = new ArrayDeque<>();
        queue.add(new State(1, 1, keys[1][1], 0));
        seen[1][1][keys[1][1]] = true;
        while (!queue.isEmpty()) {
            State now = queue.remove();
            if (now.x == n && now.y == m) return now.time;
            for (int d = 0; d < 4; d++) {
                int x = now.x + DX[d], y = now.y + DY[d];
                if (x < 1 || x > n || y < 1 || y > m || (needed[now.x][now.y][d] & ~now.held) != 0) continue;
                int held = now.held | keys[x][y];
                if (seen[x][y][held]) continue;
                seen[x][y][held] = true;
                queue.add(new State(x, y, held, now.time + 1));
            }
        }
        return -1;
    }

    public static void main(String[] args) throws IOException {
        while (INPUT.nextToken() != StreamTokenizer.TT_EOF) {
            int n = (int) INPUT.nval, m = next(), p = next();
            int[][][] needed = new int[n + 1][m + 1][4];
            int[][] keys = new int[n + 1][m + 1];
            for (int count = next(); count > 0; count--) {
                int x1 = next(), y1 = next(), x2 = next(), y2 = next(), colour = next();
                for (int d = 0; d < 4; d++) {
                    if (x1 + DX[d] != x2 || y1 + DY[d] != y2) continue;
                    needed[x1][y1][d] |= 1 << colour;
                    needed[x2][y2][d ^ 1] |= 1 << colour;
                }
            }
            for (int count = next(); count > 0; count--) {
                int x = next(), y = next();
                keys[x][y] |= 1 << next();
            }
            int answer = search(n, m, p, needed, keys);
            System.out.println(answer < 0 ? "zhuding gudu yisheng" : String.valueOf(answer));
        }
    }
}
