#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "machine/starter/draft.hpp"
#include "support/text.hpp"

namespace listcheck::detail::starter {
namespace {

constexpr std::size_t kMostRanges = 16;

// Addresses that lie at most `gap` apart share a range.
std::vector<Span> ranges_of(const AddressSet& addresses, unsigned gap) {
  std::vector<Span> ranges;
  for (unsigned at = 0; at < kAddresses; ++at) {
    if (!addresses[at]) continue;
    if (ranges.empty() || at > ranges.back().first + ranges.back().size + gap)
      ranges.push_back({static_cast<Address>(at)});
    ranges.back().size = at + 1 - ranges.back().first;
  }
  return ranges;
}

std::vector<std::string> spelled(const Draft& draft, std::span<const Span> ranges) {
  std::vector<std::string> items;
  for (const auto [first, size] : ranges) {
    const std::string start = draft.survey.spell_address(first);
    std::string end = draft.survey.spell_address(static_cast<Address>(first + size - 1));
    const Name* name = draft.survey.owner_of(static_cast<Address>(first + size - 1));
    // So that it moves with its start when the program is built again.
    if (end.starts_with('$') && name != nullptr && name->value >= first)
      end = fmt::format("{} + {}", draft.survey.spell(*name), first + size - 1 - name->value);
    items.push_back(toml_string(size == 1 ? start : start + ".." + end));
  }
  return items;
}

// The rest of each record is the program's too, whether or not these calls wrote it.
void write_writable(Draft& draft) {
  const Findings& findings = draft.findings;
  const std::optional<Address> through_null = findings.memory.written_through_null;
  if (!findings.structure || (!draft.has_habits && !through_null)) return;
  const int record = std::abs(findings.structure->node_step());
  // A write to ROM is the mapper's, or stray.
  const AddressSet written = findings.memory.written >> draft.survey.rom_end << draft.survey.rom_end;
  const std::vector<Span> ranges = ranges_of(written, std::max(record, 2));
  if (ranges.empty() || (ranges.size() > kMostRanges && !through_null)) return;
  draft.sheet.put("writable", toml_list(spelled(draft, ranges)),
                  through_null
                      ? fmt::format("what they wrote, but for ${:04X}: that was through null", *through_null)
                      : "all that the routines wrote");
}

void write_zeroed(Draft& draft) {
  const Survey& survey = draft.survey;
  const Findings& findings = draft.findings;
  std::vector<Span> unset = ranges_of(findings.memory.read_unset, 16);
  unset.resize(std::min(unset.size(), kMostRanges));
  std::vector<std::string> known = spelled(draft, ranges_of(findings.memory.overread, 0));
  const std::string note = known.empty() ? "" : ", and the compiler loads a byte as a word";
  if (findings.is_c && survey.c_globals()) {
    known.insert(known.begin(),
                 toml_string(survey.is_sdcc() ? "s__DATA..s__DATA + l__DATA - 1"
                                              : "__BSS_RUN__..__BSS_RUN__ + __BSS_SIZE__ - 1"));
  }
  // A program that fails with zeros there is faulty whatever start-up code does.
  if (!unset.empty() && !findings.shows_fault) {
    draft.sheet.ask(
        "zeroed",
        fmt::format("{} was read before anything set it. List it here{} if start-up code clears it, "
                    "or under 'io'; [boot] runs that code. If it is a fault, write {}",
                    toml_list(spelled(draft, unset)), known.empty() ? "" : " too", toml_list(known)));
  } else if (!known.empty()) {
    draft.sheet.put("zeroed", toml_list(known), "C's globals start at zero" + note);
  }
}

}  // namespace

void write_memory(Draft& draft) {
  const Survey& survey = draft.survey;
  const Findings& findings = draft.findings;
  Sheet& sheet = draft.sheet;
  sheet.table("memory");
  if (survey.bank) sheet.put("bank", std::to_string(*survey.bank), "the bank that holds the routines");
  write_zeroed(draft);
  write_writable(draft);

  sheet.table("boot");
  if (findings.is_c && survey.has_initialised_globals()) {
    if (findings.has_booted) {
      sheet.put("from", "0x100", "SDCC's start-up code gives globals their values");
    } else {
      sheet.ask("from",
                "the start-up code, which gives globals their values; that at 0x100 did not reach _main");
    }
    sheet.put_text("until", "_main");
  }

  sheet.table("stubs");
  for (const Address address : findings.memory.calls_outside) {
    const Name* name = survey.label_at(address);
    sheet.ask(toml_string(name != nullptr ? name->text : fmt::format("${:04X}", address)),
              "it is called, but lies outside the image. {} returns at once, as it did here");
  }
}

}  // namespace listcheck::detail::starter
