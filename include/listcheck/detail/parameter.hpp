#pragma once

#include <array>
#include <iterator>
#include <listcheck/detail/vocabulary.hpp>
#include <string_view>

LISTCHECK_DETAIL_BEGIN_GLUE
namespace listcheck::detail {

// Where a step keeps an argument. Four places from `own` on are for whatever else an operation takes.
enum class Variable : std::uint32_t { list, from, node, at, key, value, own };
inline constexpr std::size_t kOwnVariables = 4;
inline constexpr std::size_t kVariableCount = static_cast<std::size_t>(Variable::own) + kOwnVariables;
inline constexpr Variable kNoVariable{kVariableCount};

// Searches choose, vary and simplify an argument by its kind alone.
enum class ParameterKind : std::uint32_t {
  list,
  node,      // a live one
  new_node,  // a free one, which the caller supplies
  value,
  key,
  // Of the rest a step holds the offset from `least`.
  number,
  position,  // of an item, or for an insertion also the end
  size,      // of a block
};

struct Parameter {
  std::string_view name;  // as traces spell it
  ParameterKind kind = ParameterKind::number;
  Variable variable = kNoVariable;
  Variable home = kNoVariable;  // of a node: the list that it is in
  // Of a list: another, which is never the same. Of a node: the first of the range that it ends.
  Variable partner = kNoVariable;
  bool is_compared = false;  // a value that is held against those of the nodes
  bool is_home = false;      // a list that follows from a node, so a step may leave it out
  std::int64_t least = 0;
  Word most = 0;  // that a step holds, unless it names a node

  constexpr bool is_numeric() const { return kind >= ParameterKind::value; }
  constexpr bool has_range() const { return kind >= ParameterKind::number; }
};

// A vector that constants can hold. It has room for one of each variable.
class ParameterList {
 public:
  constexpr void insert(std::size_t place, const Parameter& parameter) {
    for (std::size_t later = size_++; later > place; --later) items_[later] = items_[later - 1];
    items_[place] = parameter;
  }
  constexpr void push_back(const Parameter& parameter) { insert(size_, parameter); }

  constexpr std::size_t size() const { return size_; }
  constexpr const Parameter* data() const { return items_.data(); }
  constexpr const Parameter* begin() const { return data(); }
  constexpr const Parameter* end() const { return data() + size_; }
  constexpr Parameter* begin() { return items_.data(); }
  constexpr Parameter* end() { return items_.data() + size_; }
  constexpr auto rbegin() const { return std::reverse_iterator(end()); }
  constexpr auto rend() const { return std::reverse_iterator(begin()); }
  constexpr const Parameter& operator[](std::size_t place) const { return items_[place]; }
  constexpr const Parameter& front() const { return items_[0]; }
  constexpr const Parameter& back() const { return items_[size_ - 1]; }

 private:
  std::size_t size_ = 0;
  std::array<Parameter, kVariableCount> items_{};
};

// What an operation does not take is 0.
struct Arguments {
  Word words[kVariableCount]{};  // no std::array, whose code is not glue

  constexpr Word& operator[](Variable variable) { return words[static_cast<std::size_t>(variable)]; }
  Word operator[](Variable variable) const { return words[static_cast<std::size_t>(variable)]; }
  constexpr Word& operator[](const Parameter& parameter) { return (*this)[parameter.variable]; }
  Word operator[](const Parameter& parameter) const { return (*this)[parameter.variable]; }

  std::uint32_t list() const { return static_cast<std::uint32_t>((*this)[Variable::list]); }
  std::uint32_t from() const { return static_cast<std::uint32_t>((*this)[Variable::from]); }
  Word key() const { return (*this)[Variable::key]; }
  Word value() const { return (*this)[Variable::value]; }
  Word position() const { return (*this)[Variable::at]; }
  Word size() const { return (*this)[Variable::value]; }

  bool operator==(const Arguments&) const = default;
};

}  // namespace listcheck::detail
LISTCHECK_DETAIL_END_GLUE
