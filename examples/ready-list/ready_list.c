#include "ready_list.h"

#include <stddef.h>

void ready_init(struct ready_list* list) {
  list->header.next = list->header.prev = list->cursor = &list->header;
  list->count = 0;
}

void ready_insert_end(struct ready_list* list, struct turn* task) {
  task->next = list->cursor;
  task->prev = list->cursor->prev;
  task->prev->next = task->next->prev = task;
  ++list->count;
}

struct turn* ready_advance(struct ready_list* list) {
  if (list->count == 0) return NULL;
  do {
    list->cursor = list->cursor->next;
  } while (list->cursor == &list->header);
  return list->cursor;
}

void ready_remove(struct ready_list* list, struct turn* task) {
  // Back, so that the next advance reaches the task that followed.
  if (list->cursor == task) list->cursor = task->prev;
  task->prev->next = task->next;
  task->next->prev = task->prev;
  --list->count;
}

void ready_remove_unfairly(struct ready_list* list, struct turn* task) {
  if (list->cursor == task) list->cursor = task->next;
  ready_remove(list, task);
}
