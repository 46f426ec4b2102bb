#include "sprites.h"

// sprites_init leaves both of these alone, so the list is only sound if they are reset before each trace.
struct SpriteTable sprites;
static uint8_t spare = 1;

void sprites_init(void) {
  for (uint8_t sprite = 1; sprite < 127; ++sprite) sprites.next[sprite] = sprite + 1;
}

uint8_t sprite_add(uint8_t layer, uint8_t tile) {
  const uint8_t sprite = spare;
  if (!sprite) return 0;
  spare = sprites.next[sprite];
  const uint8_t next = sprites.root[layer];
  sprites.tile[sprite] = tile;
  sprites.next[sprite] = next;
  sprites.prev[sprite] = 0;
  if (next) sprites.prev[next] = sprite;
  sprites.root[layer] = sprite;
  return sprite;
}

void sprite_remove(uint8_t layer, uint8_t sprite) {
  const uint8_t next = sprites.next[sprite];
  const uint8_t prev = sprites.prev[sprite];
  if (next) sprites.prev[next] = prev;
  *(prev ? &sprites.next[prev] : &sprites.root[layer]) = next;
  sprites.next[sprite] = spare;
  spare = sprite;
}
