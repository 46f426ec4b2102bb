#include "api/verdict.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "models/trace_text.hpp"
#include "props/names.hpp"
#include "report/explain.hpp"
#include "report/text/result_text.hpp"
#include "search/check.hpp"
#include "search/confirm/isolated_run.hpp"
#include "support/encoding.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

std::uint64_t seed_of(const Settings& settings) {
  if (settings.seed) return *settings.seed;
  const char* text = std::getenv("LISTCHECK_SEED");
  if (text == nullptr || *text == '\0') return fresh_seed();
  const std::optional<std::uint64_t> seed = parse_number(trim(text));
  if (!seed) throw InputError("LISTCHECK_SEED", in_quotes(text) + " is not a number");
  return *seed;
}

}  // namespace

Verdict verdict_of(const Result& result, const SubjectSpec& subject) {
  Verdict verdict{.passed = result.status() == Status::pass, .report = result_text(result, subject, {})};
  verdict.gaps = result.gaps;
  for (const std::string& error : result.errors) verdict.report += "  error: " + printable(error) + "\n";
  if (result.failures.empty()) return verdict;
  verdict.signature = name_of(result.failures.front().signature());
  verdict.trace = format_trace(result.failures.front().steps, subject);
  return verdict;
}

Verdict check_subject(Subject& subject, const Settings& settings) {
  Sandbox sandbox(subject, settings.hang_seconds);
  const Corpus corpus(settings.corpus, subject.spec().name, subject.spec());
  const std::uint64_t seed = seed_of(settings);
  Result result =
      check(sandbox, {.hunt = {seed, settings.cases, settings.seconds, std::max(settings.jobs, 1U)},
                      .corpus = settings.corpus.empty() ? nullptr : &corpus});
  result.notes.push_back(fmt::format("LISTCHECK_SEED={} repeats this search.", seed));
  for (Failure& failure : result.failures) explain(failure, sandbox);
  return verdict_of(result, subject.spec());
}

Verdict replay_subject(Subject& subject, std::string_view trace, const Settings& settings) {
  Sandbox sandbox(subject, settings.hang_seconds);
  IsolatedRun run = run_isolated(sandbox, parse_trace(decode_text(trace), "trace", subject.spec()));
  Result result{.tally = run.tally};
  if (run.failure) {
    explain(*run.failure, sandbox);
    result.keep(std::move(*run.failure), nullptr);
  }
  return verdict_of(result, subject.spec());
}

}  // namespace listcheck::detail

listcheck::Verdict listcheck::replay(std::string_view subject, std::string_view trace,
                                     const Settings& settings) {
  for (const detail::CatalogEntry& entry : detail::catalog()) {
    if (entry.name == subject) return detail::replay_subject(*entry.make(entry.name), trace, settings);
  }
  throw detail::InputError("no subject is named " + detail::in_quotes(subject) +
                           "; build the file that has its LISTCHECK_SUBJECT into this program");
}
