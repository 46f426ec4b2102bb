/* One small program that a descriptor can see in every way: it keeps its lists as arrays, and after each
   operation writes them out as links too. Its init is told how to behave, and which byte to spoil. */
typedef unsigned char u8;

enum { COUNT = 5, LISTS = 2, SLOTS = COUNT + 1 };
enum { LINEAR, RING, HALF_RING };

u8 shape, descending, ties_before, fifo, replaces, stale_tail, careless, own_values;
u8* spoilt; /* when three nodes are live */

u8 entry[LISTS][COUNT], size[LISTS], spare[COUNT], spares;
u8 value[SLOTS], used[SLOTS], home[SLOTS], total;
unsigned key[SLOTS];
u8 next[SLOTS], prev[SLOTS], head[LISTS], tail[LISTS];
u8 free_next[SLOTS], free_prev[SLOTS], free_head, free_tail;

static u8 i, n, last;

static void link_list(u8 list) {
  head[list] = last = 0;
  for (i = 0; i < size[list]; ++i) {
    n = entry[list][i];
    prev[n] = last;
    if (last) next[last] = n;
    if (!last) head[list] = n;
    last = n;
  }
  if (last || !stale_tail) tail[list] = last;
  if (last) next[last] = shape == RING ? head[list] : 0;
  if (last && shape != LINEAR) prev[head[list]] = last;
}

static u8 publish(u8 result) {
  link_list(0);
  link_list(1);
  free_head = last = 0;
  for (i = spares; i-- > 0; last = n) {
    n = spare[i];
    free_prev[n] = last;
    free_next[n] = 0;
    if (last) free_next[last] = n;
    if (!last) free_head = n;
  }
  free_tail = last;
  total = size[0] + size[1];
  if (spoilt && total == 3) *spoilt ^= 1;
  return result;
}

static u8 place_of(u8 node) {
  for (i = 0; entry[home[node]][i] != node;) ++i;
  return i;
}

static void put(u8 list, u8 place, u8 node) {
  for (i = size[list]++; i > place; --i) entry[list][i] = entry[list][i - 1];
  entry[list][place] = node;
  home[node] = list;
}

static void cut(u8 node) {
  u8 list = home[node];
  for (i = place_of(node) + 1; i < size[list]; ++i) entry[list][i - 1] = entry[list][i];
  --size[list];
}

static void give_back(u8 node) {
  for (i = spares++; fifo && i > 0; --i) spare[i] = spare[i - 1];
  spare[i] = node;
  used[node] = 0;
}

static u8 add(u8 list, u8 place, u8 new_value) {
  u8 node;
  if (!spares) return 0;
  node = spare[--spares];
  used[node] = 0x80;
  value[node] = own_values ? node * 3 : new_value;
  put(list, place, node);
  return publish(node);
}

static u8 drop(u8 node) {
  if (!node) return 0;
  cut(node);
  give_back(node);
  return publish(node);
}

void init(void) {
  for (last = COUNT; last > 0; --last) give_back(last);
  publish(0);
}

u8 push_front(u8 list, u8 v) { return add(list, 0, v); }
u8 push_back(u8 list, u8 v) { return add(list, size[list], v); }
u8 insert_before(u8 at, u8 v) { return add(home[at], place_of(at), v); }
u8 insert_after(u8 at, u8 v) { return add(home[at], place_of(at) + 1, v); }
u8 pop_front(u8 list) { return drop(size[list] ? entry[list][0] : 0); }
u8 pop_back(u8 list) { return drop(size[list] ? entry[list][size[list] - 1] : 0); }

u8 insert_sorted(u8 list, u8 v) {
  for (i = 0; i < size[list]; ++i) {
    n = value[entry[list][i]];
    if (n == v ? ties_before : (n > v) != descending) break;
  }
  return add(list, i, v);
}

void erase(u8 list, u8 node) {
  if (careless && !node) next[0] = 1;
  if (careless && node && !used[node]) give_back(node);
  if (used[node] && (careless || home[node] == list)) drop(node);
  publish(0);
}

void clear(u8 list) {
  while (pop_front(list)) continue;
}

void move(u8 node, u8 list, u8 to_back) {
  cut(node);
  put(list, to_back ? size[list] : 0, node);
  publish(0);
}

void splice(u8 from, u8 list) {
  while (size[from]) move(entry[from][0], list, 1);
}

u8 find(u8 list, u8 v) {
  for (i = 0; i < size[list]; ++i) {
    if (value[entry[list][i]] == v) return entry[list][i];
  }
  return 0;
}

void remove_if(u8 list, u8 v) {
  while (drop(find(list, v))) continue;
}

/* For nodes that the caller supplies. */
void attach(u8 list, u8 node) {
  put(list, 0, node);
  publish(0);
}

void detach(u8 node) {
  cut(node);
  publish(0);
}

u8 map_find(unsigned k) {
  for (n = COUNT; n > 0 && !(used[n] && key[n] == k);) --n;
  return n;
}

u8 map_insert(unsigned k, u8 v) {
  u8 node = map_find(k);
  if (node && replaces) value[node] = v;
  if (node) return replaces ? node : 0;
  if (spares) key[spare[spares - 1]] = k;
  return add(k & 1, size[k & 1] / 2, v);
}

u8 map_remove(unsigned k) { return drop(map_find(k)); }
