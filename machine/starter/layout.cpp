#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "machine/starter/proposal.hpp"

namespace listcheck::detail {
namespace {

using namespace meaning;
using Use = Name::Use;

// The name that `fits` best: of the family, plain in meaning, and with no further words; then the first.
template <class Predicate>
const Name* best_name(const Survey& survey, Use use, Predicate fits) {
  const auto demerit = [](const Name& name) {
    return (name.in_family ? 0 : 8) + (name.has(kVague) ? 4 : 0) +
           std::min<std::size_t>(name.subjects.size(), 3);
  };
  const Name* best = nullptr;
  for (const Name& name : survey.names) {
    if (name.use == use && fits(name) && (best == nullptr || demerit(name) < demerit(*best))) best = &name;
  }
  return best;
}

const Name* named(const Survey& survey, Use use, Meanings any, Meanings none = 0) {
  return best_name(survey, use, [&](const Name& name) { return name.has(any) && !name.has(none); });
}

const Name* head_of(const Survey& survey) { return named(survey, Use::variable, kFront, kFree | kHigh); }

class Layout {
 public:
  Layout(const Survey& survey, ModelKind model, Sheet& sheet)
      : survey_(survey),
        model_(model),
        sheet_(sheet),
        node_(survey.built_in("node")),
        head_(head_of(survey)) {
    // An array has room for several links; a smaller variable called `next` is a temporary.
    const Name* array = best_name(survey, Use::variable, [](const Name& name) {
      return name.has(kNext) && !name.has(kFree | kHigh) && (name.extent == 0 || name.extent > 2);
    });
    const Name* offset = named(survey, Use::number, kNext, kHigh | kCapacity | kSize);
    in_arrays_ = array != nullptr && (offset == nullptr || (array->in_family && !offset->in_family));
    next_ = in_arrays_ ? array : offset;
    if (!in_arrays_) pool_ = find_pool();
    has_pointers_ = in_arrays_ ? high_half(*next_) != nullptr : link_width() == 2;
  }

  LayoutFacts write() {
    sheet_.table("nodes");
    if (in_arrays_) {
      write_array_handles();
    } else {
      write_record_handles();
    }
    write_fields();
    const bool several = model_ != ModelKind::pool && write_lists();
    write_free();
    return {has_pointers_, several};
  }

 private:
  bool is_beside_next(const Name& name) const { return next_ != nullptr && name.subjects == next_->subjects; }

  const Name* find_pool() const {
    const auto may_be = [](const Name& name) {
      return name.has(kPool | kSeveral) && !name.has(kFront | kBack | kFree | kCount);
    };
    const Name* pool = nullptr;
    const auto merit = [](const Name& name) {
      return std::tuple(name.in_family, name.has(kPool), name.extent == 0, name.extent);
    };
    for (const Name& name : survey_.names) {
      if (name.use == Use::variable && may_be(name) && (pool == nullptr || merit(name) > merit(*pool)))
        pool = &name;
    }
    return pool;
  }

  // In a record, a link is a byte if another field follows at once, or the head is one.
  unsigned link_width() const {
    const auto follows = [&](const Name& name) {
      return is_beside_next(name) && name.value == next_->value + 1 && !name.has(kHigh);
    };
    const bool is_narrow = best_name(survey_, Use::number, follows) != nullptr ||
                           (head_ != nullptr && head_->extent == 1 && high_half(*head_) == nullptr);
    return is_narrow ? 1 : 2;
  }

  const Name* high_half(const Name& low) const {
    return best_name(survey_, low.use, [&](const Name& name) {
      return low.has(kLow) && name.subjects == low.subjects &&
             name.meanings == ((low.meanings & ~kLow) | kHigh);
    });
  }

  // A variable that holds a handle.
  std::string handle_in(const Name& name, bool per_list) const {
    const std::string list = per_list ? " + " + survey_.built_in("list") : "";
    if (const Name* high = high_half(name)) {
      return fmt::format("byte[{}{}] | byte[{}{}] << 8", survey_.spell(name), list, survey_.spell(*high),
                         list);
    }
    if (!has_pointers_) return fmt::format("byte[{}{}]", survey_.spell(name), list);
    return fmt::format("word[{}{}{}]", survey_.spell(name), list, per_list ? " * 2" : "");
  }

  const Name* stride() const {
    return best_name(survey_, Use::number, [&](const Name& name) {
      // sjasmplus gives a struct's name its size.
      const bool is_struct = next_ != nullptr && next_->text.starts_with(name.text + ".");
      return is_struct || (name.has(kSize) && !name.has(kPool | kCapacity) &&
                           (next_ != nullptr ? is_beside_next(name) : name.in_family));
    });
  }

  // Nothing where a record's address is not known.
  std::string field(const Name& name, bool is_link) const {
    if (in_arrays_) return fmt::format("byte[{} + {}]", survey_.spell(name), node_);
    if (has_pointers_)
      return fmt::format("{}[{} + {}]", is_link ? "word" : "byte", node_, survey_.spell(name));
    if (pool_ == nullptr || stride() == nullptr) return {};
    return fmt::format("byte[{} + {} * {} + {}]", survey_.spell(*pool_), node_, survey_.spell(*stride()),
                       survey_.spell(name));
  }

