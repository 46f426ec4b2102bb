// A subject in an existing GoogleTest suite, and a RapidCheck property of one's own over listcheck's traces.
#include <listcheck/gtest.hpp>
#include <listcheck/rapidcheck.hpp>
// After GoogleTest and RapidCheck.
#include <rapidcheck/gtest.h>

#include "../ring/ring_subject.hpp"

LISTCHECK_TEST(Ring, AgreesWithTheModel, Queues)

RC_GTEST_PROP(Ring, AnUnlinkedTaskPointsAtItselfBothWays, ()) {
  const listcheck::Trace trace = *listcheck::traces<Queues>();
  const listcheck::Verdict verdict = listcheck::play<Queues>(trace, [](const Queues& queues) {
    for (const Task& task : queues.tasks) {
      if ((task.next == &task) != (task.prev == &task)) RC_FAIL("a task is half linked");
    }
  });
  RC_ASSERT(verdict.passed);
}
