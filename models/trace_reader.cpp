#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "models/trace_text.hpp"
#include "support/encoding.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/nearest.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

// Splits a line into words and "=" signs.
class Words {
 public:
  explicit Words(std::string_view line) : rest_(line.substr(0, line.find('#'))) {}

  std::string_view take() {
    while (const std::size_t length = space_at(0)) rest_.remove_prefix(length);
    std::size_t length = rest_.starts_with('=') ? 1 : 0;
    if (length == 0) {
      while (length < rest_.size() && rest_[length] != '=' && space_at(length) == 0) ++length;
    }
    const std::string_view word = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return word;
  }

  bool take_equals() {
    Words ahead = *this;
    if (ahead.take() != "=") return false;
    *this = ahead;
    return true;
  }

 private:
  // Text copied from a web page holds no-break spaces.
  std::size_t space_at(std::size_t at) const {
    if (at >= rest_.size()) return 0;
    if (rest_[at] == ' ' || (rest_[at] >= '\t' && rest_[at] <= '\r')) return 1;
    return rest_[at] == '\xC2' && rest_.substr(at).starts_with("\xC2\xA0") ? 2 : 0;
  }

  std::string_view rest_;
};

class TraceReader {
 public:
  TraceReader(const std::string& file, const SubjectSpec& subject) : file_(file), subject_(subject) {}

