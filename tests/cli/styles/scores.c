// A table of records linked by index, in falling order of a 16-bit score. The first record's `prev` is the
// last, free records are found by a flag, and the functions take and give `int`.

// clang-format off
// ops: init=_scores_clear insert_sorted=_score_add remove=_score_delete find=_score_find
// fault 1: deleting the last record leaves the first one's `prev`
// fault 2: the search looks only at the low byte
// clang-format on

#define NONE 0xFF
#define ROWS 14

static struct {
  unsigned char flags, next, prev;
  unsigned score;
} table[ROWS];
static unsigned char top, vacant;

void scores_clear(void) {
  int i;
  for (i = 0; i < ROWS; ++i) table[i].flags = 0;
  top = NONE;
  vacant = ROWS;
}

int score_add(unsigned score) {
  unsigned char row = 0, at = top;
  if (vacant == 0) return -1;
  while (table[row].flags & 4) ++row;
  --vacant;
  table[row].flags |= 4;
  table[row].score = score;
  while (at != NONE && table[at].score >= score) at = table[at].next;
  table[row].next = at;
  if (top == NONE) {
    top = table[row].prev = row;
  } else {
    unsigned char after = at == NONE ? top : at;
    table[row].prev = table[after].prev;
    table[after].prev = row;
    if (at == top)
      top = row;
    else
      table[table[row].prev].next = row;
  }
  return row;
}

void score_delete(int row) {
  unsigned char next = table[row].next, prev = table[row].prev;
  if (row == top)
    top = next;
  else
    table[prev].next = next;
  if (next != NONE)
    table[next].prev = prev;
  else if (top != NONE && FAULT != 1)
    table[top].prev = prev;
  table[row].flags &= ~4;
  ++vacant;
}

int score_find(unsigned score) {
  unsigned char at;
  for (at = top; at != NONE; at = table[at].next) {
    if (FAULT == 2 ? (unsigned char)table[at].score == (unsigned char)score : table[at].score == score)
      return at;
  }
  return -1;
}
