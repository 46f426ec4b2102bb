#include "cli/output/shrink_status.hpp"

#include <fmt/core.h>

#include "cli/output/console.hpp"
#include "props/names.hpp"
#include "support/text.hpp"

namespace listcheck::detail {

void ShrinkStatus::begin(const SubjectSpec& subject, Property signature, std::size_t length) {
  opening_ = fmt::format("{}: {} broke; shrinking {}", subject.name, name_of(signature),
                         counted(length, "operation"));
  show_progress(opening_);
}

void ShrinkStatus::operator()(std::size_t length, std::uint64_t tries) const {
  if (progress_is_due())
    show_progress(fmt::format("{}, now {} ({} tried)", opening_, with_commas(length), with_commas(tries)));
}

}  // namespace listcheck::detail