  Steps read(std::string_view text, std::vector<std::uint32_t>* lines) {
    while (!text.empty()) {
      ++line_;
      read_line(Words(take_line(text)));
      if (lines != nullptr) lines->resize(steps_.size(), line_);
    }
    return std::move(steps_);
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const { throw InputError(file_, line_, cause); }

  void read_line(Words words) {
    std::string_view word = words.take();
    if (word.empty()) return;
    std::string_view name;
    if (words.take_equals()) {
      name = word;
      word = words.take();
    }
    Word times = 1;
    // A subject may call an operation "repeat"; a count after the word tells the two apart.
    if (same_ignoring_case(word, "repeat") && (parse_number(Words(words).take()) || !find_operation(word))) {
      times = number("repeat", words.take(), ~Word{0});
      word = words.take();
      if (!name.empty() || words.take_equals()) fail("a repeated step cannot have a name");
    }
    const Step step = read_step(word, words);
    if (times > kLongestTrace - steps_.size()) {
      fail(fmt::format("the trace is longer than the limit of {} operations", with_commas(kLongestTrace)));
    }
    if (!name.empty()) define(name, step);
    steps_.insert(steps_.end(), times, step);
  }

  std::optional<std::uint16_t> find_operation(std::string_view word) const {
    std::optional<std::uint16_t> in_another_case;
    for (std::size_t i = 0; i < subject_.operations.size(); ++i) {
      if (subject_.operations[i].name == word) return i;
      if (same_ignoring_case(subject_.operations[i].name, word)) in_another_case = i;
    }
    return in_another_case;
  }

  [[noreturn]] void fail_operation(std::string_view word) const {
    if (word.empty() || word == "=") fail("an operation is missing");
    if (same_ignoring_case(word, "init")) fail("init runs before every trace, and is not written");
    std::vector<std::string> names;
    for (const Operation& operation : subject_.operations) names.push_back(printable(operation.name));
    fail(fmt::format("{} has no operation {} (it has {}){}", printable(subject_.name), in_quotes(word),
                     join(names, ", "), did_you_mean(word, names)));
  }

  Step read_step(std::string_view word, Words& words) {
    const std::optional<std::uint16_t> index = find_operation(word);
    if (!index) fail_operation(word);
    const Operation& operation = subject_.operations[*index];
    Step step = plain_step(subject_, *index);
    for (const Parameter& parameter : operation.parameters) {
      if (may_be_own_list(parameter, operation)) step[parameter] = kOwnList;
    }

    given_.clear();
    for (std::string_view key = words.take(); !key.empty(); key = words.take()) {
      if (key == "=" || !words.take_equals())
        fail(fmt::format("expected NAME=VALUE, found {}", in_quotes(key)));
      const std::string variable = lower_case(key);
      if (std::find(given_.begin(), given_.end(), variable) != given_.end())
        fail(variable + " is given twice");
      assign(step, operation, variable, words.take());
      given_.push_back(variable);
    }
    for (const Parameter& parameter : operation.live_nodes()) {
      const bool is_given =
          std::find(given_.begin(), given_.end(), lower_case(parameter.name)) != given_.end();
      if (!is_given) {
        fail(fmt::format("{0} needs {1}=NAME, the name of an earlier step, or {1}=null",
                         printable(operation.name), parameter.name));
      }
    }
    return step;
  }

  void assign(Step& step, const Operation& operation, const std::string& variable,
              std::string_view word) const {
    if (variable == "noise") {
      step.noise = static_cast<std::uint32_t>(number(variable, word, all_ones(32)));
      return;
    }
    std::vector<std::string> known;
    for (const Parameter& parameter : operation.parameters) {
      if (same_ignoring_case(parameter.name, variable)) {
        step[parameter] = argument(parameter, variable, word);
        return;
      }
      known.emplace_back(parameter.name);
    }
    known.emplace_back("noise");
    fail(fmt::format("{} has no variable {} (it has {}){}", printable(operation.name), in_quotes(variable),
                     join(known, ", "), did_you_mean(variable, known)));
  }

  Word argument(const Parameter& parameter, const std::string& variable, std::string_view word) const {
    if (parameter.kind == ParameterKind::node) return named_node(variable, word);
    // An adopted value is as wide as the subject's field, whatever value_bits says.
    if (parameter.kind == ParameterKind::value && subject_.value_from_subject)
      return number(variable, word, ~Word{0});
    if (parameter.least == 0) return number(variable, word, parameter.most);

    const bool is_negative = word.starts_with('-');
    const Word size = number(variable, word.substr(is_negative ? 1 : 0),
                             all_ones(is_negative || parameter.least < 0 ? 63 : 64));
    const Word offset = (is_negative ? -size : size) - static_cast<Word>(parameter.least);
    if (offset > parameter.most || (is_negative && parameter.least > 0)) {
      fail(fmt::format("{} is {}{}, but must be from {} to {}", variable, is_negative ? "-" : "", size,
                       parameter.least, spell(parameter, parameter.most)));
    }
    return offset;
  }

  Word number(const std::string& variable, std::string_view word, Word most) const {
    const std::optional<Word> value = parse_number(word);
    if (!value) {
      fail(fmt::format("{} needs a number such as 65, $41 or 41h, found {}", variable,
                       word.empty() ? "nothing" : in_quotes(word)));
    }
    if (*value > most) fail(fmt::format("{} is {}, but must be from 0 to {}", variable, *value, most));
    return *value;
  }

  std::optional<std::uint32_t> named_step(std::string_view word) const {
    if (const auto exact = names_.find(std::string(word)); exact != names_.end()) return exact->second;
    const auto folded = folded_names_.find(lower_case(word));
    return folded == folded_names_.end() ? std::nullopt : std::optional(folded->second);
  }

  NodeName named_node(const std::string& variable, std::string_view word) const {
    if (word.empty()) fail(variable + " needs the name of an earlier step");
    if (same_ignoring_case(word, "null")) return kNullNode;
    if (const std::optional<std::uint32_t> step = named_step(word)) return *step;
    if (word.starts_with('@')) {
      if (subject_.start != Start::adopt)
        fail(in_quotes(word) +
             " names no node: '@' is for those that init leaves, where the start is 'adopt'");
      return adopted_name(
          static_cast<Slot>(number("the place after '@'", word.substr(1), subject_.capacity - 1)));
    }
    if (const std::size_t dot = word.rfind('.'); dot != std::string_view::npos) {
      const std::optional<std::uint32_t> step = named_step(word.substr(0, dot));
      const Word nth = parse_number(word.substr(dot + 1)).value_or(0);
      if (step && subject_.operations[steps_[*step].operation].effect && nth >= 1 && nth <= kMostNodesPerStep)
        return *step + static_cast<NodeName>(nth - 1) * kNextSibling;
    }
    if (parse_number(word))
      fail(variable + " takes a name, not a handle: write 'a = ...' on the step that makes the node");
    constexpr std::size_t kMostSuggested = 1000;
    std::vector<std::string> known;
    if (names_.size() <= kMostSuggested) {
      for (const auto& entry : names_) known.push_back(entry.first);
    }
    fail(fmt::format("no earlier step is named {}{}", in_quotes(word), did_you_mean(word, known)));
  }

  // A name that is given again means the newer step from there on.
  void define(std::string_view name, const Step& step) {
    const Operation& operation = subject_.operations[step.operation];
    if (name == "=" || parse_number(name) || same_ignoring_case(name, "null"))
      fail(in_quotes(name) + " cannot be a name");
    if (!operation.can_be_named()) fail(printable(operation.name) + " gives no node to name");
    names_[std::string(name)] = folded_names_[lower_case(name)] = static_cast<std::uint32_t>(steps_.size());
  }

  const std::string& file_;
  const SubjectSpec& subject_;
  std::uint32_t line_ = 0;
  Steps steps_;
  std::vector<std::string> given_;
  std::unordered_map<std::string, std::uint32_t> names_;
  std::unordered_map<std::string, std::uint32_t> folded_names_;
};

}  // namespace

Steps parse_trace(std::string_view text, const std::string& file, const SubjectSpec& subject,
                  std::vector<std::uint32_t>* lines) {
  return TraceReader(file, subject).read(decode_text(text), lines);
}

Steps read_trace(const std::string& path, const SubjectSpec& subject, std::vector<std::uint32_t>* lines) {
  return parse_trace(read_bytes(path, kLargestTraceFile), path, subject, lines);
}

}  // namespace listcheck::detail
