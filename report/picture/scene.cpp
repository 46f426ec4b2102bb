#include "report/picture/scene.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "models/trace_text.hpp"
#include "props/chain.hpp"
#include "props/number_text.hpp"

namespace listcheck::detail {
namespace {

using Slots = std::vector<std::uint32_t>;

// The fields that hold a row together.
struct RowFields {
  Field head, tail, size, prev;
};
constexpr RowFields kListFields{Field::head, Field::tail, Field::size, Field::prev};
constexpr RowFields kFreeFields{Field::free_head, Field::free_tail, Field::free_size, Field::free_prev};

class SceneBuilder {
 public:
  explicit SceneBuilder(Checker& checker)
      : SceneBuilder(checker.subject(), checker.reference(), ChainReader::Strangers::refused) {}
  SceneBuilder(Subject& subject, const Reference& reference, ChainReader::Strangers strangers)
      : subject_(subject),
        strangers_(strangers),
        spec_(subject_.spec()),
        reference_(reference),
        pool_(reference.model.pool()),
        nodes_(reference_.nodes) {
    for (std::uint32_t slot = 0; slot < spec_.capacity + spec_.reserved; ++slot)
      scene_.nodes.push_back({nodes_.label(slot), slot < spec_.capacity && pool_.is_live(slot)});
  }

  Scene found() {
    ChainReader reader(subject_, reference_, strangers_);
    const std::uint32_t lists = spec_.model == ModelKind::pool ? 0 : spec_.lists;
    for (std::uint32_t list = 0; list < lists; ++list) read_list(list, reader.list(list));
    SceneRow live{.kind = SceneRow::Kind::live, .title = "live nodes"};
    if (lists == 0) live.nodes = slots_where(true);
    read_number(live.roots, {Field::live_count, 0});
    scene_.rows.push_back(std::move(live));
    if (keeps_free_order(spec_)) {
      read_free_nodes(reader.free_nodes());
    } else if (spec_.free != FreeKind::heap) {
      scene_.rows.push_back(
          {.kind = SceneRow::Kind::free, .title = "free nodes", .nodes = slots_where(false)});
    }
    for (std::uint32_t slot = 0; slot < spec_.capacity; ++slot) read_contents(slot);
    read_reserved();
    for (SceneRow& row : scene_.rows) {
      // Beside lists, the row of live nodes has only their count, which is read.
      const bool has_nodes = row.kind != SceneRow::Kind::live || lists == 0;
      if (row.is_from_model() && has_nodes) row.title += " (from the model)";
    }
    return std::move(scene_);
  }

  Scene expected(const Scene& found) {
    for (const SceneRow& seen : found.rows) {
      SceneRow& row =
          scene_.rows.emplace_back(SceneRow{seen.kind, seen.form, seen.title, seen.first, seen.link});
      if (seen.kind == SceneRow::Kind::list) {
        row.nodes = order_of_list(seen);
        derive_links(row, kListFields, list_of(row), nodes_.null(list_of(row)), spec_.links);
      } else if (seen.kind == SceneRow::Kind::free && seen.form != SceneRow::Form::set) {
        row.nodes = order_of_free_nodes(seen);
        derive_links(row, kFreeFields, 0, reference_.free.null, Links::linear);
      } else {
        row.nodes = seen.nodes;
        if (seen.kind == SceneRow::Kind::live) add_number(row.roots, {Field::live_count, 0}, pool_.live());
      }
    }
    for (std::uint32_t slot = 0; slot < spec_.capacity; ++slot) derive_contents(slot);
    for (const Reference::ReservedCell& reserved : reference_.reserved)
      add_number(scene_.nodes[reserved.index].fields, {reserved.field, reserved.index}, reserved.held);
    return std::move(scene_);
  }

 private:
  Shown link(Cell cell, Word handle, Word null) const {
    const Slot slot = nodes_.slot_of(handle);
    if (slot == kNoSlot) return {cell, nodes_.describe(handle, null)};
    return {cell, scene_.nodes[slot].label, slot};
  }

  void add_link(std::vector<Shown>& cells, Cell cell, Word handle, Word null) const {
    if (spec_.has(cell.field)) cells.push_back(link(cell, handle, null));
  }
  void add_number(std::vector<Shown>& cells, Cell cell, Word number) const {
    if (!spec_.has(cell.field)) return;
    const std::string text = number_text(spec_, cell.field, number);
    const bool is_in_trace = cell.field == Field::key || cell.field == Field::value;
    cells.push_back({cell, is_in_trace && !text.starts_with('-') ? spell(number) : text});
  }
  void read_link(std::vector<Shown>& cells, Cell cell, Word null) const {
    if (spec_.has(cell.field) && find_cell(cells, cell) == nullptr)
      add_link(cells, cell, subject_.read(cell.field, cell.index), null);
  }
  void read_number(std::vector<Shown>& cells, Cell cell) const {
    if (spec_.has(cell.field)) add_number(cells, cell, subject_.read(cell.field, cell.index));
  }

