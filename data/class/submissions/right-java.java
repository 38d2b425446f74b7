import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Scanner;

/** Dijkstra over (box, player), by pushes and then by moves. The file is not named for the class. */
public class Solver {
    static class State {
        final int pushes, box, player;
        final String path;

        State(int pushes, int box, int player, String path) {
            this.pushes = pushes;
            this.box = box;
            this.player = player;
            this.path = path;
        }
    }

    static String solve(String grid, int width) {
        int[] steps = {-width, width, -1, 1};
        boolean[][] done = new boolean[grid.length()][grid.length()];
        PriorityQueue<State> open = new PriorityQueue<>(
            Comparator.<State>comparingInt(s -> s.pushes).thenComparingInt(s -> s.path.length()));
        open.add(new State(0, grid.indexOf('B'), grid.indexOf('S'), ""));
        for (State s; (s = open.poll()) != null; ) {
            if (grid.charAt(s.box) == 'T') return s.path;
            if (done[s.box][s.player]) continue;
            done[s.box][s.player] = true;
            for (int way = 0; way < 4; way++) {
                int next = s.player + steps[way], pushed = next == s.box ? 1 : 0;
                int to = s.box + pushed * steps[way];
                if (grid.charAt(next) != '#' && grid.charAt(to) != '#')
                    open.add(new State(s.pushes + pushed, to, next, s.path + "nsweNSWE".charAt(4 * pushed + way)));
            }
        }
        return "Impossible.";
    }

    public static void main(String[] arguments) {
        Scanner in = new Scanner(System.in);
        for (int maze = 1, rows; in.hasNextInt() && (rows = in.nextInt()) > 0; maze++) {
            String wall = "#".repeat(in.nextInt() + 2), grid = wall;
            while (rows-- > 0) grid += "#" + in.next() + "#";
            System.out.println("Maze #" + maze + "\n" + solve(grid + wall, wall.length()) + "\n");
        }
    }
}
