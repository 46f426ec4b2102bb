// Sprites in four layers, each a doubly linked list over global arrays. Sprite 0 means none.
#ifndef SPRITES_H
#define SPRITES_H

#include <stdint.h>

enum { SPRITE_SLOTS = 64, SPRITE_LAYERS = 4 };

extern uint8_t sprite_next[SPRITE_SLOTS];
extern uint8_t sprite_prev[SPRITE_SLOTS];
extern uint8_t sprite_tile[SPRITE_SLOTS];
extern uint8_t layer_first[SPRITE_LAYERS];

// Gives 0 when every sprite is in use.
uint8_t sprite_spawn(uint8_t layer, uint8_t tile);
void sprite_kill(uint8_t layer, uint8_t sprite);
void sprite_raise(uint8_t sprite, uint8_t from, uint8_t to);

#endif
