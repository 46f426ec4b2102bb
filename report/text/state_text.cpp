#include "report/text/state_text.hpp"

#include <fmt/core.h>

#include "models/nouns.hpp"
#include "props/chain.hpp"
#include "props/number_text.hpp"
#include "report/drawing/elements.hpp"

namespace listcheck::detail {
namespace {

// Nodes shown at each end of a long list.
constexpr std::size_t kEndShown = 6;
constexpr std::size_t kMostListsShown = 16;

std::string nodes_text(std::size_t count, auto node_text) {
  std::string text;
  for (std::size_t place = 0; place < count; ++place) {
    if (place == kEndShown && count > 2 * kEndShown + 1) {
      text += fmt::format(" ({} more)", count - 2 * kEndShown);
      place = count - kEndShown;
    }
    text += " " + node_text(place);
  }
  return text;
}

// "5=65": the node, its key in a map, and its value.
std::string live_text(Checker& checker, Slot slot) {
  Subject& subject = checker.subject();
  std::string text = checker.reference().nodes.label(slot);
  if (subject.spec().has(Field::key)) text += fmt::format("[{}]", subject.read(Field::key, slot));
  if (subject.spec().has(Field::value)) text += fmt::format("={}", subject.read(Field::value, slot));
  return text;
}

std::string end_text(const Chain& chain, const SubjectSpec& subject, const NodeIndex& nodes, Word null) {
  if (chain.end == Chain::End::proper) return chain.nodes.empty() ? " empty" : "";
  if (chain.end == Chain::End::overlong)
    return fmt::format(" (its size is {})", number_text(subject, chain.links.back().field, chain.last_link));
  return fmt::format(" -> {}{}", nodes.describe(chain.last_link, null),
                     chain.end == Chain::End::repeat ? " again" : ", which does not belong here");
}

// No item is read that a check would not read.
std::string elements_text(Checker& checker) {
  const SubjectSpec& subject = checker.subject().spec();
  const Elements found = found_elements(checker.subject(), checker.model().pool().live());
  const bool is_read = shows_elements(subject);
  const Elements shown = is_read ? found : expected_elements(checker.model(), subject);
  std::string text = nodes_text(shown.elements.size(), [&](std::size_t index) {
    const Element& element = shown.elements[index];
    return fmt::format("{}[{}]", shown.has_slots ? fmt::format("{}:", element.place) : "",
                       element_text(element, subject));
  });
  if (is_read && !subject.has_keys() && found.size > shown.elements.size()) text += " ...";
  return fmt::format("{}{}:{}{}\n", slot_nouns(subject), is_read ? "" : " (from the model)",
                     text.empty() ? " none" : text,
                     found.size ? "  size=" + number_text(subject, Field::live_count, *found.size) : "");
}

std::string blocks_text(const Reference& reference) {
  const Sequence& blocks = reference.model.list(0);
  const std::string text = nodes_text(blocks.size(), [&](std::size_t place) {
    const Block block = reference.model.block(blocks.begin()[place]);
    return fmt::format("[{} at {}]", block.size, reference.nodes.address_text(block.address));
  });
  return "blocks (from the model):" + (text.empty() ? " none" : text) + "\n";
}

std::string pool_text(Checker& checker) {
  const Pool& pool = checker.model().pool();
  if (pool.live() == 0) return "no live nodes (from the model)\n";
  const auto node_text = [&](std::size_t place) {
    return live_text(checker, pool.live_node(static_cast<std::uint32_t>(place)));
  };
  return "live (from the model):" + nodes_text(pool.live(), node_text) + "\n";
}

std::string lists_text(Checker& checker, ChainReader& reader) {
  const SubjectSpec& subject = checker.subject().spec();
  const NodeIndex& nodes = checker.reference().nodes;
  const std::string source = subject.has(Field::next) || subject.has(Field::entry) ? "" : " (from the model)";
  std::string text;
  std::size_t shown = 0;
  for (std::uint32_t list = 0; list < subject.lists; ++list) {
    const Chain& chain = reader.list(list);
    if (subject.lists > 1 && chain.nodes.empty() && chain.end == Chain::End::proper) continue;
    if (++shown > kMostListsShown) continue;
    const auto node_text = [&](std::size_t place) { return live_text(checker, chain.nodes[place]); };
    text += fmt::format("{} {}{}:{}{}\n", subject.model == ModelKind::map ? "bucket" : "list", list, source,
                        nodes_text(chain.nodes.size(), node_text),
                        end_text(chain, subject, nodes, nodes.null(list)));
  }
  if (shown > kMostListsShown) text += fmt::format("({} more lists)\n", shown - kMostListsShown);
  return shown == 0 ? "no live nodes" + source + "\n" : text;
}

std::string free_nodes_text(const Chain& chain, const SubjectSpec& subject, const Reference& reference) {
  const auto node_text = [&](std::size_t place) { return reference.nodes.label(chain.nodes[place]); };
  return "free:" + nodes_text(chain.nodes.size(), node_text) +
         end_text(chain, subject, reference.nodes, reference.free.null) + "\n";
}

}  // namespace

std::string state_text(Checker& checker) {
  const SubjectSpec& subject = checker.subject().spec();
  if (subject.model == ModelKind::allocator) return blocks_text(checker.reference());
  if (!subject.has_nodes()) return elements_text(checker);
  ChainReader reader(checker.subject(), checker.reference());
  std::string text = subject.model == ModelKind::pool ? pool_text(checker) : lists_text(checker, reader);
  if (keeps_free_order(subject)) text += free_nodes_text(reader.free_nodes(), subject, checker.reference());
  return text;
}

}  // namespace listcheck::detail
