#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <listcheck/listcheck.hpp>
extern "C" {
#include "pile.h"
}

namespace {

// It has no init, so it is only sound if the globals are put back.
template <std::uint32_t kValueBits = 8>
struct Pile {
  static constexpr listcheck::Shape shape{.capacity = PILE_CAPACITY, .first = 1, .value_bits = kValueBits};
  int push_back(int, std::uint32_t value) { return pile_push(value) != 0 ? pile_size : 0; }
  bool pop_back(int) { return pile_pop() != 0; }
  int size(int) const { return pile_size; }
  int entry(int, int index) const { return index + 1; }
  std::uint32_t value(int node) const { return pile[node - 1]; }
};

template <void (*kFault)(), std::uint32_t kValueBits = 8>
struct AfterPush : Pile<kValueBits> {
  int push_back(int list, std::uint32_t value) {
    const int node = Pile<kValueBits>::push_back(list, value);
    kFault();
    return node;
  }
};

// The first two end nearly every random trace long before the third could show.
struct ThreeFaults : AfterPush<pile_try_five_bytes> {
  bool pop_back(int list) {
    if (pile_size == 1) std::abort();
    while (pile_size == 3) continue;
    return AfterPush::pop_back(list);
  }
};

struct BrokenInit : Pile<> {
  void init() { pile_size = 1; }
};

// Sound in any one trace.
struct Tires : Pile<> {
  void init() { is_tired = hoard() > 50; }
  bool pop_back(int list) { return is_tired || Pile::pop_back(list); }

  bool is_tired = false;
};

// The first time, its campaign is interrupted just before it crashes.
struct CrashesLate : Pile<> {
  bool pop_back(int list) {
    if (pile_size != 3) return Pile::pop_back(list);
    if (::open("interrupted", O_CREAT | O_EXCL, 0600) >= 0) {
      ::kill(::getppid(), SIGINT);
      ::usleep(10'000);
    }
    std::abort();
  }
};

struct DiesBadly : Pile<> {
  ~DiesBadly() {
    if (pile_size >= 3) std::abort();
  }
};

using Locked = AfterPush<pile_try_five_bytes>;
using WideLocked = AfterPush<pile_try_two_words, 32>;

}  // namespace

LISTCHECK_SUBJECT(Pile<>, "pile");
LISTCHECK_FAULTY_SUBJECT(Locked, "five-bytes");
LISTCHECK_FAULTY_SUBJECT(WideLocked, "two-words");
LISTCHECK_FAULTY_SUBJECT(ThreeFaults, "three-faults");
LISTCHECK_FAULTY_SUBJECT(BrokenInit, "broken-init");
LISTCHECK_FAULTY_SUBJECT(CrashesLate, "crashes-late");
LISTCHECK_FAULTY_SUBJECT(DiesBadly, "dies-badly");
LISTCHECK_FAULTY_SUBJECT(Tires, "tires");