  void write_array_handles() {
    const std::uint32_t slots = next_->extent;
    const Name* null = null_name();
    const Name* capacity = best_name(survey_, Use::number, [&](const Name& name) {
      return slots != 0 && name.value == slots && name.has(kCapacity | kCount | kSize | kSeveral);
    });
    const bool uses_slot_zero = null != nullptr && null->value != 0 && !has_pointers_;
    if (uses_slot_zero) {
      sheet_.put("first", "0");
    } else {
      sheet_.ask("first", "the lowest handle: 0, or 1 if slot 0 stands for null");
    }
    if (uses_slot_zero && capacity != nullptr) {
      sheet_.put_text("count", survey_.spell(*capacity), "the capacity");
    } else if (slots > 1 && slots <= 0x100) {
      sheet_.ask("count", fmt::format("the capacity: {} has room for {}, or {} without slot 0", next_->text,
                                      slots, slots - 1));
    } else {
      sheet_.ask("count", "the capacity: how many nodes can be live at once");
    }
    write_null();
  }

  const Name* null_name() const {
    return best_name(survey_, Use::number,
                     [](const Name& name) { return name.meanings == kNull && name.in_family; });
  }

  void write_null() {
    if (const Name* null = null_name()) {
      sheet_.put_text("null",
                      survey_.spell(*null) + (null->value == 0xFFFF && !has_pointers_ ? " & $FF" : ""));
    } else {
      sheet_.ask("null", "the link that ends a list, such as 0 or 0xFF");
    }
  }

  void write_record_handles() {
    const Name* size = stride();
    if (!has_pointers_) {
      sheet_.ask("first", "the lowest handle: 0, or 1 if slot 0 stands for null");
    } else if (pool_ != nullptr) {
      sheet_.put_text("first", survey_.spell(*pool_),
                      "the first node's address; an index if links are indices");
    } else {
      sheet_.ask("first", "the first node's address; its index if links are indices");
    }
    if (has_pointers_ && size != nullptr) sheet_.put_text("stride", survey_.spell(*size));
    if (has_pointers_ && size == nullptr)
      sheet_.ask("stride", "a node's size in bytes; 1 if links are indices");
    write_record_count(size);
    if (!has_pointers_) write_null();
  }

  void write_record_count(const Name* size) {
    const std::uint32_t room = pool_ != nullptr ? pool_->extent : 0;
    const Name* capacity = best_name(survey_, Use::number, [&](const Name& name) {
      if (!name.has(kCapacity | kCount | kPool) || &name == size || name.value == 0) return false;
      const bool fills_pool = size != nullptr && std::uint32_t{name.value} * size->value == room;
      return fills_pool || (pool_ != nullptr && name.subjects == pool_->subjects);
    });
    if (capacity != nullptr && has_pointers_) {
      sheet_.put_text("count", survey_.spell(*capacity), "the capacity");
    } else if (room != 0) {
      sheet_.ask("count", fmt::format("the capacity: {} has room for {} bytes", pool_->text, room));
    } else {
      sheet_.ask("count", "the capacity: how many nodes can be live at once");
    }
  }

  const Name* field_named(Meanings any) const {
    return best_name(survey_, in_arrays_ ? Use::variable : Use::number, [&](const Name& name) {
      const bool has_room = !in_arrays_ || name.extent == 0 || name.extent > 2;
      return is_beside_next(name) && name.has(any) && !name.has(kFront | kBack | kFree | kHigh | kCount) &&
             has_room;
    });
  }

  void write_fields() {
    const std::string example = fmt::format("such as \"word[{0} + 2]\" or \"byte[links + {0}]\"", node_);
    // Split links are addresses or wide indices, and the names do not say how either finds its slot.
    const auto known = [&](const Name* name, bool is_link) {
      return name == nullptr || (in_arrays_ && has_pointers_) ? std::string() : field(*name, is_link);
    };
    if (const std::string next = known(next_, true); !next.empty()) {
      sheet_.put_text("next", next);
    } else if (model_ != ModelKind::pool || next_ != nullptr) {
      sheet_.ask("next",
                 "a node's link, " + (next_ != nullptr ? "from " + next_->text + ", " : "") + example);
    }
    if (const std::string prev = known(field_named(kPrev), true); !prev.empty()) {
      sheet_.put_text("prev", prev);
    } else if (next_ == nullptr && model_ == ModelKind::lists) {
      sheet_.offer("prev", fmt::format("word[{} + 2]", node_), "if nodes link backward too");
    }
    if (model_ == ModelKind::map) {
      const Name* key = field_named(kKey);
      sheet_.ask("key", key != nullptr ? "a node's key, from " + key->text + "; add key_bits = 16 for a word"
                                       : "a node's key; add key_bits = 16 for a word");
    }
    if (model_ != ModelKind::pool) write_value(known(value_field(), false));
    if (const std::string used = known(field_named(kUsed), false); !used.empty())
      sheet_.offer("used", used, "if it is 0 just for free nodes");
    if (const Name* total = named(survey_, Use::variable, kCount | kSize, kFree);
        total != nullptr && total->in_family) {
      sheet_.offer("live_count", "byte[" + survey_.spell(*total) + "]", "if it counts the live nodes");
    }
  }

