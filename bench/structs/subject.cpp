#include <listcheck/listcheck.hpp>

extern "C" {
#include "jobs.h"
}

struct Jobs {
  static constexpr listcheck::Shape shape{
      .capacity = JOBS, .lists = QUEUES, .reuse = listcheck::Reuse::lifo, .value_bits = 16};

  void init() { jobs_init(); }
  job* push_front(int list, int value) { return job_insert(list, nullptr, value); }
  job* push_back(int list, int value) { return job_insert(list, queues[list].last, value); }
  job* insert_after(int list, job* at, int value) { return job_insert(list, at, value); }
  void remove(int list, job* node) { job_remove(list, node); }

  job* handle(int index) const { return &jobs[index]; }
  job* head(int list) const { return queues[list].first; }
  job* tail(int list) const { return queues[list].last; }
  job* free_head() const { return idle_jobs; }
  job* next(job* node) const { return node->next; }
  job* prev(job* node) const { return node->prev; }
  auto value(job* node) const { return node->ticket; }
};
LISTCHECK_SUBJECT(Jobs, "structs/native");
