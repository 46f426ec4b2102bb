// One doubly linked list and a free list over NODES nodes of four bytes, for the Z80.
#include <stddef.h>

typedef struct Node {
  struct Node *next, *prev;
} Node;

Node nodes[NODES], *head, *spare;

void start(void) {
  head = NULL;
  spare = nodes;
}

// One call for each node, as a single call may not run for long enough.
void chain(Node* node) { node->next = (size_t)(node + 1) == (size_t)nodes + sizeof nodes ? NULL : node + 1; }

Node* push_front(void) {
  Node* node = spare;
  if (!node) return NULL;
  spare = node->next;
  node->next = head;
  node->prev = NULL;
  if (head) head->prev = node;
  return head = node;
}

void remove(Node* node) {
  *(node->prev ? &node->prev->next : &head) = node->next;
  if (node->next) node->next->prev = node->prev;
  node->next = spare;
  spare = node;
}

void main(void) {}
