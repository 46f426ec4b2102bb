#include "machine/descriptor/table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/nearest.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

[[noreturn]] void wrong_type(const TomlEntry& entry, std::string_view wanted) {
  constexpr std::string_view kKinds[] = {"text",   "a number", "true or false",
                                         "a list", "a table",  "a fraction or a date"};
  fail(entry, fmt::format("{} takes {}, not {}", in_quotes(entry.key), wanted,
                          kKinds[static_cast<std::size_t>(entry.kind)]));
}

bool has_key(const TableKeys& table, const std::string& key) {
  const std::vector<std::string> keys = table.list();
  return std::find(keys.begin(), keys.end(), key) != keys.end();
}

std::string place_of(const TomlEntry* entry, const TableKeys& table) {
  return table.name == kOperationKeys.name ? "[ops." + printable(entry->key) + "]" : std::string(table.place);
}

[[noreturn]] void unknown_key(const TomlEntry& entry, const TableKeys& table, const std::string& place) {
  const std::string cause = fmt::format("unknown key {} in {}", in_quotes(entry.key), place);
  const std::string suggestion = did_you_mean(entry.key, table.list());
  for (const TableKeys& other : kAllKeys) {
    if (!has_key(other, lower_case(entry.key))) continue;
    const std::string home =
        other.name == kTopKeys.name ? "at the top, before the first table" : "in " + std::string(other.place);
    fail(entry, fmt::format("{}: it belongs {}{}", cause, home, suggestion));
  }
  fail(entry, cause + (suggestion.empty() ? "; the keys are " + join(table.list(), ", ") : suggestion));
}

}  // namespace

std::vector<std::string> TableKeys::list() const { return words_in(keys, " "); }

void fail(const TomlEntry& entry, const std::string& cause) { throw Mistake{entry.line, cause}; }

void fail_within(const TomlEntry& entry, std::string_view cause) {
  fail(entry, fmt::format("in {}: {}", in_quotes(entry.key), cause));
}

void fail_past_limit(const TomlEntry& entry, std::string_view nouns, std::size_t limit) {
  fail(entry, fmt::format("more {} than the limit of {}", nouns, with_commas(limit)));
}

void fail_on_fault(const TomlEntry& entry, const std::string& fault) {
  if (!fault.empty()) fail(entry, fault);
}

const std::string& text_of(const TomlEntry& entry) {
  if (entry.kind != TomlEntry::Kind::text) wrong_type(entry, "text in quotes");
  return entry.text;
}

const std::string& scalar_of(const TomlEntry& entry) {
  if (!entry.is_scalar()) wrong_type(entry, "a whole number, or an expression in quotes");
  return entry.text;
}

bool truth_of(const TomlEntry& entry) {
  const std::string word = lower_case(entry.text);
  if (word != "1" && word != "true" && word != "0" && word != "false") wrong_type(entry, "true or false");
  return word == "1" || word == "true";
}

std::span<const TomlEntry> items_of(const TomlEntry* entry) {
  if (entry == nullptr) return {};
  if (entry->kind == TomlEntry::Kind::list) return entry->children;
  return {entry, 1};
}

std::span<const TomlEntry> members_of(const TomlEntry* entry) {
  if (entry == nullptr) return {};
  if (entry->kind != TomlEntry::Kind::table) wrong_type(*entry, "a table");
  return entry->children;
}

std::size_t choice_of(const TomlEntry& entry, std::span<const std::string_view> words) {
  const std::vector<std::string> names(words.begin(), words.end());
  if (!entry.is_scalar()) wrong_type(entry, "one of " + join(names, ", "));
  const auto normal = [](std::string_view text) {
    std::string word = lower_case(trim(text));
    std::replace(word.begin(), word.end(), '_', '-');
    return word;
  };
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (normal(words[i]) == normal(entry.text)) return i;
  }
  fail(entry, fmt::format("{} cannot be {}: it takes {}{}", in_quotes(entry.key), in_quotes(entry.text),
                          join(names, ", "), did_you_mean(entry.text, names)));
}

Table::Table(const TomlEntry* entry, const TableKeys& keys) : entry_(entry), keys_(keys) {
  for (const TomlEntry& member : members_of(entry)) {
    if (!has_key(keys, lower_case(member.key))) unknown_key(member, keys, place_of(entry, keys));
    if (const TomlEntry* first = find(member.key); first != &member) {
      fail(member, fmt::format("{} is already given on line {}", in_quotes(member.key), first->line));
    }
  }
}

const TomlEntry* Table::find(std::string_view key) const {
  for (const TomlEntry& member : members_of(entry_)) {
    if (same_ignoring_case(member.key, key)) return &member;
  }
  return nullptr;
}

const TomlEntry& Table::require(std::string_view key, std::string_view what) const {
  if (const TomlEntry* entry = find(key)) return *entry;
  throw Mistake{line(), fmt::format("{} lacks '{}': {}", place_of(entry_, keys_), key, what)};
}

void Table::forbid(std::initializer_list<std::string_view> keys, std::string_view why) const {
  for (const std::string_view key : keys) {
    if (const TomlEntry* entry = find(key)) fail(*entry, fmt::format("'{}' {}", key, why));
  }
}

}  // namespace listcheck::detail
