/* Wrong: a plain breadth-first search finds the fewest moves, not the fewest pushes. */
#include <stdio.h>
#include <string.h>

enum { WIDTH = 22, CELLS = WIDTH * WIDTH, STATES = CELLS * CELLS };

static int before[STATES], queue[STATES];
static char letter[STATES], grid[CELLS + 1];

static void print_path(int state) {
    if (state == queue[0]) return;
    print_path(before[state]);
    putchar(letter[state]);
}

static void search(void) {
    const int steps[] = {-WIDTH, WIDTH, -1, 1};
    memset(letter, 0, sizeof letter);
    queue[0] = (strchr(grid, 'B') - grid) * CELLS + (strchr(grid, 'S') - grid);
    letter[queue[0]] = '.';
    for (int head = 0, tail = 1; head < tail; head++) {
        int state = queue[head], box = state / CELLS, player = state % CELLS;
        if (grid[box] == 'T') {
            print_path(state);
            return;
        }
        for (int way = 0; way < 4; way++) {
            int ahead = player + steps[way], pushed = ahead == box, to = box + pushed * steps[way];
            int next = to * CELLS + ahead;
            if (grid[ahead] == '#' || grid[to] == '#' || letter[next]) continue;
            before[next] = state, letter[next] = "nsweNSWE"[4 * pushed + way], queue[tail++] = next;
        }
    }
    printf("Impossible.");
}

int main(void) {
    char row[WIDTH];
    for (int maze = 1, rows, columns; scanf("%d %d", &rows, &columns) == 2 && rows; maze++) {
        memset(grid, '#', CELLS);
        for (int y = 1; y <= rows && scanf("%20s", row) == 1; y++) memcpy(grid + y * WIDTH + 1, row, columns);
        printf("Maze #%d\n", maze);
        search();
        printf("\n\n");
    }
}
