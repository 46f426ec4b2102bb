#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <set>

#include "machine/descriptor/reading.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr Number kLeastHandle = std::numeric_limits<std::int32_t>::min();
constexpr Number kMostHandle = std::numeric_limits<std::int32_t>::max();
constexpr std::size_t kMostReserved = 1024;

constexpr std::array kListLinks{Field::next, Field::prev, Field::head, Field::tail};
constexpr std::array kFreeLinks{Field::free_next, Field::free_prev, Field::free_head, Field::free_tail};

std::string shown(Number handle) {
  return handle > 9 ? fmt::format("{} (${:X})", handle, handle) : std::to_string(handle);
}

class HandleReader {
 public:
  explicit HandleReader(DescriptorReading& reading)
      : names_(reading.names),
        descriptor_(reading.descriptor),
        spec_(descriptor_.spec),
        handles_(descriptor_.handles),
        nodes_(reading.top.find("nodes"), kNodesKeys),
        free_(reading.top.find("free"), kFreeKeys) {}

  void read() {
    read_nulls();
    read_nodes();
    check_nulls();
    check_widths();
  }

 private:
  bool has(Field field) const { return descriptor_.field(field).has_value(); }

  bool has_any(std::span<const Field> fields) const {
    return std::any_of(fields.begin(), fields.end(), [this](Field field) { return has(field); });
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
    nulls_.assign(spec_.lists, 0);
    bool by_list = false;
    if (const TomlEntry* null = nodes_.find("null")) {
      const Expression expression = names_.formula(*null, {.variables = {slot::kList}}).value;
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

  bool is_node(Number handle) const { return usable_.contains(handle); }

  void add_node(const TomlEntry& entry, Number handle) {
    if (!usable_.insert(in_range(entry, handle)).second)
      fail(entry, fmt::format("'handle' gives {} twice, the second time for the index {}", shown(handle),
                              handles_.nodes.size()));
    handles_.nodes.push_back(to_word(handle));
  }

  void list_nodes(const TomlEntry& handle) {
    nodes_.forbid({"first", "stride"}, "cannot stand beside 'handle', which lists the nodes itself");
    const Expression expression = names_.formula(handle, {.variables = {slot::kIndex}}).value;
    if (expression.size() * spec_.capacity > kMostFieldTerms)
      fail(handle, "'handle' is too long for so many nodes");
    FixedSlots slots{};
    for (; slots[slot::kIndex] < spec_.capacity; ++slots[slot::kIndex])
      add_node(handle, names_.evaluate(handle, expression, slots));
    no_node_ = *usable_.begin() - 1;
  }

  void count_nodes() {
    const TomlEntry* given = nodes_.find("stride");
    const Number stride = given != nullptr ? read_handle(*given) : 1;
    if (stride == 0) fail(*given, "'stride' is 0, so every node would have the same handle");
    const bool zero_is_null =
        (has_any(kListLinks) && nulls_[0] == 0) || (has_any(kFreeLinks) && free_null_ == 0);
    given = nodes_.find("first");
    const Number first = given != nullptr ? read_handle(*given) : zero_is_null ? 1 : 0;
    const TomlEntry& count = *nodes_.find("count");
    in_range(count, first + (spec_.capacity - 1) * stride);
    for (std::uint32_t index = 0; index < spec_.capacity; ++index) add_node(count, first + index * stride);
    no_node_ = first - stride;
  }

  void read_nodes() {
    const TomlEntry* listed = nodes_.find("handle");
    listed != nullptr ? list_nodes(*listed) : count_nodes();
    for (const TomlEntry& entry : items_of(nodes_.find("reserved"))) {
      const Number handle = read_handle(entry);
      if (is_node(handle))
        fail(entry, fmt::format("the reserved {} is also a usable node; {}", shown(handle), extent()));
      const auto reserved = handles_.nodes.begin() + spec_.capacity;
      if (std::find(reserved, handles_.nodes.end(), to_word(handle)) != handles_.nodes.end()) continue;
      if (++spec_.reserved > kMostReserved) fail_past_limit(entry, "reserved nodes", kMostReserved);
      handles_.nodes.push_back(to_word(handle));
    }
  }

  std::string extent() const {
    return fmt::format("{} and 'count' give the nodes {} to {}",
                       nodes_.find("handle") != nullptr ? "'handle'" : "'first', 'stride'",
                       shown(descriptor_.handle(0)), shown(descriptor_.handle(spec_.capacity - 1)));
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
      const bool must_say = written != nullptr || operation.growth == Growth::looks;
      return operation.survives(Misuse::null) || (must_say && operation.has_result && !operation.has_failed);
    };
    const bool matters =
        has_any(kListLinks) || std::any_of(spec_.operations.begin(), spec_.operations.end(), compares_null);
    for (const Number null : nulls_) {
      if (matters && is_node(null)) null_is_node(written, null);
      // Where nothing means null, no node must be taken for it.
      handles_.nulls.push_back(to_word(is_node(null) ? no_node_ : null));
    }
    if (spec_.free != FreeKind::list || !free_null_) return;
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
    for (const Field field : kHandleFields) {
      check_holds(field, *usable_.begin(), "the first node");
      check_holds(field, *usable_.rbegin(), "the last node");
    }
    for (const Number null : nulls_) {
      check_holds(Field::head, null, "'null'");
      if (spec_.links != Links::ring) check_holds(Field::next, null, "'null'");
    }
    if (free_null_) check_holds(Field::free_head, *free_null_, "'null'");
    if (!spec_.value_from_subject) {
      check_holds(Field::value, static_cast<Number>(all_ones(spec_.value_bits)),
                  "the largest of 'value_bits'");
    }
    check_holds(Field::key, static_cast<Number>(all_ones(spec_.key_bits)), "the largest of 'key_bits'");
  }

  Names& names_;
  Descriptor& descriptor_;
  SubjectSpec& spec_;
  Handles& handles_;
  const Table nodes_, free_;
  std::set<Number> usable_;
  Number no_node_ = 0;
  std::vector<Number> nulls_;
  std::optional<Number> free_null_;
};

}  // namespace

void read_handles(DescriptorReading& reading) { HandleReader(reading).read(); }

}  // namespace listcheck::detail
