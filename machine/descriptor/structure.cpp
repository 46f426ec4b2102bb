#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include <listcheck/detail/actions.hpp>
#include "machine/descriptor/reading.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr Number kLeastHandle = std::numeric_limits<std::int32_t>::min();
constexpr Number kMostHandle = std::numeric_limits<std::int32_t>::max();
constexpr Number kMostBits = 32;
constexpr std::size_t kMostReserved = 1024;
// Of all fields, their terms times their cells. It bounds the time and memory that reading them takes.
constexpr std::size_t kMostFieldTerms = std::size_t{1} << 25;
constexpr std::size_t kMostFieldBytes = 3 * std::size_t{kMostEntries};

constexpr std::array kListLinks{Field::next, Field::prev, Field::head, Field::tail};
constexpr std::array kFreeLinks{Field::free_next, Field::free_prev, Field::free_head, Field::free_tail};

const Place kOfNode{.variables = {slot::kNode}, .yielding = {slot::kIndex}};
const Place kOfList{.variables = {slot::kList}};

std::string shown(Number handle) {
  return handle > 9 ? fmt::format("{} (${:X})", handle, handle) : std::to_string(handle);
}

class StructureReader {
 public:
  explicit StructureReader(DescriptorReading& reading)
      : names_(reading.names),
        descriptor_(reading.descriptor),
        description_(descriptor_.description),
        handles_(descriptor_.handles),
        nodes_(reading.top.find("nodes"), kNodesKeys),
        lists_(reading.top.find("lists"), kListsKeys),
        free_(reading.top.find("free"), kFreeKeys) {}

  void read() {
    read_nodes();
    read_lists();
    read_free();
    drop_idle_links();
    read_nulls();
    read_handles();
    check_nulls();
    check_widths();
    check_size();
  }

 private:
  bool has(Field field) const { return descriptor_.field(field).has_value(); }

  bool has_any(std::span<const Field> fields) const {
    return std::any_of(fields.begin(), fields.end(), [this](Field field) { return has(field); });
  }

  void read_field(const TomlEntry* entry, Field field, const Place& place) {
    if (entry != nullptr) descriptor_.field(field) = names_.formula(*entry, place);
  }

  void read_nodes() {
    const TomlEntry& count = nodes_.require("count", "how many nodes there are");
    description_.capacity = static_cast<std::uint32_t>(names_.number_in(count, 1, kMostNodes));
    if (description_.model != ModelKind::map)
      nodes_.forbid({"key", "key_bits"}, "is only for model = \"map\"");
    read_field(nodes_.find("next"), Field::next, kOfNode);
    read_field(nodes_.find("prev"), Field::prev, kOfNode);
    read_field(nodes_.find("value"), Field::value, kOfNode);
    read_field(nodes_.find("key"), Field::key, kOfNode);
    read_field(nodes_.find("used"), Field::used, kOfNode);
    read_field(nodes_.find("live_count"), Field::live_count, {});
    if (const TomlEntry* bits = nodes_.find("value_bits"))
      description_.value_bits = names_.number_in(*bits, 1, kMostBits);
    if (const TomlEntry* bits = nodes_.find("key_bits"))
      description_.key_bits = names_.number_in(*bits, 1, kMostBits);
    if (const TomlEntry* from = nodes_.find("value_from")) {
      description_.value_from_subject = choose<bool>(*from, {"model", "subject"});
      if (description_.value_from_subject) nodes_.require("value", "value_from = \"subject\" reads it");
    }
    // `alloc` is given no value.
    if (description_.model == ModelKind::pool && has(Field::value)) description_.value_from_subject = true;
  }

  void read_lists() {
    if (description_.model == ModelKind::pool) {
      if (lists_)
        throw Mistake{lists_.line(),
                      "a pool has no [lists]; describe its free list in [free], or write model = \"lists\""};
      return;
    }
    if (const TomlEntry* count = lists_.find("count"))
      description_.lists = names_.number_in(*count, 1, kMostLists);
    read_field(lists_.find("size"), Field::size, kOfList);
    const TomlEntry* kind = lists_.find("kind");
    if (kind != nullptr && choose<bool>(*kind, {"linked", "array"})) {
      lists_.forbid({"head", "tail", "shape"}, "is for linked lists, and these have kind = \"array\"");
      lists_.require("size", "how many entries an array holds");
      read_field(&lists_.require("entry", "the node at 'index' of 'list'"), Field::entry,
                 {.variables = {slot::kList, slot::kIndex}});
      if (std::size_t{description_.lists} * description_.capacity > kMostEntries) {
        fail(*kind, "array lists times nodes is past the limit of " + with_commas(kMostEntries));
      }
    } else {
      lists_.forbid({"entry"}, "needs kind = \"array\"");
      read_field(lists_.find("head"), Field::head, kOfList);
      read_field(lists_.find("tail"), Field::tail, kOfList);
      if (const TomlEntry* shape = lists_.find("shape")) {
        description_.links = choose<Links>(*shape, {"linear", "ring", "half-ring"});
      }
    }
    if (description_.model == ModelKind::map) return read_buckets();
    lists_.forbid({"bucket", "duplicates"}, "is only for model = \"map\"");
    if (const TomlEntry* order = lists_.find("order"))
      description_.order = choose<Order>(*order, {"ascending", "descending"});
    if (const TomlEntry* ties = lists_.find("ties"))
      description_.ties = choose<Ties>(*ties, {"after", "before"});
  }

