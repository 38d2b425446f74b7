/* Too slow, without using any CPU time. */
#include <unistd.h>

int main(void) { sleep(30); }
