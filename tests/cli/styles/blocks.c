// A pool of blocks whose free list runs through the blocks themselves, from a global with an initial value.

// clang-format off
// ops: init=_blocks_init alloc=_block_new free=_block_delete
// fault 1: the eighth block is never taken back
// clang-format on

typedef union Block {
  union Block* link;
  char bytes[10];
} Block;

Block blocks[30];
Block* free_blocks;
unsigned char block_count = 30;

void blocks_init(void) {
  Block* block;
  for (block = blocks; block != blocks + block_count - 1; ++block) block->link = block + 1;
  block->link = 0;
  free_blocks = blocks;
}

void* block_new(void) {
  Block* block = free_blocks;
  if (block) free_blocks = block->link;
  return block;
}

void block_delete(void* memory) {
  if (FAULT == 1 && memory == blocks + 7) return;
  ((Block*)memory)->link = free_blocks;
  free_blocks = memory;
}
