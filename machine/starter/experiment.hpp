// Runs the experiments in turn: `init`, a fill, each routine's arguments, and then calls at random.
#pragma once

#include <functional>
#include <set>

#include "machine/starter/prototypes.hpp"
#include "machine/starter/replies.hpp"

namespace listcheck::detail::starter {

// What the calls that behaved did with memory.
struct MemoryUse {
  AddressSet written;
  AddressSet read_unset;
  std::optional<Address> written_through_null;
  std::vector<Address> calls_outside;
  bool has_switched_banks = false;
  std::optional<Address> written_in_other_bank;  // than the one that `init` leaves
  bool keeps_null_slot = false;                  // null has fields like a node's, which only `init` writes
  std::set<const Routine*> writing_null_slot, writing_links;  // the latter to nodes' `prev`
  AddressSet overread;  // unset, and read as the second half of a word by compiled code
};

struct Findings {
  Cpu cpu = Cpu::mos6502;
  ModelKind model = ModelKind::lists;
  bool is_c = false;
  bool has_booted = false;
  std::vector<BoundRoutine> inits, routines;
  Prototypes prototypes;
  double score = 0;
  MemoryUse memory;

  // The rest is known only if some layout explained the calls.
  std::optional<Structure> structure;
  FoundFields fields;
  std::vector<Reply> replies;  // beside `routines`
  bool shows_fault = false;
};

using OnProgress = std::function<void(std::string_view)>;

// `routines` must outlive the result.
Findings experiment(const Survey& survey, Cpu cpu, ModelKind model, std::span<const Routine> routines,
                    const OnProgress& on_progress);

// memory_use.cpp
MemoryUse memory_use_of(const Context& context, const Findings& findings, const Samples& samples);

}  // namespace listcheck::detail::starter
