// std::priority_queue. It hides its items, so its answers are checked, and each case ends by draining it.
#include <listcheck/listcheck.hpp>
#include <queue>

namespace {

using namespace listcheck;

struct PriorityQueue {
  static constexpr SequenceShape shape{.capacity = 300, .when_full = WhenFull::grow, .any_order = true};

  static void listcheck_operations(Operations<PriorityQueue>& ops) {
    ops.add("push", does::push_back, [](PriorityQueue& s, int value) { s.queue.push(value); });
    ops.add("top", does::peek_greatest, &PriorityQueue::top);
    ops.add("pop", does::pop_greatest, [](PriorityQueue& s) {
      const std::optional<int> greatest = s.top();
      if (greatest) s.queue.pop();
      return greatest;
    });
    ops.size([](PriorityQueue& s) { return s.queue.size(); });
  }

  std::optional<int> top() const { return queue.empty() ? std::nullopt : std::optional(queue.top()); }

  std::priority_queue<int> queue;
};

}  // namespace

LISTCHECK_SUBJECT(PriorityQueue, "std-priority-queue");