  void read_buckets() {
    lists_.forbid({"order", "ties"}, "is for insert_sorted; the order within a map's bucket is free");
    if (description_.lists > 1) lists_.require("bucket", "which list a key goes to, such as \"key & 15\"");
    if (const TomlEntry* bucket = lists_.find("bucket"))
      descriptor_.bucket = names_.formula(*bucket, {.variables = {slot::kKey}});
    if (const TomlEntry* duplicates = lists_.find("duplicates")) {
      description_.duplicates = choose<Duplicates>(*duplicates, {"refuse", "replace"}, 1);
    }
  }

  void read_free() {
    if (description_.free == FreeKind::caller) {
      return free_.forbid({"head", "tail", "next", "prev", "size", "entry", "null", "reuse"},
                          "means nothing when the caller supplies the nodes");
    }
    if (const TomlEntry* reuse = free_.find("reuse"))
      description_.reuse = choose<Reuse>(*reuse, {"lifo", "fifo"}, 1);
    read_field(free_.find("size"), Field::free_size, {});
    if (description_.free == FreeKind::stack) {
      free_.forbid({"head", "tail", "next", "prev", "null"},
                   "is for kind = \"list\"; a free stack has 'size' and 'entry'");
      free_.require("size", "how many nodes the stack holds");
      read_field(&free_.require("entry", "the node at 'index', from the bottom"), Field::free_entry,
                 {.variables = {slot::kIndex}});
    } else if (description_.free == FreeKind::list) {
      free_.forbid({"entry"}, "is for kind = \"stack\"");
      if (!has(Field::next)) free_.require("next", "the link between free nodes, here or in [nodes]");
      read_field(&free_.require("head", "the first free node"), Field::free_head, {});
      read_field(free_.find("tail"), Field::free_tail, {});
      read_field(free_.find("next"), Field::free_next, kOfNode);
      read_field(free_.find("prev"), Field::free_prev, kOfNode);
    }
  }

  // Where live nodes are not linked, `next` can only serve the free list.
  void drop_idle_links() {
    if (description_.model != ModelKind::pool && !has(Field::entry)) return;
    if (description_.free == FreeKind::list && !has(Field::free_next)) {
      descriptor_.field(Field::free_next) = descriptor_.field(Field::next);
    } else if (has(Field::entry)) {
      nodes_.forbid({"next", "prev"}, "links nothing: the lists have kind = \"array\"");
    }
    descriptor_.field(Field::next).reset();
    descriptor_.field(Field::prev).reset();
  }

  Number in_range(const TomlEntry& entry, Number handle) const {
    if (handle < kLeastHandle || handle > kMostHandle) {
      fail(entry, fmt::format("{} gives {}, which is too large for a handle", in_quotes(entry.key), handle));
    }
    return handle;
  }

  Number read_handle(const TomlEntry& entry) {
    return in_range(entry, names_.number(entry, scalar_of(entry)));
  }

  void read_nulls() {
    nulls_.assign(description_.lists, 0);
    bool by_list = false;
    if (const TomlEntry* null = nodes_.find("null")) {
      const Expression expression = names_.formula(*null, kOfList).value;
      by_list = expression.uses(slot::kList);
      if (expression.size() * nulls_.size() > kMostFieldTerms)
        fail(*null, "'null' is too long for so many lists");
      for (std::uint32_t list = 0; list < nulls_.size(); ++list) {
        nulls_[list] = in_range(*null, names_.evaluate(*null, expression, {list}));
      }
    }
    if (!by_list) free_null_ = nulls_[0];
    if (const TomlEntry* null = free_.find("null")) free_null_ = read_handle(*null);
  }

  bool is_node(Number handle) const {
    const Number distance = handle - descriptor_.first;
    return distance % descriptor_.stride == 0 && distance / descriptor_.stride >= 0 &&
           distance / descriptor_.stride < description_.capacity;
  }

  void read_handles() {
    if (const TomlEntry* stride = nodes_.find("stride")) {
      descriptor_.stride = read_handle(*stride);
      if (descriptor_.stride == 0) fail(*stride, "'stride' is 0, so every node would have the same handle");
    }
    const bool zero_is_null =
        (has_any(kListLinks) && nulls_[0] == 0) || (has_any(kFreeLinks) && free_null_ == 0);
    const TomlEntry* first = nodes_.find("first");
    descriptor_.first = first != nullptr ? read_handle(*first) : zero_is_null ? 1 : 0;
    in_range(*nodes_.find("count"), last());
    for (std::uint32_t index = 0; index < description_.capacity; ++index) {
      handles_.nodes.push_back(to_word(descriptor_.first + index * descriptor_.stride));
    }
    for (const TomlEntry& entry : items_of(nodes_.find("reserved"))) {
      const Number handle = read_handle(entry);
      if (is_node(handle))
        fail(entry, fmt::format("the reserved {} is also a usable node; {}", shown(handle), extent()));
      const auto reserved = handles_.nodes.begin() + description_.capacity;
      if (std::find(reserved, handles_.nodes.end(), to_word(handle)) != handles_.nodes.end()) continue;
      if (++description_.reserved > kMostReserved) {
        fail(entry, "more reserved nodes than the limit of " + with_commas(kMostReserved));
      }
      handles_.nodes.push_back(to_word(handle));
    }
  }

