// The active actors are an array of pointers, and free ones are found by a flag.

// clang-format off
// ops: init=_actors_init push_back=_actor_add remove=_actor_remove push_front=_actor_first
// fault 1: making room at the front loses the last entry
// clang-format on

typedef struct {
  unsigned char live, x, kind;
} Actor;
Actor actors[10];
Actor* active[10];
unsigned char n_active;
void actors_init(void) {
  unsigned char i;
  n_active = 0;
  for (i = 0; i < 10; i++) actors[i].live = 0;
}

static Actor* grab(unsigned char kind) {
  Actor* a;
  for (a = actors; a != actors + 10; a++)
    if (!a->live) {
      a->live = 1;
      a->kind = kind;
      a->x = 80;
      return a;
    }
  return 0;
}

Actor* actor_add(unsigned char kind) {
  Actor* a = grab(kind);
  if (a) active[n_active++] = a;
  return a;
}

Actor* actor_first(unsigned char kind) {
  unsigned char i;
  Actor* a = grab(kind);
  if (!a) return 0;
  for (i = n_active; i > 0; i--)
    if (FAULT != 1 || i != 9) active[i] = active[i - 1];
  active[0] = a;
  n_active++;
  return a;
}

void actor_remove(Actor* a) {
  unsigned char i = 0;
  while (active[i] != a) i++;
  for (n_active--; i < n_active; i++) active[i] = active[i + 1];
  a->live = 0;
}
