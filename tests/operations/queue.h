#pragma once

#include <stdint.h>

struct job {
  struct job* next;
  uint8_t id;
};

struct queue {
  struct job *first, *last;
};

void queue_push(struct queue* queue, struct job* job);
// Null if the queue is empty.
struct job* queue_pop(struct queue* queue);
void queue_flip(struct queue* queue);
// Moves the first job to the end, `by` times.
void queue_turn(struct queue* queue, int by);
