#include "models/audit.hpp"

#include "models/arena.hpp"

namespace listcheck::detail {
namespace {

constexpr std::uint32_t kMostRemovedKeys = 32;

// A plain step of any operation that fits.
std::optional<Step> any_step(const SubjectSpec& subject, Random& random, auto fits) {
  std::optional<Step> step;
  std::uint32_t seen = 0;
  for (std::size_t index = 0; index < subject.operations.size(); ++index) {
    const Operation& operation = subject.operations[index];
    if (!operation.is_left_out && fits(operation) && random.one_in(++seen)) step = plain_step(subject, index);
  }
  return step;
}

bool frees_one(const Operation& operation) { return operation.growth == Growth::frees_one; }
bool gives_value(const Operation& operation) {
  return operation.gives == Gives::value && operation.has_result;
}

Steps audit_sequence(const SubjectSpec& subject, const Model& model, Random& random) {
  const std::uint32_t size = model.pool().live();
  Steps steps;
  std::optional<Step> step = any_step(subject, random, [](const Operation& each) {
    return gives_value(each) && each.growth == Growth::looks && each.takes(ParameterKind::position);
  });
  for (std::uint32_t position = 0; step && position < size; ++position)
    steps.emplace_back(*step)[Variable::at] = position;
  step =
      any_step(subject, random, [](const Operation& each) { return frees_one(each) && gives_value(each); });
  if (!step) step = any_step(subject, random, frees_one);
  if (step) steps.insert(steps.end(), size + 1, *step);
  return steps;
}

Steps audit_table(const SubjectSpec& subject, const Model& model, Random& random,
                  std::span<const Word> other_keys) {
  std::optional<Step> step = any_step(subject, random, [](const Operation& each) {
    return each.growth == Growth::looks && each.gives == Gives::value;
  });
  if (!step || random.one_in(4)) {
    if (const std::optional<Step> removal = any_step(subject, random, frees_one)) step = removal;
  }
  if (!step) return {};
  const Pool& pool = model.pool();
  Steps steps;
  const auto look_up = [&](Word key) {
    steps.emplace_back(*step)[Variable::key] = key & all_ones(subject.key_bits);
  };
  for (std::uint32_t index = 0; index < pool.live(); ++index) look_up(pool[pool.live_node(index)].key);
  // A key that was held twice outlasts its removal.
  if (frees_one(subject.operations[step->operation])) {
    for (std::uint32_t index = 0; index < pool.live(); ++index) look_up(pool[pool.live_node(index)].key);
  }
  for (std::uint32_t index = 0; index < std::min(pool.capacity() - pool.live(), kMostRemovedKeys); ++index) {
    if (model.name_of(pool.free_node(index)) != kNullNode) look_up(pool[pool.free_node(index)].key);
  }
  for (const Word key : other_keys) look_up(key);
  return steps;
}

// Upward, downward, every other one first, or shuffled.
std::vector<Slot> in_any_order(const Sequence& members, Random& random) {
  std::vector<Slot> blocks(members.begin(), members.end());
  const std::uint32_t order = random.below(4);
  if (order == 1) std::reverse(blocks.begin(), blocks.end());
  for (std::size_t place = 0, half = (blocks.size() + 1) / 2; order == 2 && place < blocks.size(); ++place)
    blocks[place / 2 + place % 2 * half] = members[static_cast<std::ptrdiff_t>(place)];
  for (std::size_t left = blocks.size(); order == 3 && left > 1; --left)
    std::swap(blocks[left - 1], blocks[random.below(left)]);
  return blocks;
}

Steps audit_arena(Subject& subject, const Model& model, Random& random) {
  const SubjectSpec& spec = subject.spec();
  Steps steps;
  if (const std::optional<Step> freeing = any_step(spec, random, frees_one)) {
    for (const Slot slot : in_any_order(model.list(0), random))
      steps.emplace_back(*freeing)[Variable::node] = model.name_of(slot);
  } else if (const auto clearing =
                 any_step(spec, random, [](const Operation& each) { return each.frees(); })) {
    steps.push_back(*clearing);
  }
  if (const auto request = any_step(spec, random, [](const Operation& each) { return each.allocates(); })) {
    steps.emplace_back(*request)[Variable::value] =
        size_offset(largest_promised(subject.handles().arena, spec.arena), spec.arena);
  }
  return steps;
}

}  // namespace

Steps audit_of(Subject& subject, const Model& model, Random& random, std::span<const Word> other_keys) {
  switch (model.kind()) {
    case ModelKind::sequence: return audit_sequence(subject.spec(), model, random);
    case ModelKind::table: return audit_table(subject.spec(), model, random, other_keys);
    case ModelKind::allocator: return audit_arena(subject, model, random);
    default: return {};
  }
}

}  // namespace listcheck::detail
