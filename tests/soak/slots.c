// 300 nodes that serve as lists, a map or a pool, for the Z80. start() plants a fault that only one node
// shows.
#include <stddef.h>
#include <stdint.h>

enum { kNodes = 300, kLists = 64 };
enum { kLifo, kFifo, kCursor };

// slots_soak.py has the same, in the same order.
enum {
  kSound,
  kTaken,
  kReleased,
  kTakenAgain,
  kReleasedBeforeAnother,
  kSlotBelowReleased,
  kReleasedOneOfSeveral,
  kLinkedBefore,
  kLinkedBeforeAlone,
  kUnlinkedFromMiddle,
  kUnlinkedAlone,
  kPredecessorUnlinked,
  kSuccessorUnlinked,
  kUnlinkedWithHighValue,
  kWalkedPast,
  kLinkedAfter,
  kLinkedInMiddle,
};

typedef struct Node {
  struct Node *next, *prev;
  uint16_t key;
  uint8_t value, used;
} Node;

Node nodes[kNodes], *heads[kLists], *tails[kLists];
Node *spare, *last_spare, *cursor, *bad, *last_released;
uint16_t live;
uint8_t fault, reuse, was_taken;

#define AT_FAULT(kind, node) (fault == (kind) && (node) == bad)

void start(uint16_t bad_index, uint8_t planted, uint8_t policy) {
  bad = nodes + bad_index;
  fault = planted;
  reuse = policy;
  spare = nodes;
  cursor = last_spare = nodes + kNodes - 1;
  for (Node* node = nodes; node != last_spare; ++node) node->next = node + 1;
}

Node* take(void) {
  Node* node = spare;
  if (live == kNodes) return NULL;
  if (reuse == kCursor) {
    do {
      if (++cursor == nodes + kNodes) cursor = nodes;
    } while (cursor->used);
    node = cursor;
  } else {
    spare = node->next;
  }
  node->used = !AT_FAULT(kTaken, node);
  if (AT_FAULT(kTakenAgain, node) && was_taken++) --live;
  ++live;
  last_released = NULL;
  return node;
}

void release(Node* node) {
  node->used = AT_FAULT(kReleased, node);
  if (fault == kReleasedOneOfSeveral && node >= bad && (node - bad) % 13 == 0) node->used = 1;
  if (AT_FAULT(kSlotBelowReleased, node + 1)) bad->used = 0;
  if (!AT_FAULT(kReleasedBeforeAnother, last_released)) --live;
  last_released = node;
  node->next = reuse == kLifo ? spare : NULL;
  if (reuse == kFifo && spare) {
    last_spare->next = node;
  } else {
    spare = node;
  }
  last_spare = node;
}

static void link(uint8_t list, Node* before, Node* node, Node* after) {
  node->prev = before;
  node->next = after;
  if (!AT_FAULT(kLinkedAfter, before)) *(before ? &before->next : &heads[list]) = node;
  if (AT_FAULT(kLinkedBefore, after) || (AT_FAULT(kLinkedInMiddle, node) && before && after)) return;
  if (AT_FAULT(kLinkedBeforeAlone, after) && !before && !after->next) return;
  *(after ? &after->prev : &tails[list]) = node;
}

static void unlink(uint8_t list, Node* node) {
  Node *before = node->prev, *after = node->next;
  if (AT_FAULT(kUnlinkedWithHighValue, node) && node->value >= 0x80) return;
  if (!AT_FAULT(kSuccessorUnlinked, before)) *(before ? &before->next : &heads[list]) = after;
  if (AT_FAULT(kUnlinkedFromMiddle, node) && before && after) return;
  if (AT_FAULT(kUnlinkedAlone, node) && !before && !after) return;
  if (!AT_FAULT(kPredecessorUnlinked, after)) *(after ? &after->prev : &tails[list]) = before;
}

static Node* add(uint8_t list, Node* before, Node* after, uint8_t value) {
  Node* node = take();
  if (!node) return NULL;
  node->value = value;
  link(list, before, node, after);
  return node;
}

Node* push_front(uint8_t list, uint8_t value) { return add(list, NULL, heads[list], value); }
Node* push_back(uint8_t list, uint8_t value) { return add(list, tails[list], NULL, value); }
Node* insert_after(uint8_t list, Node* at, uint8_t value) { return add(list, at, at->next, value); }

Node* insert_sorted(uint8_t list, uint8_t value) {
  Node* before = tails[list];
  while (before && before->value > value) before = before->prev;
  return add(list, before, before ? before->next : heads[list], value);
}

void remove(uint8_t list, Node* node) {
  unlink(list, node);
  release(node);
}

Node* pop_front(uint8_t list) {
  Node* node = heads[list];
  if (node) remove(list, node);
  return node;
}

void move_back(Node* node, uint8_t from, uint8_t list) {
  unlink(from, node);
  link(list, tails[list], node, NULL);
}

Node* find(uint8_t list, uint8_t value) {
  Node* node = heads[list];
  while (node && node->value != value) node = AT_FAULT(kWalkedPast, node) ? NULL : node->next;
  return node;
}

static uint8_t bucket_of(uint16_t key) { return (key ^ key >> 7) & (kLists - 1); }

Node* map_find(uint16_t key) {
  Node* node = heads[bucket_of(key)];
  while (node && node->key != key) node = AT_FAULT(kWalkedPast, node) ? NULL : node->next;
  return node;
}

Node* map_insert(uint16_t key, uint8_t value) {
  Node* node = map_find(key) ? NULL : push_front(bucket_of(key), value);
  if (node) node->key = key;
  return node;
}

Node* map_remove(uint16_t key) {
  Node* node = map_find(key);
  if (node) remove(bucket_of(key), node);
  return node;
}

void main(void) {}
