/* Unreadable: talks to a person instead of printing answers. */
#include <stdio.h>

int main(void) { puts("Please enter the size of the maze:"); }
