// Writes the findings as a descriptor. What was not seen is a blank, with what was tried.
#pragma once

#include "machine/starter/experiment.hpp"
#include "machine/starter/sheet.hpp"
#include "machine/starter/spelling.hpp"

namespace listcheck::detail::starter {

struct Draft {
  const Survey& survey;
  const Findings& findings;
  // Whether to hold the program to habits that it showed, but that a sound one need not keep: which memory it
  // writes, which free node it takes, and what a refusal leaves.
  bool has_habits = true;
  Speller spell{survey, findings.cpu};
  Sheet sheet;

  // The field of the node that `node` gives.
  std::string node_field(const Cells& cells, Meanings names, const std::string& node = {}) const;
  std::string list_field(const Cells& cells) const;
  // Of a list that is an array.
  std::string entry(const std::string& index) const;
  std::string length() const;
  std::string head() const;
  // Empty if there is none.
  std::string tail() const;
  // An expression as TOML: bare if it is a number.
  void put(std::string_view key, const std::string& expression, std::string_view note = {});
};

// draft_memory.cpp: [memory], [boot] and [stubs].
void write_memory(Draft& draft);
// draft_layout.cpp: [nodes], [lists] and [free].
void write_layout(Draft& draft);
// draft_operations.cpp
void write_operations(Draft& draft);
// Whether a routine that its label suggested plainly does something else, and so is left out.
bool is_rejected(const Findings& findings, const BoundRoutine& routine);

}  // namespace listcheck::detail::starter
