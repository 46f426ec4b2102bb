#include "search/confirm/member_notes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "props/names.hpp"
#include "support/text.hpp"

namespace listcheck::detail {

MemberNotes::MemberNotes(Subject& subject, RunLog& log) : subject_(subject), log_(log) {
  if (auto* native = dynamic_cast<NativeSubject*>(&subject)) native->watch_members(this);
}

std::string MemberNotes::running_on(const RunLog& log) {
  return printable(std::string(log.member.begin(), std::find(log.member.begin(), log.member.end(), 0)));
}

void MemberNotes::note(std::string_view text) {
  log_.member[text.copy(log_.member.data(), log_.member.size() - 1)] = 0;
}

void MemberNotes::enter(const char* member) { note(member); }

void MemberNotes::enter(const char* member, Word argument) { note(fmt::format("{}({})", member, argument)); }

void MemberNotes::enter(Field field, std::uint32_t index) {
  const std::uint32_t capacity = subject_.spec().capacity;
  const std::string arguments = is_node_field(field) ? checker_->reference().nodes.label(index)
                                : field == Field::entry
                                    ? fmt::format("{}, {}", index / capacity, index % capacity)
                                : field <= Field::free_entry ? std::to_string(index)
                                                             : "";
  note(fmt::format("{}({})", name_of(field), arguments));
  log_.pulse = log_.pulse + 1;
}

void MemberNotes::enter(const View& view) {
  for (const Field field : kAllFields) {
    if (singles_out_ && subject_.spec().has(field)) read_each_cell(view, field);
  }
  note(kSomeField);
}

// Only what a careful reading would: the cells that are compared, and of an array no more than its own size.
void MemberNotes::read_each_cell(const View& view, Field field) {
  const SubjectSpec& subject = subject_.spec();
  const Column column = view.column(field);
  const bool is_array = field == Field::entry || field == Field::free_entry;
  const std::uint32_t length = is_array ? subject.capacity : subject.cells_of(field);
  for (std::uint32_t first = 0; first < subject.cells_of(field); first += length) {
    const Word size =
        is_array ? subject_.read(field == Field::entry ? Field::size : Field::free_size, first / length)
                 : length;
    for (std::uint32_t index = first; index < first + std::min<Word>(size, length); ++index) {
      if (view.care[column.offset + index * column.width] != 0) subject_.read(field, index);
    }
  }
}

}  // namespace listcheck::detail
