// A large array of nodes is compared as raw memory. That must miss nothing that reading every field would
// see.
#include <gtest/gtest.h>

#include "impls/free-used/adapter.hpp"
#include "props/checker.hpp"

namespace listcheck::detail {
namespace {

// Not a whole number of spans.
constexpr int kNodes = 203;
using Honest = free_used::Adapter<kNodes>;

// Its members depend on more than the node that they are given.
struct Devious : Honest {
  free_used::Node* prev(free_used::Node* node) const { return is_mirrored ? node->next : node->prev; }
  std::uint16_t value(free_used::Node* node) const {
    return node == &objects.nodes[7] ? seventh_id : node->id;
  }

  bool is_mirrored = false;
  std::uint16_t seventh_id = 7;
};

// Fills the pool, lets `damage` act behind the checker's back, and gives what the next step finds.
template <class S>
PropertySet broken_after(const auto& damage, std::uint32_t idle_steps = 0) {
  Adapted<S> subject("subject");
  Checker checker(subject);
  EXPECT_EQ(checker.start(), PropertySet{});
  std::uint32_t index = 0;
  while (index < kNodes + idle_steps) EXPECT_EQ(checker.run({}, index++).broken, PropertySet{});
  damage(subject.adapter());
  return checker.run({}, index).broken - PropertySet{Property::capacity};
}

TEST(NodeCopy, SeesAChangeToAnyNodeInEitherDirectionOfItsPass) {
  for (int slot = 0; slot < kNodes; ++slot) {
    const auto change_id = [slot](Honest& subject) { subject.objects.nodes[slot].id ^= 0x100; };
    const auto change_prev = [slot](Honest& subject) {
      subject.objects.nodes[slot].prev = subject.handle(slot);
    };
    EXPECT_EQ(broken_after<Honest>(change_id, slot % 2), PropertySet{Property::value}) << slot;
    EXPECT_EQ(broken_after<Honest>(change_prev, 1 - slot % 2), PropertySet{Property::link_symmetry}) << slot;
  }
}

TEST(NodeCopy, IgnoresAChangeToPadding) {
  const auto change_padding = [](Honest& subject) {
    reinterpret_cast<std::uint8_t*>(subject.handle(9))[sizeof(free_used::Node) - 1] ^= 1;
  };
  EXPECT_EQ(broken_after<Honest>(change_padding), PropertySet{});
}

TEST(NodeCopy, IsNotTrustedForAMemberThatReadsBeyondItsNode) {
  EXPECT_EQ(broken_after<Devious>([](Devious& subject) { subject.is_mirrored = true; }),
            PropertySet{Property::link_symmetry});
  EXPECT_EQ(broken_after<Devious>([](Devious& subject) { subject.seventh_id = 8; }),
            PropertySet{Property::value});
}

}  // namespace
}  // namespace listcheck::detail