  Slots slots_where(bool is_live) const {
    Slots slots;
    for (std::uint32_t slot = 0; slot < spec_.capacity; ++slot) {
      if (pool_.is_live(slot) == is_live) slots.push_back(slot);
    }
    return slots;
  }

  std::uint32_t list_of(const SceneRow& row) const {
    return row.form == SceneRow::Form::array ? row.first.index / spec_.capacity : row.first.index;
  }

  // Those of `members` that are not among `others`.
  Slots without(Slots members, Slots others) const {
    std::sort(others.begin(), others.end());
    std::erase_if(members, [&](auto slot) { return std::binary_search(others.begin(), others.end(), slot); });
    return members;
  }

  void read_row(SceneRow& row, const Chain& chain, RowFields fields, std::uint32_t index, Word null) const {
    read_link(row.roots, {fields.head, index}, null);
    read_link(row.roots, {fields.tail, index}, null);
    read_number(row.roots, {fields.size, index});
    row.nodes.assign(chain.nodes.begin(), chain.nodes.end());
    const bool ends_at_size = chain.end == Chain::End::proper || chain.end == Chain::End::overlong;
    if (row.form == SceneRow::Form::linked || (row.form == SceneRow::Form::array && !ends_at_size))
      row.end = link(chain.links.back(), chain.last_link, null);
    if (chain.end == Chain::End::repeat) row.bad_end = "again";
    if (chain.end == Chain::End::wild) row.bad_end = "wild";
    if (chain.end == Chain::End::stranger) row.bad_end = row.kind == SceneRow::Kind::free ? "in use" : "free";
  }

  void read_list(std::uint32_t list, const Chain& chain) {
    const char* noun = spec_.model == ModelKind::map ? "bucket" : "list";
    SceneRow row{.title = fmt::format("{} {}", noun, list), .first = {Field::head, list}};
    if (spec_.has(Field::entry)) {
      row.form = SceneRow::Form::array;
      row.first = {Field::entry, list * spec_.capacity};
    } else if (spec_.has(Field::next)) {
      row.form = SceneRow::Form::linked;
    }
    read_row(row, chain, kListFields, list, nodes_.null(list));
    const Sequence& members = reference_.model.list(list);
    if (!std::equal(members.begin(), members.end(), row.nodes.begin(), row.nodes.end()))
      row.unreached = without({members.begin(), members.end()}, row.nodes);
    const bool follows_strangers = strangers_ == ChainReader::Strangers::followed;
    if (follows_strangers) {
      for (const std::uint32_t slot : row.nodes) scene_.nodes[slot].is_live = true;
    }
    for (const std::uint32_t slot : follows_strangers ? row.nodes : Slots(members.begin(), members.end())) {
      for (const Field field : {Field::next, Field::prev})
        read_link(scene_.nodes[slot].fields, {field, slot}, nodes_.null(list));
    }
    scene_.rows.push_back(std::move(row));
  }

  void read_free_nodes(const Chain& chain) {
    const bool is_stack = spec_.free == FreeKind::stack;
    SceneRow row{SceneRow::Kind::free,
                 is_stack ? SceneRow::Form::array : SceneRow::Form::linked,
                 is_stack ? "free stack" : "free list",
                 {is_stack ? Field::free_entry : Field::free_head, 0},
                 spec_.free_link()};
    read_row(row, chain, kFreeFields, 0, reference_.free.null);
    if (row.nodes.size() + pool_.live() != spec_.capacity)
      row.unreached = without(slots_where(false), row.nodes);
    for (std::size_t place = 0; !is_stack && place < row.nodes.size(); ++place) {
      const std::uint32_t slot = row.nodes[place];
      for (const Field field : {row.link, Field::free_prev})
        read_link(scene_.nodes[slot].fields, {field, slot}, reference_.free.null);
    }
    scene_.rows.push_back(std::move(row));
  }

  void read_contents(std::uint32_t slot) {
    std::vector<Shown>& fields = scene_.nodes[slot].fields;
    if (scene_.nodes[slot].is_live) {
      for (const Field field : {Field::key, Field::value}) read_number(fields, {field, slot});
    }
    read_number(fields, {Field::used, slot});
  }

