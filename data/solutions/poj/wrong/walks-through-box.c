/* Wrong: lets the player walk through the box. */
#include <stdio.h>
#include <string.h>

enum { WIDE = 22, CELLS = WIDE * WIDE, START = 4 * CELLS };
static const int STEP[4] = {1, -1, WIDE, -WIDE};
static const char WALK[] = "ewsn", PUSH[] = "EWSN";

static char maze[CELLS];
static int steps[CELLS], came_by[CELLS];

/* A state is 4 * the box's cell + the direction of the push that took it there. */
static struct { int box, player, pushes, moves, before; } state[START + 1];

static void flood(int player) {
    int queue[CELLS], count = 0;
    memset(steps, -1, sizeof steps);
    steps[queue[count++] = player] = 0;
    for (int done = 0; done < count; done++)
        for (int way = 0; way < 4; way++) {
            int next = queue[done] + STEP[way];
            if (maze[next] == '#' || steps[next] >= 0) continue; /* MISTAKE */
            steps[next] = steps[queue[done]] + 1;
            came_by[queue[count++] = next] = way;
        }
}

static void print_walk(int cell) {
    if (steps[cell] == 0) return;
    print_walk(cell - STEP[came_by[cell]]);
    putchar(WALK[came_by[cell]]);
}

static void print_path(int last) {
    if (last == START) return;
    int before = state[last].before;
    print_path(before);
    flood(state[before].player);
    print_walk(state[before].box - STEP[last % 4]);
    putchar(PUSH[last % 4]);
}

/* The last state of the best path, or -1. */
static int search(void) {
    int queue[START + 1] = {START}, count = 1, best = -1;
    for (int index = 0; index < START; index++) state[index].pushes = 0;
    for (int done = 0; done < count; done++) {
        int now = queue[done], box = state[now].box;
        if (best >= 0 && state[now].pushes > state[best].pushes) break;
        if (maze[box] == 'T') {
            if (best < 0 || state[now].moves < state[best].moves) best = now;
            continue;
        }
        flood(state[now].player);
        for (int way = 0; way < 4; way++) {
            int beyond = box + STEP[way], next = 4 * beyond + way, walk = steps[box - STEP[way]];
            if (walk < 0 || maze[beyond] == '#') continue;
            int pushes = state[now].pushes + 1, moves = state[now].moves + walk + 1;
            if (state[next].pushes == 0) queue[count++] = next;
            else if (state[next].pushes < pushes || state[next].moves <= moves) continue;
            state[next].box = beyond, state[next].player = box, state[next].before = now;
            state[next].pushes = pushes, state[next].moves = moves;
        }
    }
    return best;
}

int main(void) {
    int rows, columns;
    for (int number = 1; scanf("%d %d", &rows, &columns) == 2 && rows > 0; number++) {
        if (rows > 20 || columns > 20) return 1;
        memset(maze, '#', sizeof maze);
        for (int row = 1; row <= rows; row++)
            for (int cell = row * WIDE + 1; cell <= row * WIDE + columns; cell++) {
                if (scanf(" %c", &maze[cell]) != 1) return 1;
                if (maze[cell] == 'S') state[START].player = cell;
                if (maze[cell] == 'B') state[START].box = cell;
            }
        int best = search();
        printf("Maze #%d\n", number);
        if (best < 0) printf("Impossible.");
        else print_path(best);
        printf("\n\n");
    }
    return 0;
}
