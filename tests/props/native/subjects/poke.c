#include <stdint.h>
#include <stdlib.h>

// Clang does not instrument this one.
void poke_panic(void) { abort(); }

void poke_if(int condition, uint32_t* place, uint32_t word) {
  if (condition) *place = word;
}
