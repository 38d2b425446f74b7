enum { WIDTH = 22, CELLS = WIDTH * WIDTH };

/* Prints the best path through a grid that has walls all round it. */
void print_best_path(const char *grid);
