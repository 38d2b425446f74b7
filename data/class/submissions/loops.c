/* Too slow: spins, but for no more than 10 s of CPU time. */
#include <time.h>

int main(void) {
    while (clock() < 10 * CLOCKS_PER_SEC) continue;
}
