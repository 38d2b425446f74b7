/* Too wordy: prints 100 MiB. */
#include <stdio.h>

int main(void) {
    for (int line = 0; line < 100 << 10; line++) printf("%1023d\n", line);
}
