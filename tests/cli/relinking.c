/* Two lists with every operation that relinks. Its init is told which fault to have, what to do when full,
   and how many nodes to begin with. */
typedef unsigned char u8;

enum { COUNT = 5, LISTS = 2, SLOTS = COUNT + 1 };
enum {
  MOVE = 1,
  SWAP,
  SPLICE,
  SPLIT,
  TRADE,
  REVERSE,
  SORT,
  CUT,
  SET,
  MARKS,
  UNSTABLE,
  NTH,
  DROP,
  LOOP,
  MISCOUNT
};
enum { REFUSE, FRONT, BACK, ANY };
enum { LAST, FIRST, SORTED };

u8 fault, policy, preloaded, unmasked;
u8 next[SLOTS], prev[SLOTS], value[SLOTS], colour[SLOTS], head[LISTS], tail[LISTS], size[LISTS], spare;
u8 argument;

#define HOLD() \
  if (!unmasked) __asm__("sei")
#define RESUME() __asm__("cli")

static void join(u8 list, u8 left, u8 right) {
  if (left) next[left] = right;
  if (!left) head[list] = right;
  if (right) prev[right] = left;
  if (!right) tail[list] = left;
}

static void link(u8 list, u8 node, u8 right) {
  u8 left = right ? prev[right] : tail[list];
  join(list, left, node);
  join(list, node, right);
  ++size[list];
}

static u8 cut(u8 list, u8 node) {
  u8 left = prev[node], right = next[node];
  join(list, left, right);
  --size[list];
  return node;
}

static void give(u8 node) {
  next[node] = spare;
  spare = node;
}

static u8 first_above(u8 list, u8 limit) {
  u8 node = head[list];
  while (node && (value[node] < limit || (value[node] == limit && fault != UNSTABLE))) node = next[node];
  return node;
}

static void make_room(u8 list) {
  if (policy == ANY) list = head[1] != 0;
  if (policy == REFUSE || !head[list]) {
    if (fault == MISCOUNT) ++size[list];
  } else if (policy == ANY && next[head[list]]) {
    give(cut(list, next[head[list]]));
  } else {
    give(cut(list, (policy == BACK) != (fault == DROP) ? tail[list] : head[list]));
  }
}

u8 add(u8 list, u8 what, u8 where) {
  u8 node;
  HOLD();
  if (!spare) make_room(list);
  node = spare;
  if (node) {
    spare = next[node];
    value[node] = what;
    link(list, node, where == SORTED ? first_above(list, what) : where == FIRST ? head[list] : 0);
  }
  RESUME();
  return node;
}

void init(void) {
  u8 node;
  for (node = COUNT; node; --node) give(node);
  for (node = 0; node < preloaded; ++node) add(0, 7 + node, LAST);
  if (fault == LOOP) next[tail[0]] = head[0];
}

u8 erase(u8 list, u8 node) {
  HOLD();
  give(cut(list, node));
  RESUME();
  return node;
}

u8 erase_after(u8 list, u8 at) {
  u8 node = next[at];
  if (node) erase(list, node);
  return node && fault == CUT ? at : node;
}

void move(u8 node, u8 from, u8 list, u8 at, u8 is_after) {
  cut(from, node);
  link(list, node, is_after != (fault == MOVE) ? next[at] : at);
}

void swap(u8 node, u8 from, u8 list, u8 at) {
  u8 after;
  HOLD();
  after = next[node];
  if (after != at) {
    link(list, cut(from, node), at);
    link(from, cut(list, at), after);
  } else if (fault != SWAP) {
    link(list, cut(list, at), node);
  }
  RESUME();
}

static void move_rest(u8 node, u8 from, u8 list, u8 right) {
  while (node) {
    u8 rest = next[node];
    link(list, cut(from, node), right);
    node = rest;
  }
}

void splice_before(u8 from, u8 list, u8 at) { move_rest(head[from], from, list, fault == SPLICE ? 0 : at); }
void splice_front(u8 from, u8 list) { splice_before(from, list, head[list]); }
void split(u8 node, u8 from, u8 list) { move_rest(fault == SPLIT ? next[node] : node, from, list, 0); }

void trade(u8 from, u8 list) {
  u8 own = head[list];
  move_rest(head[from], from, list, own);
  if (fault != TRADE) move_rest(own, list, from, 0);
}

void reverse(u8 list) {
  u8 first = head[list];
  while (first && next[first] && fault != REVERSE) link(list, cut(list, next[first]), head[list]);
}

void sort(u8 list) {
  u8 node = fault == SORT ? 0 : head[list];
  if (node) head[list] = tail[list] = size[list] = 0;
  while (node) {
    u8 rest = next[node];
    link(list, node, first_above(list, value[node]));
    node = rest;
  }
}

void set_value(u8 node, u8 what) {
  if (fault != SET) value[node] = what;
  if (fault == MARKS) ++colour[node];
}

/* How many nodes there are after the first `argument` - 2. */
u8 count_after(u8 list) {
  return size[list] + 2 > argument ? size[list] + 2 - argument + (fault == NTH && argument == 1) : 0;
}

/* It never comes back, and leaves a byte on the stack. */
void main_loop(void) {
  for (;;) continue;
}
void frame(u8 list) {
  argument = size[list];
  __asm__("pha");
  main_loop();
}
