/* With this, checks/stress.sh makes a right solution fail on one maze in 10,000, chosen by a hash
 * of its cells, among those with enough floor. */
#include <stdint.h>
#include <stdio.h>

static int is_unlucky(const char *maze, size_t size, size_t least_floor) {
    uint64_t hash = 14695981039346656037u;
    size_t floor = 0;
    for (size_t cell = 0; cell < size; cell++) {
        hash = (hash ^ (unsigned char)maze[cell]) * 1099511628211u;
        floor += maze[cell] != '#';
    }
    return floor >= least_floor && (hash >> 20) % 10000 == 0;
}
