#include <cstdlib>
#include <listcheck/listcheck.hpp>

extern "C" void stack_push(int crate);
extern "C" int stack_pop(int is_careless, int overruns);

namespace {

struct Owners {
  static constexpr listcheck::Shape shape{.capacity = 3, .first = 1, .caller_nodes = true};

  static void push_front(int, int, int node) { stack_push(node); }
  static int pop_front(int) {
    return stack_pop(std::getenv("CARELESS") != nullptr, std::getenv("OVERRUNS") != nullptr);
  }
};
LISTCHECK_SUBJECT(Owners, "owners");

}  // namespace
