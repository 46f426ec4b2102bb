// Jobs in four doubly linked queues, over one array of structs with a free list. JOBS is its size.
#ifndef JOBS_H
#define JOBS_H

#include <stdint.h>

#ifndef JOBS
#define JOBS 127
#endif
enum { QUEUES = 4 };

struct job {
  struct job* next;
  struct job* prev;
  uint32_t ticket;
};

struct queue {
  struct job* first;
  struct job* last;
};

extern struct job jobs[JOBS];
extern struct queue queues[QUEUES];
extern struct job* idle_jobs;

void jobs_init(void);
// Puts a job behind `before`, or first if that is null. Gives null when no job is idle.
struct job* job_insert(int queue, struct job* before, uint32_t ticket);
void job_remove(int queue, struct job* job);

#endif
