#include "search/contain/watch.hpp"

namespace listcheck::detail {
namespace {

// Drawing a large pool is no hang, however short the subject's own limit is.
constexpr double kLeastHangSeconds = 5;

}  // namespace

std::vector<std::string> watch(Sandbox& sandbox, const std::function<void(Runner&, const Channel&)>& body,
                               std::optional<Catch>* caught) {
  const SharedRunLog log = make_run_log();
  Child child(*log, std::max(sandbox.hang_seconds, kLeastHangSeconds), Child::Output::discarded,
              [&](Channel& parent) {
                Runner runner(sandbox.subject, sandbox.reading, *log);
                body(runner, parent);
                if (log->state == RunLog::State::running) log->state = RunLog::State::finished;
              });
  std::vector<std::string> messages;
  while (std::optional<std::string> message = child.receive()) messages.push_back(std::move(*message));
  if (sandbox.learns_to_read_carefully(*log)) return watch(sandbox, body, caught);
  if (caught == nullptr) return messages;
  if (const PropertySet broken = sandbox.verdict(*log, child.finish()); !broken.empty())
    *caught = Catch{log->trace(sandbox.spec()), broken};
  return messages;
}

}  // namespace listcheck::detail
