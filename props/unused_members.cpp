#include "props/unused_members.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/operations.hpp"

namespace listcheck::detail {
namespace {

class UnusedMembers {
 public:
  UnusedMembers(const SubjectSpec& subject, const Shape& shape, const CommonMembers& members,
                const AdapterExtras& extras)
      : subject_(subject), shape_(shape), members_(members), extras_(extras) {}

  std::vector<std::string> list() {
    results();
    fields();
    contents();
    other_members();
    handles();
    settings();
    misuse();
    return std::move(lines_);
  }

 private:
  static constexpr Shape kDefault{};

  bool is(ModelKind model) const { return subject_.model == model; }
  bool any_operation(auto test) const {
    return std::any_of(subject_.operations.begin(), subject_.operations.end(), test);
  }
  void unused_if(bool is_unused, std::string_view name, std::string_view why) {
    if (is_unused) lines_.push_back(fmt::format("{} is unused: {}", name, why));
  }

  void results() {
    for (const std::string& name : extras_.unread_results) {
      lines_.push_back(
          fmt::format("the result of {} is right; it is unchecked, since it could mean several things "
                      "(ops.add says which)",
                      name));
    }
  }

  void fields() {
    constexpr std::pair<Field, std::string_view> kOfLists[] = {{Field::prev, "prev()"},
                                                               {Field::head, "head()"},
                                                               {Field::tail, "tail()"},
                                                               {Field::size, "size()"},
                                                               {Field::entry, "entry()"}};
    for (const auto& [field, name] : kOfLists)
      unused_if(is(ModelKind::pool) && subject_.has(field), name, "a pool has no lists");
    const bool links_free_nodes = subject_.free == FreeKind::list && subject_.free_link() == Field::next;
    if (subject_.has(Field::next) && !links_free_nodes) {
      unused_if(is(ModelKind::pool), "next()", "a pool has no lists, and no free list is linked by it");
      unused_if(!is(ModelKind::pool) && subject_.has(Field::entry), "next()", "entry() gives the lists");
    }
    unused_if(subject_.has(Field::free_entry) && subject_.free != FreeKind::stack, "free_entry()",
              "free_head() gives the free nodes");
    if (subject_.has(Field::next) && subject_.has(Field::entry) && links_free_nodes && !is(ModelKind::pool))
      lines_.emplace_back("next() is unchecked in live nodes: entry() gives the lists");
  }

  void contents() {
    if (subject_.has(Field::key) && !is(ModelKind::map))
      lines_.emplace_back("key() is 0 in every live node: only a map is given keys");
    if (subject_.has(Field::value) && is(ModelKind::pool) && !subject_.value_from_subject)
      lines_.emplace_back("value() is 0 in every live node: a pool is given no values");
  }

  void other_members() {
    const bool shows_buckets =
        subject_.has(Field::head) || subject_.has(Field::tail) || subject_.has(Field::size);
    if (is(ModelKind::map) && subject_.lists > 1 && !shows_buckets)
      lines_.emplace_back("bucket() is unchecked: no head, tail or size shows which bucket holds a node");
    unused_if(extras_.has_free_null && subject_.free != FreeKind::list, "free_null()",
              "there is no free list");
    unused_if(members_.bucket != nullptr && !is(ModelKind::map), "bucket()", "it is for a map");
    unused_if(members_.bucket != nullptr && is(ModelKind::map) && subject_.lists == 1, "bucket()",
              "shape.lists is 1");
    unused_if(subject_.counts_destructions && !is(ModelKind::map), "destructions()", "it is for a map");
    if (subject_.counts_destructions && is(ModelKind::map) && subject_.duplicates == Duplicates::replace)
      lines_.emplace_back("destructions() is unchecked after insert, which may replace an object");
  }

  void handles() {
    const bool counts_handles = !extras_.has_pointers && !extras_.has_handle;
    const char* why = extras_.has_handle ? "handle() gives the nodes" : "the handles are pointers";
    unused_if(!counts_handles && shape_.first != kDefault.first, "shape.first", why);
    unused_if(!counts_handles && shape_.stride != kDefault.stride, "shape.stride", why);
    unused_if(extras_.has_pointers && extras_.has_null && shape_.null != kDefault.null, "shape.null",
              "null() ends the lists");
  }

  void settings() {
    const bool has_next = subject_.has(Field::next) && !subject_.has(Field::entry);
    const bool shows_ends = subject_.has(Field::prev) || (shape_.links == Links::ring && has_next);
    unused_if(shape_.links != kDefault.links && (is(ModelKind::pool) || !shows_ends), "shape.links",
              is(ModelKind::pool) ? "a pool has no lists" : "no link joins a list's two ends");

    const bool sorts = any_operation(follows_order);
    unused_if(!sorts && shape_.order != kDefault.order, "shape.order", "there is no insert_sorted or sort");
    unused_if(!sorts && shape_.ties != kDefault.ties, "shape.ties", "there is no insert_sorted or sort");

    unused_if(!is(ModelKind::map) && shape_.duplicates != kDefault.duplicates, "shape.duplicates",
              "it is for a map");
    unused_if(!is(ModelKind::map) && shape_.key_bits != kDefault.key_bits, "shape.key_bits",
              "it is for a map");
    unused_if(is(ModelKind::pool) && shape_.value_bits != kDefault.value_bits, "shape.value_bits",
              "a pool is given no values");
    const bool has_tail =
        (!is(ModelKind::pool) && subject_.has(Field::tail)) || subject_.has(Field::free_tail);
    unused_if(shape_.allow_stale_tail && !has_tail, "shape.allow_stale_tail", "no list has a tail");
  }

  void misuse() {
    if (shape_.tolerates == Misuse::none) return;
    const auto tolerant = std::find_if(subject_.operations.begin(), subject_.operations.end(),
                                       [](const Operation& each) { return each.tolerates != Misuse::none; });
    if (tolerant == subject_.operations.end())
      return unused_if(true, "shape.tolerates", "it is for remove(list, node) and free(node)");
    const bool lacks_lists = tolerant->survives(Misuse::wrong_list) && subject_.lists == 1;
    unused_if(lacks_lists, "Misuse::wrong_list", "there is no other list");
    if (lacks_lists && shape_.tolerates == Misuse::wrong_list) return;
    if (tolerant->has_failed)
      lines_.push_back(fmt::format("the result of {} is unchecked after tolerated misuse", tolerant->name));
    if (members_.ensures != nullptr) lines_.emplace_back("ensures() is unchecked after tolerated misuse");
  }

  const SubjectSpec& subject_;
  const Shape& shape_;
  const CommonMembers& members_;
  const AdapterExtras& extras_;
  std::vector<std::string> lines_;
};

}  // namespace

std::vector<std::string> unused_members(const SubjectSpec& subject, const Shape& shape,
                                        const CommonMembers& members, const AdapterExtras& extras) {
  return UnusedMembers(subject, shape, members, extras).list();
}

}  // namespace listcheck::detail
