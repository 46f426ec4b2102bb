// Whether some cells are a field: each call that should change the field votes for them or against.
//
// A faulty program gets a real field wrong now and then, and a temporary or a cursor gets one right by
// chance. So a cell votes only while it is right, and cells that are sometimes wrong need other evidence too.
#pragma once

#include <functional>
#include <set>

#include "machine/starter/samples.hpp"

namespace listcheck::detail::starter {

// What each cell of a field should hold.
using Expected = std::vector<int>;
inline constexpr int kAnything = -1;
using Role = std::function<Expected(const Model&)>;
using Reader = std::function<unsigned(const Snapshot&, unsigned index)>;

struct Votes {
  unsigned growing = 0, shrinking = 0, other = 0;  // for, by what the call did to the number of nodes
  unsigned against = 0;
  unsigned against_in_plain = 0;  // of the samples that are plain
  std::set<unsigned> followed;    // the cells that were right after an insertion changed them

  unsigned in_favour() const { return growing + shrinking + other; }
  double rate() const {
    return in_favour() == 0 ? 0 : static_cast<double>(in_favour()) / (in_favour() + against);
  }
};

struct FoundField {
  Cells cells;
  std::string note;  // the evidence
  bool is_doubtful = false;
};

class Poll {
 public:
  Poll(const Samples& samples, const Role& role);

  // Where a cell had to change.
  std::vector<Sighting> sightings(bool only_plain = false) const;
  Votes count(const Reader& reader) const;
  Votes count(const Cells& cells) const;

 private:
  struct Change {
    const Sample* sample = nullptr;
    Expected before, after;
  };

  std::vector<Change> changes_;
};

// Nothing if the cells are taken for something else. `names` are the meanings that the field's label may
// have.
std::optional<FoundField> believe(const Context& context, const Samples& samples, const Cells& cells,
                                  const Votes& votes, Meanings names);

// The best cells for the role that `is_taken` does not have.
std::optional<FoundField> find_field(const Context& context, const Samples& samples, const Poll& poll,
                                     bool is_wide, Meanings names, const AddressSet& is_taken);

}  // namespace listcheck::detail::starter
