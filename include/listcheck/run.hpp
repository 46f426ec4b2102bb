// Checks a native subject from inside another program, such as a test suite.
#pragma once

#include <listcheck/listcheck.hpp>
#include <optional>
#include <string>
#include <vector>

namespace listcheck {

// With neither `cases` nor `seconds`, a check takes about a second.
struct Settings {
  std::optional<std::uint64_t> seed = {};  // unset: LISTCHECK_SEED from the environment, or a new one
  std::optional<std::uint64_t> cases = {};
  std::optional<double> seconds = {};
  unsigned jobs = 1;
  std::string corpus = {};  // empty: no traces are read or saved
  double hang_seconds = 1;
};

struct Verdict {
  bool passed = false;                 // false too when an operation never ran
  std::string signature;               // the first property that broke, if any did
  std::string trace;                   // the failing trace
  std::string report;                  // for people
  std::vector<std::string> gaps = {};  // what a search that found nothing never tried; also in the report

  explicit operator bool() const { return passed; }
};

namespace detail {
Verdict check_subject(Subject& subject, const Settings& settings);
Verdict replay_subject(Subject& subject, std::string_view trace, const Settings& settings);
}  // namespace detail

// Searches, and shrinks what fails. The subject runs in child processes, so it may crash or hang.
template <class Adapter>
Verdict check(const std::string& name, const Settings& settings = {}) {
  return detail::check_subject(*detail::make_native<Adapter>(name), settings);
}

// Runs the text of one trace. Throws std::runtime_error when that is no trace for this subject.
template <class Adapter>
Verdict replay(std::string_view trace, const Settings& settings = {}) {
  return detail::replay_subject(*detail::make_native<Adapter>("subject"), trace, settings);
}

// The same on the subject that LISTCHECK_SUBJECT gave this name, in any file of the program. Also throws when
// there is none.
Verdict replay(std::string_view subject, std::string_view trace, const Settings& settings = {});

}  // namespace listcheck
