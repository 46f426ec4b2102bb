#include "pile.h"

uint32_t pile[PILE_CAPACITY];
int pile_size;

int pile_push(uint32_t value) {
  if (pile_size == PILE_CAPACITY) return 0;
  pile[pile_size++] = value;
  return 1;
}

int pile_pop(void) {
  if (pile_size == 0) return 0;
  --pile_size;
  return 1;
}

void pile_try_five_bytes(void) {
  if (pile_size < 5) return;
  uint32_t* last = pile + pile_size - 5;
  if (last[0] == 0x4C && last[1] == 0xE9 && last[2] == 0x53 && last[3] == 0xA6 && last[4] == 0x2B)
    last[4] = 0;
}

void pile_try_two_words(void) {
  if (pile_size < 2) return;
  uint32_t* last = pile + pile_size - 2;
  if (last[0] == 0x5EED1E55 && last[1] == 0xC0FFEE42) last[1] = 0;
}