  void read_reserved() {
    SceneRow row{.kind = SceneRow::Kind::reserved, .title = "reserved nodes", .nodes = Slots(spec_.reserved)};
    std::iota(row.nodes.begin(), row.nodes.end(), spec_.capacity);
    for (const Reference::ReservedCell& reserved : reference_.reserved)
      read_number(scene_.nodes[reserved.index].fields, {reserved.field, reserved.index});
    scene_.rows.push_back(std::move(row));
  }

  Slots order_of_list(const SceneRow& seen) const {
    const Sequence& members = reference_.model.list(list_of(seen));
    const bool is_free = spec_.order_is_free();
    if (is_free && seen.unreached.empty() && seen.nodes.size() == members.size()) return seen.nodes;
    return {members.begin(), members.end()};
  }

  // The nodes that were free keep their order, and the others join them at the likeliest end.
  Slots order_of_free_nodes(const SceneRow& seen) const {
    if (spec_.reuse == Reuse::any && seen.unreached.empty()) return seen.nodes;
    const FreeOrder& free = reference_.free;
    if (free.nodes.empty() && free.just_released.empty()) {
      Slots order = seen.nodes;
      order.insert(order.end(), seen.unreached.begin(), seen.unreached.end());
      return order;
    }
    Slots order = without({free.nodes.begin(), free.nodes.end()}, slots_where(true));
    // The reference follows the subject as to where a freed node went.
    const Reuse reuse = spec_.reuse;
    if (reuse != Reuse::any) order = without(order, {free.just_released.begin(), free.just_released.end()});
    const Slots others = without(slots_where(false), order);
    const bool is_queue = reuse == Reuse::fifo || (reuse == Reuse::any && spec_.has(Field::free_tail));
    const bool joins_back = free.returns_to_back(is_queue ? Reuse::fifo : Reuse::lifo);
    order.insert(joins_back ? order.end() : order.begin(), others.begin(), others.end());
    return order;
  }

  void derive_links(SceneRow& row, RowFields fields, std::uint32_t index, Word null, Links links) {
    const std::size_t count = row.nodes.size();
    const auto handle_at = [&](std::size_t place) {
      return place < count ? nodes_.handle(row.nodes[place]) : null;
    };
    add_link(row.roots, {fields.head, index}, handle_at(0), null);
    add_link(row.roots, {fields.tail, index}, handle_at(count - 1), null);
    if (count == 0 && spec_.allow_stale_tail && spec_.has(fields.tail)) row.roots.back().text = "any";
    add_number(row.roots, {fields.size, index}, count);
    if (row.form == SceneRow::Form::array) return;
    const Word last = links == Links::ring ? handle_at(0) : null;
    if (row.form == SceneRow::Form::linked) row.end = link(row.link_to(count), last, null);
    for (std::size_t place = 0; place < count; ++place) {
      const std::uint32_t slot = row.nodes[place];
      const std::size_t before = place == 0 && links != Links::linear ? count - 1 : place - 1;
      add_link(scene_.nodes[slot].fields, {row.link, slot}, place + 1 < count ? handle_at(place + 1) : last,
               null);
      add_link(scene_.nodes[slot].fields, {fields.prev, slot}, handle_at(before), null);
    }
  }

  void derive_contents(std::uint32_t slot) {
    std::vector<Shown>& fields = scene_.nodes[slot].fields;
    if (pool_.is_live(slot)) {
      add_number(fields, {Field::key, slot}, pool_[slot].key);
      add_number(fields, {Field::value, slot}, pool_[slot].value);
    }
    add_number(fields, {Field::used, slot}, pool_.is_live(slot) ? 1 : 0);
  }

  Subject& subject_;
  ChainReader::Strangers strangers_;
  const SubjectSpec& spec_;
  const Reference& reference_;
  const Pool& pool_;
  const NodeIndex& nodes_;
  Scene scene_;
};

}  // namespace

Scene found_scene(Checker& checker) { return SceneBuilder(checker).found(); }

Scene scene_under_interrupt(Subject& stand_in, const Reference& reference) {
  return SceneBuilder(stand_in, reference, ChainReader::Strangers::followed).found();
}

Scene expected_scene(Checker& checker, const Scene& found) { return SceneBuilder(checker).expected(found); }

const Shown* find_cell(std::span<const Shown> cells, Cell cell) {
  const auto found =
      std::find_if(cells.begin(), cells.end(), [&](const Shown& each) { return each.cell == cell; });
  return found == cells.end() ? nullptr : &*found;
}

}  // namespace listcheck::detail
