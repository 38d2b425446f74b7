/* Relaxes the states (box, player) until none gets cheaper. A push costs more than any walk. */
#include "search.h"

#include <stdio.h>
#include <string.h>

enum { STATES = CELLS * CELLS, PUSH = 1 << 20 };

static long long cost[STATES]; /* 0 for a state not yet seen */
static int before[STATES], ring[STATES];
static char letter[STATES], is_queued[STATES];

static void print_path(int state, int start) {
    if (state == start) return;
    print_path(before[state], start);
    putchar(letter[state]);
}

void print_best_path(const char *grid) {
    const int steps[] = {-WIDTH, WIDTH, -1, 1};
    int start = (strchr(grid, 'B') - grid) * CELLS + (strchr(grid, 'S') - grid), best = -1;
    memset(cost, 0, sizeof cost);
    cost[ring[0] = start] = 1;
    for (long head = 0, tail = 1; head < tail; head++) {
        int state = ring[head % STATES], box = state / CELLS, player = state % CELLS;
        is_queued[state] = 0;
        if (grid[box] == 'T' && (best < 0 || cost[state] < cost[best])) best = state;
        for (int way = 0; way < 4; way++) {
            int ahead = player + steps[way], pushed = ahead == box, to = box + pushed * steps[way];
            int next = to * CELLS + ahead;
            long long price = cost[state] + 1 + pushed * PUSH;
            if (grid[ahead] == '#' || grid[to] == '#' || (cost[next] && cost[next] <= price)) continue;
            cost[next] = price, before[next] = state, letter[next] = "nsweNSWE"[4 * pushed + way];
            if (!is_queued[next]) is_queued[ring[tail++ % STATES] = next] = 1;
        }
    }
    if (best < 0) printf("Impossible.");
    else print_path(best, start);
}