  // Failing a telling name, any other array of the family.
  const Name* value_field() const {
    if (const Name* value = field_named(kValue); value != nullptr || !in_arrays_) return value;
    return best_name(survey_, Use::variable, [&](const Name& name) {
      const bool fits = is_beside_next(name) ? name.extent == 0 || name.extent >= next_->extent
                                             : name.in_family && name.extent == next_->extent;
      return name.meanings == 0 && fits;
    });
  }

  void write_value(const std::string& value) {
    sheet_.offer("value",
                 value.empty()
                     ? fmt::format(fmt::runtime(in_arrays_ ? "byte[values + {}]" : "byte[{} + 4]"), node_)
                     : value,
                 "where a new node's value is kept, if it has one");
  }

  // Gives whether there are several.
  bool write_lists() {
    sheet_.table("lists");
    const bool several = model_ == ModelKind::map ||
                         (head_ != nullptr && head_->has(kSeveral | kRoot) && head_->extent != head_width());
    if (several) {
      const bool has_room = head_ != nullptr && head_->extent != 0;
      sheet_.ask("count", has_room ? fmt::format("how many lists: {} has room for {} heads", head_->text,
                                                 head_->extent / head_width())
                                   : "how many lists");
    }
    if (head_ == nullptr || head_->has(kVague)) {
      sheet_.ask("head", head_ != nullptr
                             ? "a list's first node, perhaps from " + head_->text
                             : "the first node, such as \"byte[head]\" or \"word[heads + list * 2]\"");
    } else {
      sheet_.put_text("head", handle_in(*head_, several));
    }
    const Name* tail = best_name(survey_, Use::variable, [&](const Name& name) {
      return head_ != nullptr && name.has(kBack) && !name.has(kFree | kHigh) &&
             name.subjects == head_->subjects;
    });
    if (tail != nullptr) sheet_.put_text("tail", handle_in(*tail, several));
    if (model_ == ModelKind::map)
      sheet_.ask("bucket", "the list that a key belongs in, such as \"key & 15\"");
    return several;
  }

  unsigned head_width() const { return has_pointers_ && high_half(*head_) == nullptr ? 2 : 1; }

  void write_free() {
    const auto free_variable = [&](Meanings any, Meanings none) {
      return best_name(survey_, Use::variable, [&](const Name& name) {
        return name.has(kFree) && (any == 0 || name.has(any)) && !name.has(none | kHigh);
      });
    };
    const Name* head = free_variable(0, kBack | kCount | kSize | kStack);
    const Name* stack = free_variable(kStack, 0);
    if (head == nullptr && stack == nullptr) {
      sheet_.offer_table("free");
      sheet_.offer("kind", "caller",
                   "if callers supply the nodes; \"list\" with head, or \"stack\" with size and entry");
      return;
    }
    sheet_.table("free");
    if (stack != nullptr || head->has(kSeveral | kCapacity)) {
      sheet_.put_text("kind", "stack");
      sheet_.ask("size", "how many nodes are free, such as \"byte[free_count]\"");
      sheet_.ask("entry", "the free node at an index, such as \"byte[free_stack + index]\"");
      return;
    }
    sheet_.put_text("kind", "list");
    sheet_.put_text("head", handle_in(*head, false));
    if (const Name* tail = free_variable(kBack, 0)) sheet_.put_text("tail", handle_in(*tail, false));
    if (model_ == ModelKind::pool && next_ == nullptr)
      sheet_.ask("next", "a free node's link, such as \"word[node]\"");
  }

  const Survey& survey_;
  ModelKind model_;
  Sheet& sheet_;
  std::string node_;
  const Name* head_;
  const Name* next_ = nullptr;
  const Name* pool_ = nullptr;
  bool in_arrays_ = false;
  bool has_pointers_ = false;
};

}  // namespace

ModelKind guess_model(const Survey& survey) {
  const Name* head = head_of(survey);
  Meanings family = 0;
  bool only_allocates = true;
  for (const Name& name : survey.names) {
    if (!name.in_family) continue;
    family |= name.meanings;
    if (name.use == Use::routine && name.has(kAdd | kPop) && !name.has(kAllocate)) only_allocates = false;
  }
  if ((family & kMap) != 0 || ((family & kKey) != 0 && (family & kFind) != 0)) return ModelKind::map;
  const bool has_list = head != nullptr && (head->in_family || head->has(kUsed));
  return !has_list && only_allocates && (family & kAllocate) != 0 ? ModelKind::pool : ModelKind::lists;
}

LayoutFacts propose_layout(const Survey& survey, ModelKind model, Sheet& sheet) {
  return Layout(survey, model, sheet).write();
}

}  // namespace listcheck::detail
