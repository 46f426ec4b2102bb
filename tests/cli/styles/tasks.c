// Intrusive rings through a header each. The caller owns the tasks, and makes each ring empty by its
// address.

// clang-format off
// ops: init=_ring_init push_back=_ring_append insert_after=_task_link remove=_task_unlink splice=_ring_join
// fault 1: joining leaves the emptied ring's `prev`
// fault 2: unlinking the only task leaves the header's `prev`
// clang-format on

typedef struct Link {
  struct Link *next, *prev;
} Link;

Link run_queues[4];
struct {
  Link link;
  char stack[12];
} tasks[9];

void ring_init(Link* ring) { ring->next = ring->prev = ring; }

void task_link(Link* at, Link* task) {
  task->next = at->next;
  task->prev = at;
  at->next->prev = task;
  at->next = task;
}

void ring_append(Link* ring, Link* task) { task_link(ring->prev, task); }

void task_unlink(Link* task) {
  task->prev->next = task->next;
  if (FAULT != 2 || task->next != task->prev) task->next->prev = task->prev;
}

void ring_join(Link* ring, Link* other) {
  if (other->next == other) return;
  other->next->prev = ring->prev;
  ring->prev->next = other->next;
  other->prev->next = ring;
  ring->prev = other->prev;
  other->next = other;
  if (FAULT != 1) other->prev = other;
}
