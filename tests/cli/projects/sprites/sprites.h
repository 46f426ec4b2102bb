#ifndef SPRITES_H
#define SPRITES_H

#include <stdint.h>

struct SpriteTable {
  uint8_t root[4];
  uint8_t next[128];
  uint8_t prev[128];
  uint8_t tile[128];
};
extern struct SpriteTable sprites;

void sprites_init(void);
uint8_t sprite_add(uint8_t layer, uint8_t tile);
void sprite_remove(uint8_t layer, uint8_t sprite);

#endif
