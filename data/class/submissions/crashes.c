/* Crashes: writes through a null pointer. */
int *volatile cell;

int main(void) { *cell = 1; }
