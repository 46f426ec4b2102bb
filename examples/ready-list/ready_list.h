// A small kernel's ready list: the tasks of one priority, which take turns.
#ifndef READY_LIST_H
#define READY_LIST_H

struct turn {
  struct turn* next;
  struct turn* prev;
};

struct ready_list {
  struct turn header;
  struct turn* cursor;  // the task that ran last, or the header
  unsigned count;
};

void ready_init(struct ready_list* list);

// The end of the round is just before the cursor: every task that is waiting runs first.
void ready_insert_end(struct ready_list* list, struct turn* task);

// Moves the cursor on, and gives the task to run. Null if there is none.
struct turn* ready_advance(struct ready_list* list);

void ready_remove(struct ready_list* list, struct turn* task);

// The same with a fault: when the running task leaves, the one after it loses its turn.
void ready_remove_unfairly(struct ready_list* list, struct turn* task);

#endif
