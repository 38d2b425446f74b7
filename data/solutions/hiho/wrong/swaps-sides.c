/* Wrong: reads the height before the width. */
#include <stdio.h>

typedef struct { int row, column; } Spot;

static char board[100][100];
static int width, height;

static int same(Spot one, Spot other) { return one.row == other.row && one.column == other.column; }

static Spot step(Spot from, char key) {
    return (Spot){from.row + (key == 'd') - (key == 'u'), from.column + (key == 'r') - (key == 'l')};
}

static int is_open(Spot spot) {
    if (spot.row < 0 || spot.row >= height || spot.column < 0 || spot.column >= width) return 0;
    return board[spot.row][spot.column] != '4';
}

int main(void) {
    static char keys[10001];
    int scripts, length;
    Spot piece[5] = {{0, 0}};
    /* MISTAKE */
    if (scanf("%d %d %d", &height, &width, &scripts) != 3 || width > 100 || height > 100) return 1;
    for (int row = 0; row < height; row++)
        for (int column = 0; column < width; column++) {
            if (scanf(" %1[0-4]", keys) != 1) return 1;
            board[row][column] = keys[0];
            piece[keys[0] - '0'] = (Spot){row, column};
        }
    while (scripts-- > 0 && scanf("%d %10000s", &length, keys) == 2 && length <= 10000) {
        Spot player = piece[1], target = piece[2], box = piece[3];
        for (int index = 0; index < length && !same(box, target); index++) {
            Spot ahead = step(player, keys[index]), beyond = step(ahead, keys[index]);
            if (!is_open(ahead)) continue;
            if (same(ahead, box)) {
                if (!is_open(beyond)) continue;
                box = beyond;
            }
            player = ahead;
        }
        puts(same(box, target) ? "YES" : "NO");
    }
    return 0;
}
