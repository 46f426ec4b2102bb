
#include "machine/descriptor/reading.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

const Place kOfList{.variables = {slot::kList}};

class StructureReader {
 public:
  explicit StructureReader(DescriptorReading& reading)
      : names_(reading.names),
        descriptor_(reading.descriptor),
        spec_(descriptor_.spec),
        nodes_(reading.top.find("nodes"), kNodesKeys),
        lists_(reading.top.find("lists"), kListsKeys),
        free_(reading.top.find("free"), kFreeKeys) {}

  void read() {
    read_nodes();
    read_lists();
    read_free();
    drop_idle_links();
    measure_fields(descriptor_);
  }

 private:
  bool has(Field field) const { return descriptor_.field(field).has_value(); }

  void read_field(const TomlEntry* entry, Field field, const Place& place) {
    if (entry != nullptr) descriptor_.field(field) = names_.formula(*entry, place);
  }

  void read_nodes() {
    const TomlEntry& count = nodes_.require("count", "how many nodes there are");
    spec_.capacity = static_cast<std::uint32_t>(names_.number_in(count, 1, kMostNodes));
    if (spec_.model != ModelKind::map) nodes_.forbid({"key", "key_bits"}, "is only for model = \"map\"");
    read_field(nodes_.find("next"), Field::next, kOfNode);
    read_field(nodes_.find("prev"), Field::prev, kOfNode);
    read_field(nodes_.find("value"), Field::value, kOfNode);
    read_field(nodes_.find("key"), Field::key, kOfNode);
    read_field(nodes_.find("used"), Field::used, kOfNode);
    read_field(nodes_.find("live_count"), Field::live_count, {});
    read_limits(nodes_, names_, spec_);
    if (const TomlEntry* from = nodes_.find("value_from")) {
      spec_.value_from_subject = choose<bool>(*from, {"model", "subject"});
      if (spec_.value_from_subject) nodes_.require("value", "value_from = \"subject\" reads it");
    }
    if (const TomlEntry* start = nodes_.find("start"))
      spec_.start = choose<Start>(*start, {"empty", "adopt"});
    // `alloc` is given no value.
    if (spec_.model == ModelKind::pool && has(Field::value)) spec_.value_from_subject = true;
    if (!spec_.value_from_subject) note_untried_bits(descriptor_, nodes_, Field::value);
    note_untried_bits(descriptor_, nodes_, Field::key);
  }

  void read_lists() {
    if (spec_.model == ModelKind::pool) {
      if (lists_)
        throw Mistake{lists_.line(),
                      "a pool has no [lists]; describe its free list in [free], or write model = \"lists\""};
      return;
    }
    if (const TomlEntry* count = lists_.find("count")) spec_.lists = names_.number_in(*count, 1, kMostLists);
    read_field(lists_.find("size"), Field::size, kOfList);
    const TomlEntry* kind = lists_.find("kind");
    if (kind != nullptr && choose<bool>(*kind, {"linked", "array"})) {
      lists_.forbid({"head", "tail", "shape"}, "is for linked lists, and these have kind = \"array\"");
      lists_.require("size", "how many entries an array holds");
      read_field(&lists_.require("entry", "the node at 'index' of 'list'"), Field::entry,
                 {.variables = {slot::kList, slot::kIndex}});
      if (std::size_t{spec_.lists} * spec_.capacity > kMostEntries) {
        fail(*kind, "array lists times nodes is past the limit of " + with_commas(kMostEntries));
      }
    } else {
      lists_.forbid({"entry"}, "needs kind = \"array\"");
      read_field(lists_.find("head"), Field::head, kOfList);
      read_field(lists_.find("tail"), Field::tail, kOfList);
      if (const TomlEntry* shape = lists_.find("shape")) {
        spec_.links = choose<Links>(*shape, {"linear", "ring", "half-ring"});
      }
    }
    if (spec_.model == ModelKind::map) return read_buckets();
    lists_.forbid({"bucket", "duplicates"}, "is only for model = \"map\"");
    if (const TomlEntry* order = lists_.find("order"))
      spec_.order = choose<Order>(*order, {"ascending", "descending"});
    if (const TomlEntry* ties = lists_.find("ties"))
      spec_.ties = choose<Ties>(*ties, {"after", "before", "any"});
  }

  void read_buckets() {
    lists_.forbid({"order", "ties"}, "is for insert_sorted; the order within a map's bucket is free");
    if (spec_.lists > 1) lists_.require("bucket", "which list a key goes to, such as \"key & 15\"");
    if (const TomlEntry* bucket = lists_.find("bucket"))
      descriptor_.bucket = names_.formula(*bucket, {.variables = {slot::kKey}});
    if (const TomlEntry* duplicates = lists_.find("duplicates")) {
      spec_.duplicates = choose<Duplicates>(*duplicates, {"refuse", "replace"}, 1);
    }
  }

  void read_free() {
    if (spec_.free == FreeKind::caller) {
      return free_.forbid({"head", "tail", "next", "prev", "size", "entry", "null", "reuse"},
                          "means nothing when the caller supplies the nodes");
    }
    if (const TomlEntry* reuse = free_.find("reuse"))
      spec_.reuse = choose<Reuse>(*reuse, {"lifo", "fifo"}, 1);
    read_field(free_.find("size"), Field::free_size, {});
    if (spec_.free == FreeKind::stack) {
      free_.forbid({"head", "tail", "next", "prev", "null"},
                   "is for kind = \"list\"; a free stack has 'size' and 'entry'");
      free_.require("size", "how many nodes the stack holds");
      read_field(&free_.require("entry", "the node at 'index', from the bottom"), Field::free_entry,
                 {.variables = {slot::kIndex}});
    } else if (spec_.free == FreeKind::list) {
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
    if (spec_.model != ModelKind::pool && !has(Field::entry)) return;
    if (spec_.free == FreeKind::list && !has(Field::free_next)) {
      descriptor_.field(Field::free_next) = descriptor_.field(Field::next);
    } else if (has(Field::entry)) {
      nodes_.forbid({"next", "prev"}, "links nothing: the lists have kind = \"array\"");
    }
    descriptor_.field(Field::next).reset();
    descriptor_.field(Field::prev).reset();
  }

  Names& names_;
  Descriptor& descriptor_;
  SubjectSpec& spec_;
  const Table nodes_, lists_, free_;
};

}  // namespace

void read_structure(DescriptorReading& reading) { StructureReader(reading).read(); }

}  // namespace listcheck::detail
