#include "search/confirm/evidence.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "props/interrupt/interrupt_check.hpp"
#include "search/confirm/ubsan.hpp"
#include "search/contain/wire.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

void pack(Packer& packer, const Executed& instruction) {
  packer.number(instruction.address);
  for (const std::string* text :
       {&instruction.label, &instruction.text, &instruction.registers, &instruction.writes})
    packer.text(*text);
  const SourceText& source = instruction.source;
  packer.text(source.file);
  packer.number(source.line);
  packer.text(source.text);
  packer.number(source.is_caller ? 1 : 0);
  packer.number(source.is_stale ? 1 : 0);
  packer.number(instruction.bank ? *instruction.bank + Word{1} : 0);
}

Executed unpack_instruction(Unpacker& unpacker) {
  Executed instruction{static_cast<std::uint32_t>(unpacker.number()),
                       unpacker.text(),
                       unpacker.text(),
                       unpacker.text(),
                       unpacker.text(),
                       {unpacker.text(), static_cast<std::uint32_t>(unpacker.number()), unpacker.text(),
                        unpacker.number() != 0, unpacker.number() != 0}};
  if (const Word bank = unpacker.number(); bank != 0) instruction.bank = static_cast<std::uint32_t>(bank - 1);
  return instruction;
}

std::optional<Executed> culprit_of(Property property, Checker& checker) {
  if (property != Property::interrupt) return checker.subject().culprit(property);
  const InterruptCheck& interrupts = *checker.interrupts();
  return interrupts.stage().instruction_at(checker.call(), interrupts.blamed().point);
}

// The findings on one cell must agree on its wrong byte, so all go by the first that knows the most.
std::span<const Word> right_values(const Finding& finding, std::span<const Finding> findings) {
  std::span<const Word> best;
  for (const Finding& other : findings) {
    if (other.cell == finding.cell && !other.right.empty() &&
        (best.empty() || other.right.size() < best.size()))
      best = other.right;
  }
  return best;
}

void pack(Packer& packer, const Finding& finding, Checker& checker) {
  const std::span<const Word> right = right_values(finding, checker.findings());
  Subject& subject = checker.subject();
  const std::optional<Cell>& cell = finding.cell;
  packer.number(static_cast<std::uint64_t>(finding.property));
  packer.text(finding.message);
  packer.number(cell ? static_cast<std::uint64_t>(cell->field) : kFieldCount);
  packer.number(cell ? cell->index : 0);
  const std::string part = cell ? subject.wrong_part(cell->field, cell->index, right) : "";
  packer.text(cell ? subject.place_of(cell->field, cell->index) + (part.empty() ? "" : "; " + part) : "");
  const std::optional<Executed> instruction =
      cell ? subject.last_writer(cell->field, cell->index, right) : culprit_of(finding.property, checker);
  packer.number(instruction ? 1 : 0);
  if (instruction) pack(packer, *instruction);
}

Evidence unpack_finding(Unpacker& unpacker, const SubjectSpec& subject) {
  Evidence evidence{{static_cast<Property>(unpacker.number() % kPropertyCount), unpacker.text()}};
  const std::uint64_t field = unpacker.number();
  const std::uint64_t index = unpacker.number();
  if (field < kFieldCount && index < subject.cells_of(static_cast<Field>(field)))
    evidence.finding.cell = Cell{static_cast<Field>(field), static_cast<std::uint32_t>(index)};
  evidence.place = unpacker.text();
  if (unpacker.number() != 0) evidence.instruction = unpack_instruction(unpacker);
  return evidence;
}

// The line in which a sanitizer, assert() or the C++ runtime said why it ended the process.
std::string fatal_message(std::string_view output) {
  for (const std::string_view mark : {"runtime error: ", "SUMMARY: ", "Assertion ", "what():  "}) {
    const std::size_t found = output.rfind(mark);
    if (found == std::string_view::npos) continue;
    const bool is_label = mark == "SUMMARY: " || mark == "what():  ";
    const std::size_t start = is_label ? found + mark.size() : output.rfind('\n', found) + 1;
    std::string_view rest = output.substr(start);
    return std::string(trim(take_line(rest)));
  }
  return {};
}

}  // namespace

std::string pack_evidence(Checker& checker) {
  Packer packer;
  packer.number(checker.findings().size());
  for (const Finding& finding : checker.findings()) pack(packer, finding, checker);
  const std::vector<Executed> executed = checker.subject().executed();
  packer.number(executed.size());
  for (const Executed& instruction : executed) pack(packer, instruction);
  return packer.bytes();
}

void unpack_evidence(std::string_view message, const SubjectSpec& subject, Failure& failure) {
  Unpacker unpacker(message);
  for (std::size_t left = unpacker.count(); left > 0; --left)
    failure.evidence.push_back(unpack_finding(unpacker, subject));
  for (std::size_t left = unpacker.count(); left > 0; --left)
    failure.executed.push_back(unpack_instruction(unpacker));
  std::stable_sort(failure.evidence.begin(), failure.evidence.end(),
                   [](const Evidence& left, const Evidence& right) {
                     return left.finding.property < right.finding.property;
                   });
}

Evidence evidence_of(const Ending& ending, std::string_view output, double hang_seconds) {
  if (ending.kind == Ending::Kind::hung && ending.code != 0) {
    return {{Property::termination,
             fmt::format("it was stopped by signal {} ({})", ending.code, ::strsignal(ending.code))}};
  }
  if (ending.kind == Ending::Kind::hung)
    return {{Property::termination, fmt::format("it had not returned after {} s", hang_seconds)}};
  std::string words = fatal_message(output);
  if (const std::string_view check = ubsan_check_of(words); !check.empty()) {
    words += fmt::format(
        ". If the code means to do this{}, give listcheck_add 'NO_UBSAN {}', which turns off that one check "
        "of UBSan and keeps ASan",
        words.find("member access within null") != std::string::npos
            ? ", as an old container_of or offsetof does"
            : "",
        check);
  }
  if (ending.kind == Ending::Kind::exited) {
    return {{Property::crash,
             words.empty() ? fmt::format("it ended the process with status {}", ending.code) : words}};
  }
  return {{Property::crash, fmt::format("it died of signal {} ({}){}{}", ending.code,
                                        ::strsignal(ending.code), words.empty() ? "" : ": ", words)}};
}

}  // namespace listcheck::detail
