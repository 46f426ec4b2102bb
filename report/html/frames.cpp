#include "report/html/frames.hpp"

#include <algorithm>

#include "models/trace_text.hpp"
#include "props/names.hpp"
#include "report/html/drawing_json.hpp"
#include "report/picture/picture.hpp"
#include "search/contain/watch.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kMostFrames = 2'500;
// Without nodes, a frame is a whole drawing and not a difference.
constexpr std::size_t kMostDrawings = 1'000;
// Each frame reads every node and list.
constexpr std::size_t kMostReadings = 2'500'000;

Json json_of(const Shown& shown) {
  return {name_of(shown.cell.field), shown.cell.index, shown.text,
          shown.target == kNoTarget ? Json() : Json(shown.target)};
}

Json json_of(std::span<const Shown> cells) {
  Json json = Json::array();
  for (const Shown& shown : cells) json.push_back(json_of(shown));
  return json;
}

// Its nodes are given as an edit of `old`: how many stay at each end, and those between.
Json json_of(const SceneRow& row, std::span<const std::uint32_t> old) {
  constexpr const char* kKinds[] = {"list", "live", "free", "reserved"};
  constexpr const char* kForms[] = {"linked", "array", "set"};
  const auto middle = std::mismatch(row.nodes.begin(), row.nodes.end(), old.begin(), old.end()).first;
  const auto front = middle - row.nodes.begin();
  const auto back =
      std::mismatch(row.nodes.rbegin(), row.nodes.rend() - front, old.rbegin(), old.rend() - front).first -
      row.nodes.rbegin();
  return {{"kind", kKinds[static_cast<std::size_t>(row.kind)]},
          {"form", kForms[static_cast<std::size_t>(row.form)]},
          {"title", row.title},
          {"isModel", row.is_from_model()},
          {"first", {name_of(row.first.field), row.first.index}},
          {"link", name_of(row.link)},
          {"roots", json_of(row.roots)},
          {"front", front},
          {"between", std::vector(middle, row.nodes.end() - back)},
          {"back", back},
          {"end", row.end ? json_of(*row.end) : Json()},
          {"badEnd", row.bad_end},
          {"unreached", row.unreached}};
}

Json difference(const Scene& old, const Scene& scene) {
  Json nodes = Json::array(), rows = Json::array();
  for (std::size_t slot = 0; slot < scene.nodes.size(); ++slot) {
    const SceneNode& node = scene.nodes[slot];
    if (old.nodes.empty() || node != old.nodes[slot])
      nodes.push_back({slot, node.label, node.is_live, json_of(node.fields)});
  }
  const SceneRow none;
  for (std::size_t index = 0; index < scene.rows.size(); ++index) {
    const SceneRow& was = old.rows.empty() ? none : old.rows[index];
    if (scene.rows[index] != was) rows.push_back({index, json_of(scene.rows[index], was.nodes)});
  }
  return {{"nodes", nodes}, {"rows", rows}};
}

Json json_of(const Picture& picture) {
  const Scene none;
  const Scene& before = picture.before ? *picture.before : none;
  Json json{{"nodes", picture.nodes},
            {"lists", picture.lists},
            {"misuse", picture.misuse},
            {"wrong", Json::array()},
            {"wrongRows", Json::array()}};
  if (picture.expected) json["expected"] = difference(before, *picture.expected);
  if (picture.found) json["found"] = difference(before, *picture.found);
  for (const Cell cell : picture.wrong) json["wrong"].push_back({name_of(cell.field), cell.index});
  for (std::size_t row = 0; picture.found && row < picture.found->rows.size(); ++row) {
    if (picture.is_wrong(row)) json["wrongRows"].push_back(row);
  }
  if (const std::optional<Interrupted>& met = picture.interrupted) {
    json["wrongRows"] = met->rows;
    json["interrupt"] = {{"isAtEntry", met->is_at_entry},
                         {"handler", printable(met->handler)},
                         {"seen", difference(before, met->seen)},
                         {"outcome", met->outcome ? difference(before, *met->outcome) : Json()},
                         {"marksOutcome", met->marks_outcome}};
  }
  if (const std::optional<WrongAnswer>& answer = picture.answer) {
    json["answer"] = {{"expected", answer->expected}, {"found", answer->found}, {"remark", answer->remark}};
    if (answer->node != kNoTarget) json["answer"]["node"] = answer->node;
  }
  return {{"picture", json}};
}

