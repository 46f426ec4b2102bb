#include "models/request.hpp"

namespace listcheck::detail {
namespace {

constexpr std::uint32_t kMoreNames = 1024;
constexpr std::uint32_t kNamesInAShortTrace = 16 * kMoreNames;

}  // namespace

// An adopted node, or one of several that a step made.
NodeNames::Given NodeNames::given_otherwise(Word name, const Model& model) {
  const std::uint32_t capacity = model.pool().capacity();
  if (is_adopted(name)) {
    const auto slot = static_cast<Slot>(name);
    if (slot < capacity && model.name_of(slot) != kNullNode) return {adopted_name(slot), slot};
  }
  for (Slot slot = 0; is_of_step(name) && name >= kNextSibling && slot < capacity; ++slot) {
    if (model.name_of(slot) == name) return {model.name_of(slot), slot};
  }
  return {};
}

void NodeNames::make_room(std::uint32_t index) {
  // Address space is cheap, but copying to fresh pages is not, and each child begins anew.
  if (index > kNamesInAShortTrace) given_.reserve(kLongestTrace + kMoreNames);
  given_.resize(index + kMoreNames);
  room_ = given_.size();
}

}  // namespace listcheck::detail
