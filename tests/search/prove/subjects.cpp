// Tiny native subjects, each with state or a fault that a careless proof would miss.
#include <sanitizer/asan_interface.h>

#include <algorithm>
#include <array>
#include <listcheck/listcheck.hpp>
#include <memory>

namespace {

enum class Quirk { global, wearing, poisoning, poisoned, thread_bound, late_heap };

int releases = 0;
thread_local int releases_of_thread = 0;
std::unique_ptr<int> overflow;

// Three slots, and the lowest free one goes first.
template <Quirk kQuirk>
struct Flags {
  static constexpr listcheck::Shape shape{.capacity = 3, .first = 1};
  static constexpr bool kPoisons = kQuirk == Quirk::poisoning || kQuirk == Quirk::poisoned;

  int alloc() {
    const int node = static_cast<int>(std::find(taken.begin() + 1, taken.end(), false) - taken.begin());
    if (node == 4) return 0;
    if (kPoisons) ASAN_UNPOISON_MEMORY_REGION(&payload[node], sizeof payload[node]);
    if (kQuirk == Quirk::late_heap && node == 3) overflow = std::make_unique<int>();
    taken[node] = true;
    return node;
  }

  void free(int node) {
    if (kQuirk == Quirk::global || kQuirk == Quirk::wearing) releases = (releases + 1) % 5;
    taken[node] = (kQuirk == Quirk::wearing && releases == 4) ||
                  (kQuirk == Quirk::thread_bound && ++releases_of_thread == 4);
    payload[node] = payload[kQuirk == Quirk::poisoned && node == 3 ? 2 : node];
    if (kPoisons) ASAN_POISON_MEMORY_REGION(&payload[node], sizeof payload[node]);
  }

  bool used(int node) const { return taken[node]; }

  std::array<bool, 4> taken;
  std::array<std::uint64_t, 4> payload;
};

struct OnTheHeap : Flags<Quirk::global> {
  std::unique_ptr<int> spare = std::make_unique<int>();
};

struct MakesItsNodes {
  static constexpr listcheck::Shape shape{.capacity = 3};
  static int* alloc() { return new int; }
  static void free(int* node) { delete node; }
};

enum class Slip { none, last_slot, high_byte, third_id };

// One list, as an array, of nodes that the caller supplies.
template <Slip kSlip>
struct Row {
  static constexpr listcheck::Shape shape{.capacity = 3,
                                          .first = 1,
                                          .value_bits = 16,
                                          .caller_nodes = true,
                                          .value_from_subject = kSlip == Slip::third_id};

  void push_back(int, int value, int node) {
    values[node] = kSlip == Slip::third_id ? node : kSlip == Slip::high_byte ? value & 0xFF : value;
    if (kSlip != Slip::last_slot || node != 3 || length != 0) nodes[length++] = node;
  }

  int find(int, int value) const {
    for (int index = 0; index < length; ++index) {
      if (values[nodes[index]] == value && (kSlip != Slip::third_id || value != 3)) return nodes[index];
    }
    return 0;
  }

  int size(int) const { return length; }
  int entry(int, int index) const { return nodes[index]; }
  int value(int node) const { return values[node]; }

  std::array<int, 3> nodes;
  std::array<int, 4> values;
  int length;
};

LISTCHECK_SUBJECT(Flags<Quirk::global>, "global");
LISTCHECK_SUBJECT(Flags<Quirk::poisoning>, "poisoning");
LISTCHECK_SUBJECT(Flags<Quirk::late_heap>, "late-heap");
LISTCHECK_SUBJECT(OnTheHeap, "on-the-heap");
LISTCHECK_SUBJECT(MakesItsNodes, "makes-its-nodes");
LISTCHECK_SUBJECT(Row<Slip::none>, "row");
LISTCHECK_FAULTY_SUBJECT(Flags<Quirk::wearing>, "wearing");
LISTCHECK_FAULTY_SUBJECT(Flags<Quirk::poisoned>, "poisoned");
LISTCHECK_FAULTY_SUBJECT(Flags<Quirk::thread_bound>, "thread-bound");
LISTCHECK_FAULTY_SUBJECT(Row<Slip::last_slot>, "last-slot");
LISTCHECK_FAULTY_SUBJECT(Row<Slip::high_byte>, "high-byte");
LISTCHECK_FAULTY_SUBJECT(Row<Slip::third_id>, "third-id");

}  // namespace
