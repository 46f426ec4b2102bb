/* Lists and a map that an interrupt handler may use too. Taking a node and linking it are critical sections
   of their own, so most interrupts land in the middle of an operation. Its init is told which section to
   leave open. */
typedef unsigned char u8;

enum { COUNT = 9, LISTS = 2, SLOTS = COUNT + 1 };
enum { TAKE = 1, GIVE, ADD, CUT, POP, MOVE, SPLICE, FIND, SWEEP, INSERT, ERASE };
enum { FRONT, BACK, SORTED, BEFORE, AFTER };

u8 left_open;
u8 next[SLOTS], prev[SLOTS], value[SLOTS], key[SLOTS], head[LISTS], tail[LISTS], free_head;

#define HOLD(section) \
  if (left_open != (section)) __asm__("sei")
#define RESUME() __asm__("cli")

static u8 take(void) {
  u8 node = free_head;
  if (node) free_head = next[node];
  return node;
}

static void give(u8 node) {
  next[node] = free_head;
  free_head = node;
}

static void link(u8 list, u8 node, u8 right) {
  u8 left = right ? prev[right] : tail[list];
  next[node] = right;
  prev[node] = left;
  if (left)
    next[left] = node;
  else
    head[list] = node;
  if (right)
    prev[right] = node;
  else
    tail[list] = node;
}

static void cut(u8 list, u8 node) {
  u8 left = prev[node], right = next[node];
  if (left)
    next[left] = right;
  else
    head[list] = right;
  if (right)
    prev[right] = left;
  else
    tail[list] = left;
}

static u8 release(u8 node) {
  HOLD(GIVE);
  if (node) give(node);
  RESUME();
  return node;
}

void init(void) {
  u8 node;
  for (node = COUNT; node; --node) give(node);
}

void attach(u8 list, u8 node, u8 at, u8 v, u8 how) {
  value[node] = v;
  HOLD(ADD);
  if (how == AFTER) at = next[at];
  if (how == FRONT || how == SORTED) at = head[list];
  while (how == SORTED && at && value[at] <= v) at = next[at];
  link(list, node, at);
  RESUME();
}

u8 add(u8 list, u8 at, u8 v, u8 how) {
  u8 node;
  HOLD(TAKE);
  node = take();
  RESUME();
  if (node) attach(list, node, at, v, how);
  return node;
}

void detach(u8 list, u8 node) {
  HOLD(CUT);
  cut(list, node);
  RESUME();
}

void erase(u8 list, u8 node) {
  detach(list, node);
  release(node);
}

u8 pop(u8 list, u8 how) {
  u8 node;
  HOLD(POP);
  node = how == FRONT ? head[list] : tail[list];
  if (node) cut(list, node);
  RESUME();
  return release(node);
}

void move(u8 node, u8 from, u8 list, u8 how) {
  HOLD(MOVE);
  cut(from, node);
  link(list, node, how == FRONT ? head[list] : 0);
  RESUME();
}

void splice(u8 from, u8 list) {
  u8 node;
  HOLD(SPLICE);
  while ((node = head[from]) != 0) {
    cut(from, node);
    link(list, node, 0);
  }
  RESUME();
}

u8 find(u8 list, u8 v) {
  u8 node;
  HOLD(FIND);
  for (node = head[list]; node && value[node] != v;) node = next[node];
  RESUME();
  return node;
}

void sweep(u8 list, u8 v, u8 all) {
  u8 node, right;
  HOLD(SWEEP);
  for (node = head[list]; node; node = right) {
    right = next[node];
    if (!all && value[node] != v) continue;
    cut(list, node);
    give(node);
  }
  RESUME();
}

static u8 look_up(u8 k) {
  u8 node = head[k & 1];
  while (node && key[node] != k) node = next[node];
  return node;
}

u8 map_insert(u8 k, u8 v) {
  u8 node;
  HOLD(INSERT);
  node = look_up(k) ? 0 : take();
  if (node) {
    key[node] = k;
    value[node] = v;
    link(k & 1, node, 0);
  }
  RESUME();
  return node;
}

u8 map_remove(u8 k) {
  u8 node;
  HOLD(ERASE);
  node = look_up(k);
  if (node) cut(k & 1, node);
  RESUME();
  return release(node);
}