  Number last() const { return descriptor_.first + (description_.capacity - 1) * descriptor_.stride; }

  std::string extent() const {
    return fmt::format("'first', 'stride' and 'count' give the nodes {} to {}", shown(descriptor_.first),
                       shown(last()));
  }

  [[noreturn]] void null_is_node(const TomlEntry* null, Number handle) const {
    const TomlEntry* first = nodes_.find("first");
    fail(null != nullptr    ? *null
         : first != nullptr ? *first
                            : *nodes_.find("count"),
         fmt::format("'null' is {}{}, which is also a node; {}", shown(handle),
                     null != nullptr ? "" : " by default", extent()));
  }

  void check_nulls() {
    const TomlEntry* written = nodes_.find("null");
    const auto compares_null = [&](const Operation& operation) {
      const bool must_say = written != nullptr || facts(operation.action).effect == Effect::looks;
      return operation.survives(Misuse::null) || (must_say && operation.has_result && !operation.has_failed);
    };
    const bool matters = has_any(kListLinks) || std::any_of(description_.operations.begin(),
                                                            description_.operations.end(), compares_null);
    for (const Number null : nulls_) {
      if (matters && is_node(null)) null_is_node(written, null);
      // Where nothing means null, no node must be taken for it.
      const Number no_node = descriptor_.first - descriptor_.stride;
      handles_.nulls.push_back(to_word(is_node(null) ? no_node : null));
    }
    if (description_.free != FreeKind::list || !free_null_) return;
    if (is_node(*free_null_))
      null_is_node(free_.find("null") != nullptr ? free_.find("null") : written, *free_null_);
    handles_.free_null = to_word(*free_null_);
  }

  // A bare byte[...] or word[...] that cannot hold what belongs there would fail sound code.
  void check_holds(Field field, Number number, std::string_view what) const {
    const unsigned bytes = has(field) ? descriptor_.field(field)->value.load_width() : 0;
    if (bytes == 0 || (number >= 0 && number >> (8 * bytes) == 0)) return;
    const Formula& formula = *descriptor_.field(field);
    throw Mistake{formula.line,
                  fmt::format("{} gives 0 to {}, so it cannot hold {}, which is {}", in_quotes(formula.text),
                              bytes == 1 ? "$FF" : "$FFFF", what, shown(number))};
  }

  void check_widths() const {
    for (const Field field :
         {Field::next, Field::prev, Field::head, Field::tail, Field::entry, Field::free_next,
          Field::free_prev, Field::free_head, Field::free_tail, Field::free_entry}) {
      check_holds(field, descriptor_.first, "the first node");
      check_holds(field, last(), "the last node");
    }
    for (const Number null : nulls_) {
      check_holds(Field::head, null, "'null'");
      if (description_.links != Links::ring) check_holds(Field::next, null, "'null'");
    }
    if (free_null_) check_holds(Field::free_head, *free_null_, "'null'");
    if (!description_.value_from_subject) {
      check_holds(Field::value, static_cast<Number>(all_ones(description_.value_bits)),
                  "the largest of 'value_bits'");
    }
    check_holds(Field::key, static_cast<Number>(all_ones(description_.key_bits)),
                "the largest of 'key_bits'");
  }

  void check_size() {
    std::size_t terms = 0, bytes = 0;
    for (std::size_t i = 0; i < kFieldCount; ++i) {
      const std::optional<Formula>& field = descriptor_.fields[i];
      if (!field) continue;
      description_.widths[i] = sizeof(std::uint32_t);
      const std::size_t cells = description_.cells_of(static_cast<Field>(i));
      terms += cells * field->value.size();
      bytes += cells * field->value.bytes_read();
      if (terms <= kMostFieldTerms && bytes <= kMostFieldBytes) continue;
      throw Mistake{
          field->line,
          fmt::format("over all nodes and lists, the fields are past the limit of {} terms or {} bytes read",
                      with_commas(kMostFieldTerms), with_commas(kMostFieldBytes))};
    }
  }

  Names& names_;
  Descriptor& descriptor_;
  Description& description_;
  Handles& handles_;
  const Table nodes_, lists_, free_;
  std::vector<Number> nulls_;
  std::optional<Number> free_null_;
};

}  // namespace

void read_structure(DescriptorReading& reading) { StructureReader(reading).read(); }

}  // namespace listcheck::detail
