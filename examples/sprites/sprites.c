#include "sprites.h"

// There is no init: the code relies on its globals' first values, as a game does at power-on.
uint8_t sprite_next[SPRITE_SLOTS];
uint8_t sprite_prev[SPRITE_SLOTS];
uint8_t sprite_tile[SPRITE_SLOTS];
uint8_t layer_first[SPRITE_LAYERS];

static uint8_t never_used = 1;
static uint8_t first_dead;

static void attach(uint8_t layer, uint8_t sprite) {
  const uint8_t old = layer_first[layer];
  sprite_next[sprite] = old;
  sprite_prev[sprite] = 0;
  if (old) sprite_prev[old] = sprite;
  layer_first[layer] = sprite;
}

static void detach(uint8_t layer, uint8_t sprite) {
  const uint8_t next = sprite_next[sprite];
  const uint8_t prev = sprite_prev[sprite];
  if (next) sprite_prev[next] = prev;
  if (prev) {
    sprite_next[prev] = next;
  } else {
    layer_first[layer] = next;
  }
}

uint8_t sprite_spawn(uint8_t layer, uint8_t tile) {
  uint8_t sprite = first_dead;
  if (sprite) {
    first_dead = sprite_next[sprite];
  } else if (never_used < SPRITE_SLOTS) {
    sprite = never_used++;
  } else {
    return 0;
  }
  sprite_tile[sprite] = tile;
  attach(layer, sprite);
  return sprite;
}

void sprite_kill(uint8_t layer, uint8_t sprite) {
  detach(layer, sprite);
  sprite_next[sprite] = first_dead;
  first_dead = sprite;
}

void sprite_raise(uint8_t sprite, uint8_t from, uint8_t to) {
  detach(from, sprite);
  attach(to, sprite);
}
