#include "report/picture/interrupt_picture.hpp"

#include <algorithm>
#include <listcheck/detail/built_ins.hpp>

#include "props/interrupt/interrupt_check.hpp"

namespace listcheck::detail {
namespace {

using Slots = std::vector<std::uint32_t>;

bool has(const Slots& slots, std::uint32_t slot) { return std::count(slots.begin(), slots.end(), slot) != 0; }

// The others are drawn from the model, which knows nothing of the handler.
bool is_read(const SceneRow& row) { return row.form != SceneRow::Form::set; }

std::size_t common_length(const Slots& one, const Slots& other) {
  return static_cast<std::size_t>(std::mismatch(one.begin(), one.end(), other.begin(), other.end()).first -
                                  one.begin());
}

// An array that ends early is ended by its size.
Cell cell_at(const SceneRow& row, std::size_t place) {
  const bool is_size = row.form == SceneRow::Form::array && place == row.nodes.size() && !row.end;
  return is_size && !row.roots.empty() ? row.roots.back().cell : row.link_to(place);
}

class InterruptPainter {
 public:
  InterruptPainter(Picture& picture, Checker& checker)
      : picture_(picture), checker_(checker), before_(*picture.before), after_(*picture.found) {}

  void draw() {
    const InterruptCheck& check = *checker_.interrupts();
    const Interruption& blamed = check.blamed();
    InterruptStage& stage = check.stage();
    if (blamed.point == kNoPoint) return;
    met_.is_at_entry = blamed.point == 0;
    met_.handler = handler_text(checker_);
    met_.seen = before_;
    stage.survey(checker_.call(), [&](InterruptPoint point) {
      if (point <= blamed.point) met_.seen = read(stage);
    });
    if (!blamed.is_walk) {
      stage.race(checker_.call(), blamed.point, blamed.handler ? &*blamed.handler : nullptr);
      met_.outcome = read(stage);
      blamed.handler ? mark_ownership(*met_.outcome) : mark_partings(*met_.outcome, after_, after_);
      met_.marks_outcome = !met_.rows.empty() || !blamed.handler;
    }
    if (!met_.marks_outcome) mark_partings(met_.seen, before_, after_, blamed.is_walk);
    for (std::size_t index = 0; met_.outcome && index < before_.rows.size(); ++index) {
      if (differs(met_.seen, index) || differs(*met_.outcome, index) || differs(after_, index))
        add_row(index);
    }
    picture_.interrupted = std::move(met_);
  }

 private:
  Scene read(InterruptStage& stage) const {
    Scene scene = scene_under_interrupt(stage.stand_in(), checker_.reference());
    for (SceneRow& row : scene.rows) row.unreached.clear();
    return scene;
  }

  bool differs(const Scene& scene, std::size_t index) const {
    const SceneRow &row = scene.rows[index], &old = before_.rows[index];
    return is_read(row) && (row.nodes != old.nodes || row.roots != old.roots);
  }

  void add_row(std::size_t index) {
    if (std::count(met_.rows.begin(), met_.rows.end(), index) == 0) met_.rows.push_back(index);
  }

  void mark(const Scene& scene, std::size_t index, std::size_t place) {
    picture_.wrong.push_back(cell_at(scene.rows[index], place));
    add_row(index);
  }

  // In each row that is as in neither scene, the link at which it leaves the one that it follows longer.
  void mark_partings(Scene& scene, const Scene& one, const Scene& other, bool lists_only = false) {
    for (std::size_t index = 0; index < scene.rows.size(); ++index) {
      SceneRow& row = scene.rows[index];
      const Slots &first = one.rows[index].nodes, &second = other.rows[index].nodes;
      if (!is_read(row) || (lists_only && row.kind != SceneRow::Kind::list)) continue;
      if (row.bad_end.empty() && (row.nodes == first || row.nodes == second)) continue;
      mark(scene, index, std::max(common_length(row.nodes, first), common_length(row.nodes, second)));
      for (const std::uint32_t slot : first) {
        if (!has(row.nodes, slot) && has(second, slot)) row.unreached.push_back(slot);
      }
    }
  }

  // What no order of two calls may leave: a bad end, a node in two rows, or a node in none.
  void mark_ownership(Scene& scene) {
    std::vector<bool> is_held(checker_.subject().spec().capacity);
    for (std::size_t index = 0; index < scene.rows.size(); ++index) {
      const SceneRow& row = scene.rows[index];
      if (!is_read(row)) continue;
      const auto shared =
          std::find_if(row.nodes.begin(), row.nodes.end(), [&](auto slot) { return is_held[slot]; });
      if (shared != row.nodes.end() || !row.bad_end.empty())
        mark(scene, index, static_cast<std::size_t>(shared - row.nodes.begin()));
      for (const std::uint32_t slot : row.nodes) is_held[slot] = true;
    }
    const auto free = std::find_if(scene.rows.begin(), scene.rows.end(),
                                   [](const SceneRow& row) { return row.kind == SceneRow::Kind::free; });
    if (free == scene.rows.end() || !is_read(*free)) return;
    for (std::uint32_t slot = 0; slot < is_held.size(); ++slot) {
      scene.nodes[slot].is_live = !has(free->nodes, slot);
      if (is_held[slot] || !is_read(scene.rows.front()) || scene.rows.front().kind != SceneRow::Kind::list)
        continue;
      const std::size_t index = home_of(slot, static_cast<std::size_t>(free - scene.rows.begin()));
      scene.rows[index].unreached.push_back(slot);
      add_row(index);
    }
  }

  // The row that holds the node after the call alone.
  std::size_t home_of(std::uint32_t slot, std::size_t otherwise) const {
    for (std::size_t index = 0; index < after_.rows.size(); ++index) {
      if (is_read(after_.rows[index]) && has(after_.rows[index].nodes, slot)) return index;
    }
    return otherwise;
  }

  Picture& picture_;
  Checker& checker_;
  const Scene& before_;
  const Scene& after_;  // the call alone
  Interrupted met_;
};

}  // namespace

const Interruption* interruption_of(const Checker& checker, const StepVerdict& verdict) {
  if (!verdict.broken.has(Property::interrupt)) return nullptr;
  const Interruption& blamed = checker.interrupts()->blamed();
  return blamed.point != kNoPoint ? &blamed : nullptr;
}

std::string handler_text(const Checker& checker) {
  const InterruptCheck& check = *checker.interrupts();
  const Interruption& blamed = check.blamed();
  if (!blamed.is_walk)
    return blamed.handler ? "runs " + check.call_text(*blamed.handler) : "pushes the registers";
  const SubjectSpec& subject = checker.subject().spec();
  if (subject.has_nodes()) return "walks the lists";
  return "reads the " + std::string(kModelNames[static_cast<std::size_t>(subject.model)]);
}

void draw_interrupt(Picture& picture, Checker& checker) { InterruptPainter(picture, checker).draw(); }

}  // namespace listcheck::detail
