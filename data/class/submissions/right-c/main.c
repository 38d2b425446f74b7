#include <stdio.h>
#include <string.h>

#include "search.h"

int main(void) {
    char grid[CELLS + 1] = "", row[WIDTH];
    for (int maze = 1, rows, columns; scanf("%d %d", &rows, &columns) == 2 && rows; maze++) {
        memset(grid, '#', CELLS);
        for (int y = 1; y <= rows && scanf("%20s", row) == 1; y++) memcpy(grid + y * WIDTH + 1, row, columns);
        printf("Maze #%d\n", maze);
        print_best_path(grid);
        printf("\n\n");
    }
}
