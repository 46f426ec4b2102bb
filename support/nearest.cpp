#include "support/nearest.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kLongestWord = 128;

// Edits that turn one word into the other, a swap of neighbours being one; `limit` once it takes that many.
std::size_t distance(std::string_view left, std::string_view right, std::size_t limit) {
  if (std::max(left.size(), right.size()) - std::min(left.size(), right.size()) >= limit) return limit;
  std::vector<std::size_t> older(right.size() + 1), old(older), row(older);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= left.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= right.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (left[i - 1] == right[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
    if (*std::min_element(row.begin(), row.end()) > limit) return limit;
  }
  return std::min(row.back(), limit);
}

}  // namespace

std::optional<std::string> nearest(std::string_view word, std::span<const std::string> names) {
  if (word.empty() || word.size() > kLongestWord) return std::nullopt;
  const std::string wanted = lower_case(word);
  std::optional<std::string> best;
  // Something of the word must be left.
  std::size_t least = std::min(std::max<std::size_t>(wanted.size() / 3, 1) + 1, wanted.size());
  for (const std::string& name : names) {
    const std::size_t edits = distance(wanted, lower_case(name), least);
    if (edits < least) {
      least = edits;
      best = name;
    }
  }
  if (best || wanted.size() < 3) return best;
  for (const std::string& name : names) {
    const bool holds_word = lower_case(name).find(wanted) != std::string::npos;
    if (holds_word && (!best || name.size() < best->size())) best = name;
  }
  return best;
}

std::string did_you_mean(std::string_view word, std::span<const std::string> names) {
  const std::optional<std::string> name = nearest(word, names);
  return name ? "; did you mean " + in_quotes(*name) + "?" : "";
}

}  // namespace listcheck::detail