Json frame_of(const Checker& checker, const StepVerdict& verdict) {
  Json frame = Json::object();
  if (verdict.skip != Skip::none) return {{"skipped", explain(verdict.skip)}};
  if (verdict.refused) frame["refused"] = true;
  if (verdict.node != kNoSlot && checker.subject().spec().has_nodes()) frame["node"] = verdict.node;
  if (checker.outcome().cycles != 0) frame["cycles"] = checker.outcome().cycles;
  return frame;
}

// Sends the frames from step `first` on, where init is step 0. Says whether every step held. `painter` is
// null for a model with nodes.
bool send_frames(Runner& runner, const Channel& parent, std::span<const Step> steps, std::size_t first,
                 StepPainter* painter) {
  Scene last;
  for (std::size_t done = 0; done <= steps.size(); ++done) {
    if (done == 0 && !runner.start()) return false;
    if (painter != nullptr && done != 0 && done >= first) painter->remember();
    const StepVerdict verdict = done == 0 ? StepVerdict{} : runner.run(steps[done - 1]);
    if (!verdict.broken.empty()) return false;
    if (done < first) continue;
    Json frame = frame_of(runner.checker(), verdict);
    if (painter != nullptr) {
      frame["drawing"] = drawing_json(painter->draw_after(verdict));
    } else {
      Scene scene = found_scene(runner.checker());
      frame["change"] = difference(last, scene);
      last = std::move(scene);
    }
    parent.send(frame.dump());
  }
  return true;
}

std::size_t first_frame(std::size_t steps, const SubjectSpec& subject) {
  return steps - std::min({steps, subject.has_nodes() ? kMostFrames : kMostDrawings,
                           kMostReadings / (subject.capacity + subject.lists)});
}

Json assemble(std::span<const std::string> messages, std::span<const Step> steps,
              const SubjectSpec& subject) {
  const std::size_t first = first_frame(steps.size(), subject);
  Json replay{{"first", first},
              {"hasNodes", subject.has_nodes()},
              {"steps", Json::array()},
              {"frames", Json::array()}};
  const std::vector<std::string> lines = step_lines(steps, subject);
  for (std::size_t done = first; done <= steps.size(); ++done) {
    const std::string name =
        done == 0 ? "init" : printable(subject.operations[steps[done - 1].operation].name);
    replay["steps"].push_back({{"operation", name}, {"line", done == 0 ? name : printable(lines[done - 1])}});
  }
  for (const std::string& message : messages) {
    Json json = Json::parse(message);
    if (json.contains("change") || json.contains("drawing")) {
      replay["frames"].push_back(std::move(json));
    } else if (json.contains("picture")) {
      replay["picture"] = std::move(json["picture"]);
    }
  }
  return replay;
}

}  // namespace

Json frames_of(Sandbox& sandbox, std::span<const Step> steps) {
  const auto body = [&](Runner& runner, const Channel& parent) {
    send_frames(runner, parent, steps, first_frame(steps.size(), sandbox.spec()),
                make_painter(runner.checker(), steps, kPageWidths).get());
  };
  return assemble(watch(sandbox, body), steps, sandbox.spec());
}

Json frames_of(Sandbox& sandbox, const Failure& failure) {
  const std::span<const Step> steps = failure.steps;
  const auto body = [&](Runner& runner, const Channel& parent) {
    const std::size_t first = first_frame(steps.size(), sandbox.spec());
    const std::unique_ptr<StepPainter> painter = make_painter(runner.checker(), steps, kPageWidths);
    if (!steps.empty() && !send_frames(runner, parent, steps.first(steps.size() - 1), first, painter.get()))
      return;
    if (painter) {
      return paint_last_step(*painter, runner, failure, [&](const Drawing& drawing) {
        parent.send(Json{{"picture", drawing_json(drawing)}}.dump());
      });
    }
    draw_last_step(runner, failure, [&](const Picture& picture) { parent.send(json_of(picture).dump()); });
  };
  return assemble(watch(sandbox, body), steps, sandbox.spec());
}

}  // namespace listcheck::detail
