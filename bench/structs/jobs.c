#include "jobs.h"

#include <stddef.h>

struct job jobs[JOBS];
struct queue queues[QUEUES];
struct job* idle_jobs;

void jobs_init(void) {
  for (int queue = 0; queue < QUEUES; ++queue) queues[queue].first = queues[queue].last = NULL;
  for (int index = 0; index < JOBS; ++index) jobs[index].next = index + 1 < JOBS ? &jobs[index + 1] : NULL;
  idle_jobs = jobs;
}

struct job* job_insert(int queue, struct job* before, uint32_t ticket) {
  struct job* job = idle_jobs;
  if (!job) return NULL;
  idle_jobs = job->next;
  struct job** link = before ? &before->next : &queues[queue].first;
  job->ticket = ticket;
  job->prev = before;
  job->next = *link;
  *(*link ? &(*link)->prev : &queues[queue].last) = job;
  *link = job;
  return job;
}

void job_remove(int queue, struct job* job) {
  *(job->prev ? &job->prev->next : &queues[queue].first) = job->next;
  *(job->next ? &job->next->prev : &queues[queue].last) = job->prev;
  job->next = idle_jobs;
  idle_jobs = job;
}
