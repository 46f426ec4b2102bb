/* A ring, a heap, a table and an allocator. Its init is told which fault to have, and whether to mask. */
typedef unsigned char u8;

enum { LATE_COUNT = 1, NO_SIFT, FORGETS, SHORT_COPY, SCRIBBLES, LEAKS };
enum { ROOM = 4, GRANULES = 6, NONE = 0xFFFF };

u8 fault, unmasked;
u8 items[ROOM], oldest, held;
u8 is_used[ROOM], keys[ROOM];
u8 run_length[GRANULES], is_taken[GRANULES], arena[4 * GRANULES];

#define HOLD() \
  if (!unmasked) __asm__("sei")
#define RESUME() __asm__("cli")

void init(void) {}

u8 ring_put(u8 value) {
  u8 has_room;
  HOLD();
  has_room = held != ROOM;
  if (has_room && fault == LATE_COUNT) items[(oldest + held++) % ROOM] = 0;
  if (has_room && fault == LATE_COUNT) items[(oldest + held - 1) % ROOM] = value;
  if (has_room && fault != LATE_COUNT) items[(oldest + held) % ROOM] = value;
  if (has_room && fault != LATE_COUNT) ++held;
  RESUME();
  return has_room;
}

u8 ring_put_unmasked(u8 value) {
  unmasked = 1;
  value = ring_put(value);
  unmasked = 0;
  return value;
}

unsigned ring_get(void) {
  unsigned value = NONE;
  HOLD();
  if (held) {
    value = items[oldest];
    oldest = (oldest + 1) % ROOM;
    --held;
  }
  RESUME();
  return value;
}

u8 ring_at(u8 position) { return items[(oldest + position) % ROOM]; }

u8 heap_push(u8 value) {
  u8 at = held;
  if (held == ROOM) return 0;
  for (++held; at && items[(at - 1) / 2] > value && fault != NO_SIFT; at = (at - 1) / 2)
    items[at] = items[(at - 1) / 2];
  items[at] = value;
  return 1;
}

unsigned heap_pop(void) {
  u8 least = items[0], count = held, index;
  if (!held) return NONE;
  for (held = 0, index = 1; index < count; ++index) heap_push(items[index]);
  return least;
}

static u8 slot_of(u8 key) {
  u8 slot = 0;
  while (slot < ROOM && !(is_used[slot] && keys[slot] == key)) ++slot;
  return slot;
}

/* When it is full, the key says which entry goes. */
void table_put(u8 key, u8 value) {
  u8 slot;
  HOLD();
  slot = slot_of(key);
  if (slot == ROOM) {
    for (slot = 0; slot < ROOM && is_used[slot];) ++slot;
    if (slot == ROOM) slot = key % ROOM;
  }
  keys[slot] = key;
  if (!is_used[slot] || fault != FORGETS) items[slot] = value;
  is_used[slot] = 1;
  RESUME();
}

unsigned table_take(u8 key) {
  u8 slot;
  unsigned value = NONE;
  HOLD();
  slot = slot_of(key);
  if (slot != ROOM) {
    value = items[slot];
    is_used[slot] = 0;
  }
  RESUME();
  return value;
}

static void mark(u8 first, u8 taken) {
  u8 index;
  for (index = 0; index < run_length[first]; ++index) is_taken[first + index] = taken;
}

u8* block_get(unsigned size) {
  u8 index, run = 0, wanted = (size + 3) / 4;
  u8* block = 0;
  if (size > sizeof arena) return 0;
  HOLD();
  for (index = 0; index < GRANULES && run < wanted; ++index) run = is_taken[index] ? 0 : run + 1;
  if (run == wanted) {
    index -= wanted;
    run_length[index] = wanted;
    mark(index, 1);
    block = arena + 4 * index;
    if (fault == SCRIBBLES && index) block[-1] = 0;
  }
  RESUME();
  return block;
}

void block_put(u8* block) {
  u8 first;
  if (!block) return;
  first = (block - arena) / 4;
  HOLD();
  if (fault == LEAKS) run_length[first] = 1;
  mark(first, 0);
  RESUME();
}

/* It copies whole granules, with their padding. */
u8* block_resize(u8* block, unsigned size) {
  u8 index, count = 4 * run_length[(block - arena) / 4];
  u8* moved = block_get(size);
  if (!moved) return 0;
  if (count > size) count = size;
  for (index = fault == SHORT_COPY; index < count; ++index) moved[index] = block[index];
  block_put(block);
  return moved;
}

u8 block_room(u8* block) { return 4 * run_length[(block - arena) / 4]; }
