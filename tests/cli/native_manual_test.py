# Not under sanitizers: that build cannot be installed.
"""The tutorial for C and C++ goes as it is written, and the adapter that opens native.md passes on a sound queue."""

import os
from unittest import mock

import docs_test
from harness import ROOT
from user_project import InstalledTest

QUEUE = """#include "queue.h"
void queue_init(struct queue* q) {
  q->first = q->last = q->spare = 0;
  for (int i = 0; i < 16; i++) { q->jobs[i].next = q->spare; q->spare = &q->jobs[i]; }
}
struct job* queue_put(struct queue* q, unsigned char priority) {
  struct job* job = q->spare;
  if (!job) return 0;
  q->spare = job->next;
  *job = (struct job){0, priority};
  *(q->last ? &q->last->next : &q->first) = job;
  return q->last = job;
}
struct job* queue_take(struct queue* q) {
  struct job* job = q->first;
  if (!job) return 0;
  if (!(q->first = job->next)) q->last = 0;
  job->next = q->spare;
  return q->spare = job;
}
"""


class Native(InstalledTest):
    begin = docs_test.Tutorial.begin
    follow_console = docs_test.Tutorial.follow_console
    follow_diff = docs_test.Tutorial.follow_diff

    def setUp(self):
        super().setUp()
        self.enterContext(mock.patch.dict(os.environ, PKG_CONFIG_PATH=str(next(self.prefix.rglob("listcheck.pc")).parent)))

    def test_the_tutorial_goes_as_shown(self):
        for kind, block in self.begin("tutorial-native", "sprites"):
            if kind in ("console", "diff"):
                getattr(self, f"follow_{kind}")(block)

    def test_the_first_adapter_of_the_reference_passes(self):
        (_, header), (_, adapter), *_ = docs_test.blocks_of("native")
        self.write("queue.h", header)
        self.write("queue.c", QUEUE)
        self.write("queue_subject.cpp", adapter)
        self.write("Makefile", (ROOT / "examples/sprites/Makefile").read_text().replace("sprites", "queue"))
        self.tool("make")
        result = self.result("check", "--cases", 50, program=self.folder / "check_queue")
        self.assertEqual((result["peak_live"], result["assumptions"], result["gaps"]), (16, [], []))
