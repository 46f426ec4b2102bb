// The fast path against the plain walk, which defines the properties.
#include <gtest/gtest.h>

#include "props/names.hpp"
#include "search/generate/generator.hpp"
#include "tests/helpers/showcase.hpp"
#include "tests/helpers/surveyed.hpp"

namespace listcheck::detail {
namespace {

// Runs the same steps on three copies of a subject, each read another way, and corrupts all three alike.
template <class S>
class Trio {
 public:
  // Gives how many corrupted states failed.
  int corrupt_and_compare(int traces) {
    int failures = 0;
    EXPECT_TRUE(bulk_.sources->fields().has(Field::value));
    Generator generator(checkers_[0]);
    S::fault = [this](S& subject, std::string_view, int&) {
      for (const auto& [offset, byte] : damage_)
        reinterpret_cast<std::uint8_t*>(&subject.memory)[offset] = byte;
    };
    for (int trace = 0; trace < traces && !::testing::Test::HasFailure(); ++trace) {
      damage_.clear();
      for (Checker& checker : checkers_) EXPECT_EQ(checker.start(), PropertySet{});
      generator.begin(draw_plan(7, trace));
      const std::uint32_t sound_steps = random_.below(trace % 8 == 0 ? 4 * S::shape.capacity : 24);
      for (std::uint32_t index = 0; index < sound_steps; ++index)
        EXPECT_EQ(names_of(step(generator, index)), std::vector<std::string>{});
      for (std::uint32_t left = 1 + random_.below(2); left > 0; --left) damage_.push_back(drawn_damage());
      failures += step(generator, sound_steps).empty() ? 0 : 1;
    }
    S::fault = {};
    return failures;
  }

 private:
  std::pair<std::size_t, std::uint8_t> drawn_damage() {
    return {random_.below(sizeof(S::memory)), random_.below(random_.one_in(4) ? 256 : 11)};
  }

  PropertySet step(Generator& generator, std::uint32_t index) {
    Step step;
    generator.next(step);
    const PropertySet defined = checkers_[0].run(step, index).broken;
    for (std::size_t way = 1; way < checkers_.size(); ++way)
      EXPECT_EQ(names_of(checkers_[way].run(step, index).broken), names_of(defined)) << "reading " << way;
    return defined;
  }

  Adapted<S> walked_{"walked"}, bulk_{"bulk"}, careful_{"careful"};
  std::array<Checker, 3> checkers_{Checker(walked_, Reading::walk), Checker(surveyed(bulk_), Reading::bulk),
                                   Checker(careful_, Reading::careful)};
  Random random_{1};
  std::vector<std::pair<std::size_t, std::uint8_t>> damage_;
};

template <Style kStyle>
void expect_agreement(int traces = 1200) {
  // Both kinds of corruption must occur: the harmful, and the harmless in a free node.
  const int failures = Trio<Showcase<kStyle>>().corrupt_and_compare(traces);
  EXPECT_GT(failures, traces / 20);
  EXPECT_LT(failures, traces);
}

TEST(FastPath, AgreesWithTheWalkOnLinearLists) { expect_agreement<Style{}>(); }

TEST(FastPath, AgreesWithTheWalkOnLinearListsOfBytes) { expect_agreement<Style{.has_invariant = false}>(); }

TEST(FastPath, AgreesWithTheWalkOnRingsOverAQueue) {
  expect_agreement<Style{.links = Links::ring,
                         .spare = Spare::listed,
                         .reuse = Reuse::fifo,
                         .ties = Ties::before,
                         .has_invariant = false}>();
}

TEST(FastPath, AgreesWithTheWalkOnHalfRingsWhoseNewNodesAreRecognised) {
  expect_agreement<Style{
      .links = Links::half_ring, .spare = Spare::listed, .gives_nodes = false, .order = Order::descending}>();
}

TEST(FastPath, AgreesWithTheWalkOnArraysOverAStack) {
  expect_agreement<Style{
      .spare = Spare::stacked, .reuse = Reuse::lifo, .is_array = true, .has_invariant = false}>();
}

TEST(FastPath, AgreesWithTheWalkOnSuppliedNodesAroundHeaders) {
  expect_agreement<Style{.spare = Spare::supplied, .has_headers = true}>();
}

TEST(FastPath, AgreesWithTheWalkOnAPoolLargeEnoughToBeComparedInParts) {
  expect_agreement<Style{.spare = Spare::listed, .reuse = Reuse::lifo, .capacity = 1500}>(30);
}

TEST(FastPath, AgreesWithTheWalkOnASmallPoolThatIsReadWhereItsBytesChange) {
  expect_agreement<Style{.spare = Spare::listed, .is_computed = true}>();
}

TEST(FastPath, AgreesWithTheWalkOnALargePoolThatIsReadWhereItsBytesChange) {
  expect_agreement<Style{.capacity = 700, .is_computed = true}>(40);
}

}  // namespace
}  // namespace listcheck::detail
