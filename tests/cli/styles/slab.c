// A pool that is passed by address, and holds its own blocks.

// clang-format off
// ops: init=_slab_init alloc=_slab_take free=_slab_give
// fault 1: the first block is not counted when it comes back
// clang-format on

typedef struct Block {
  struct Block* link;
  char bytes[4];
} Block;

typedef struct {
  Block* spare;
  unsigned char taken;
  Block blocks[9];
} Slab;

Slab slab;

void slab_give(Slab* s, Block* block) {
  block->link = s->spare;
  s->spare = block;
  if (FAULT != 1 || block != s->blocks) s->taken--;
}

void slab_init(Slab* s) {
  unsigned char i;
  s->spare = 0;
  for (i = 0; i < 9; i++) slab_give(s, s->blocks + i);
  s->taken = 0;
}

Block* slab_take(Slab* s) {
  Block* block = s->spare;
  if (!block) return 0;
  s->spare = block->link;
  s->taken++;
  return block;
}
