// Events in order of time. Each also stores a function, which is no part of the order.

// clang-format off
// ops: init=_ev_init insert_sorted=_ev_at pop_front=_ev_pop remove=_ev_cancel
// fault 1: cancelling the first event leaves the second one's prev
// clang-format on

typedef struct Event {
  unsigned when;
  void (*run)(void);
  struct Event *prev, *next;
} Event;
static Event store[10];
static struct {
  Event *head, *tail;
  unsigned count;
} q;
static Event* stack[10];
static unsigned char idle;
void ev_init(void) {
  for (idle = 0; idle < 10; idle++) stack[idle] = store + idle;
  q.head = q.tail = 0;
  q.count = 0;
}

Event* ev_at(unsigned when, void (*run)(void)) {
  Event *e, *p;
  if (!idle) return 0;
  e = stack[--idle];
  e->when = when;
  e->run = run;
  for (p = q.tail; p && p->when > when; p = p->prev)
    ;
  e->prev = p;
  e->next = p ? p->next : q.head;
  if (p)
    p->next = e;
  else
    q.head = e;
  if (e->next)
    e->next->prev = e;
  else
    q.tail = e;
  q.count++;
  return e;
}

void ev_cancel(Event* e) {
  if (e->prev)
    e->prev->next = e->next;
  else
    q.head = e->next;
  if (!e->next)
    q.tail = e->prev;
  else if (FAULT != 1 || e->prev)
    e->next->prev = e->prev;
  q.count--;
  stack[idle++] = e;
}

Event* ev_pop(void) {
  Event* e = q.head;
  if (e) ev_cancel(e);
  return e;
}
