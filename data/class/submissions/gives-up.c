/* Wrong: calls every maze impossible. */
#include <stdio.h>

int main(void) {
    for (int maze = 1, rows, columns; scanf("%d %d", &rows, &columns) == 2 && rows; maze++) {
        while (rows-- && scanf("%*s") != EOF) continue;
        printf("Maze #%d\nImpossible.\n\n", maze);
    }
}
