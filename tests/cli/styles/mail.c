// Queues that are passed by address, with a count. Putting says only whether it worked, taking gives the
// value, and an empty queue keeps its old tail.

// clang-format off
// ops: init=_mail_init push_back=_mail_put pop_front=_mail_take clear=_mail_flush
// fault 1: flushing leaves the count
// fault 2: a letter keeps its old link
// clang-format on

typedef struct Letter {
  unsigned char code;
  struct Letter* next;
} Letter;
typedef struct {
  Letter *head, *tail;
  unsigned char count;
} Queue;

Queue queues[3];
Letter letters[16];
Letter* blanks;

void mail_init(void) {
  unsigned char i;
  for (i = 0; i < 3; ++i) queues[i].head = queues[i].tail = 0, queues[i].count = 0;
  blanks = 0;
  for (i = 0; i < 16; ++i) letters[i].next = blanks, blanks = &letters[i];
}

unsigned char mail_put(Queue* queue, unsigned char code) {
  Letter* letter = blanks;
  if (!letter) return 0;
  blanks = letter->next;
  letter->code = code;
  if (FAULT != 2 || queue->count != 4) letter->next = 0;
  if (queue->head)
    queue->tail->next = letter;
  else
    queue->head = letter;
  queue->tail = letter;
  ++queue->count;
  return 1;
}

int mail_take(Queue* queue) {
  Letter* letter = queue->head;
  if (!letter) return -1;
  queue->head = letter->next;
  letter->next = blanks;
  blanks = letter;
  --queue->count;
  return letter->code;
}

void mail_flush(Queue* queue) {
  if (!queue->head) return;
  queue->tail->next = blanks;
  blanks = queue->head;
  queue->head = 0;
  if (FAULT != 1) queue->count = 0;
}
