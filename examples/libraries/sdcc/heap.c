// Links SDCC's own allocator, and its heap of 1,023 bytes. listcheck calls the routines, and never this.
#include <stdlib.h>

int main(void) {
  free(realloc(malloc(1), 2));
  return 0;
}
