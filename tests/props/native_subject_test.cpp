#include <listcheck/gtest.hpp>

#include "tests/helpers/expect.hpp"

namespace listcheck::detail {
namespace {

struct Payload {
  long id = 0;
};
struct Hook {
  Hook* next = nullptr;
};
struct Entity : Payload, Hook {};

// Its handles are `Handle*`, and its members give whichever of the two types they have to hand.
template <class Handle>
struct SecondBase {
  static constexpr Shape shape{.capacity = 4};

  Handle* handle(int index) { return &entities[index]; }
  Entity* push_front(int, int) {
    if (live == 4) return nullptr;
    Entity* entity = &entities[live++];
    entity->next = std::exchange(first, entity);
    return entity;
  }
  void clear(int) { first = nullptr, live = 0; }
  Hook* head(int) const { return first; }
  Hook* next(Handle* node) const { return node->next; }

  Entity entities[4];
  Hook* first = nullptr;
  int live = 0;
};

LISTCHECK_TEST(NativeSubject, AnObjectIsTakenForItsHook, SecondBase<Hook>, .seed = 1, .cases = 20)
LISTCHECK_TEST(NativeSubject, AHookIsTakenForItsObject, SecondBase<Entity>, .seed = 1, .cases = 20)

struct WithFree : SecondBase<Hook> {
  void free(Hook*) {}
};

TEST(NativeSubject, SaysThatAnotherModelsOperationNeverRuns) {
  EXPECT_EQ(make_native<SecondBase<Hook>>("plain")->spec().assumptions.size(), 0);
  EXPECT_TRUE(
      contains(listcheck::check<WithFree>("free", {.seed = 1, .cases = 2}).report, "free is a helper"));
}

struct OnlySorted {
  Hook* insert_sorted(int, int);
};
static_assert(std::is_same_v<HandleOf<OnlySorted>, Hook*>);

}  // namespace
}  // namespace listcheck::detail
