#include "queue.h"

#include <stddef.h>

#include "fault.h"

void queue_push(struct queue* queue, struct job* job) {
  job->next = NULL;
  *(queue->first ? &queue->last->next : &queue->first) = job;
  queue->last = job;
}

struct job* queue_pop(struct queue* queue) {
  struct job* job = queue->first;
  if (!job) return NULL;
  queue->first = job->next;
  if (!queue->first) queue->last = NULL;
  job->next = NULL;
  return job;
}

void queue_flip(struct queue* queue) {
  struct job* rest = queue->last = queue->first;
  queue->first = NULL;
  while (rest) {
    struct job* job = rest;
    rest = job->next;
    job->next = queue->first;
    queue->first = job;
  }
}

void queue_turn(struct queue* queue, int by) {
  int length = 0;
  for (const struct job* job = queue->first; job; job = job->next) ++length;
  if (length == 0 || by % length == 0) return;

  struct job* cut = queue->first;
  for (int left = by % length; left > 1; --left) cut = cut->next;
  queue->last->next = queue->first;
  queue->last = fault_is("turn-takes-the-old-first-for-last") ? queue->first : cut;
  queue->first = cut->next;
  cut->next = NULL;
}
