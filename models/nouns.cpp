#include "models/nouns.hpp"

#include "support/text.hpp"

namespace listcheck::detail {
namespace {

std::pair<std::string_view, std::string_view> nouns_of(ModelKind model) {
  switch (model) {
    case ModelKind::sequence: return {"item", "items"};
    case ModelKind::table: return {"entry", "entries"};
    case ModelKind::allocator: return {"block", "blocks"};
    default: return {"node", "nodes"};
  }
}

}  // namespace

std::string_view slot_noun(const SubjectSpec& subject) { return nouns_of(subject.model).first; }

std::string_view slot_nouns(const SubjectSpec& subject) { return nouns_of(subject.model).second; }

std::string counted_slots(std::uint64_t count, const SubjectSpec& subject) {
  return with_commas(count) + " " + std::string(count == 1 ? slot_noun(subject) : slot_nouns(subject));
}

}  // namespace listcheck::detail
