#include <gtest/gtest.h>
#include <unistd.h>

#include <csignal>

#include "models/trace_text.hpp"
#include "search/corpus.hpp"
#include "support/clock.hpp"
#include "tests/helpers/expect.hpp"
#include "tests/helpers/scratch.hpp"
#include "tests/search/mishap.hpp"

extern "C" void __asan_on_error();

namespace listcheck::detail {
namespace {

const std::string kMiddleRemoved =
    "push_front list=0 value=0\na = push_front list=0 value=0\npush_front list=0 value=0\nremove node=a\n";

void expect_contained(const std::function<void()>& disaster, std::string_view signature,
                      std::string_view words) {
  const Verdict verdict = check_mishap([&](Mishap& subject, int, int node) {
    if (subject.is_in_the_middle(node)) disaster();
  });
  EXPECT_EQ(verdict.signature, signature) << verdict.report;
  EXPECT_EQ(verdict.trace, kMiddleRemoved);
  EXPECT_TRUE(contains(verdict.report, words));
}

int descend(int depth) {
  const volatile int kept = depth;
  return kept < 0 ? 0 : descend(depth + 1) + kept;
}

TEST(Containment, ShrinksAnAbort) {
  expect_contained([] { std::abort(); }, "crash", "signal 6");
}

TEST(Containment, ShrinksASignalThatTheSubjectSendsItself) {
  expect_contained([] { std::raise(SIGTERM); }, "crash", "signal 15");
  expect_contained([] { std::raise(SIGTSTP); }, "termination", "stopped by signal");
}

TEST(Containment, ShrinksACallOfExitEvenWithStatusZero) {
  expect_contained([] { std::exit(0); }, "crash", "it ended the process with status 0");
}

TEST(Containment, ShrinksAnExceptionAndQuotesIt) {
  expect_contained([] { throw std::runtime_error("no way back"); }, "crash", "no way back");
}

TEST(Containment, ShrinksAStackOverflow) {
  expect_contained([] { descend(0); }, "crash", "crash: ");
}

TEST(Containment, DoesNotTakeASlowSanitizerReportForAHang) {
  const auto report_slowly = [] {
    __asan_on_error();
    ::usleep(400'000);
    std::puts("the report's last line");
    ::_exit(1);
  };
  expect_contained(report_slowly, "crash", "the report's last line");
}

TEST(Containment, ShrinksAnEndlessLoop) {
  expect_contained(
      [] {
        while (now() > 0) continue;
      },
      "termination", "it had not returned after 0.2 s");
}

TEST(Containment, ShrinksAWaitThatNeverEnds) {
  expect_contained([] { ::pause(); }, "termination", "it had not returned");
}

TEST(Containment, ShowsWhatTheSubjectPrintedAsText) {
  expect_contained([] { std::printf("last words \x1b[2J\n"), std::raise(SIGKILL); }, "crash",
                   "last words \\x1B[2J");
}

TEST(Containment, DoesNotTakeASlowCallForAHang) {
  const auto dawdle = [](Mishap& subject, int, int node) {
    static bool has_dawdled = false;
    if (!subject.is_in_the_middle(node) || std::exchange(has_dawdled, true)) return;
    for (const double until = seconds_on(CLOCK_PROCESS_CPUTIME_ID) + 0.15;
         seconds_on(CLOCK_PROCESS_CPUTIME_ID) < until;)
      continue;
  };
  const Verdict verdict = check_mishap(dawdle, {.seed = 1, .cases = 2});
  EXPECT_TRUE(verdict.passed) << verdict.report;
}

// Every operation is sound, but the destructor does not survive `kFatal` live nodes.
template <int kFatal>
struct Brittle : soa_roots::Full<> {
  ~Brittle() {
    if (std::count(objects.used.begin(), objects.used.end(), 1) >= kFatal) std::abort();
  }
};

TEST(Containment, ShrinksACrashInTheAdaptersDestructor) {
  const Verdict shallow = listcheck::check<Brittle<2>>("brittle", {.seed = 1, .cases = 40});
  EXPECT_EQ(shallow.signature, "crash");
  EXPECT_EQ(shallow.trace, "push_front list=0 value=0\npush_front list=0 value=0\n");
  EXPECT_TRUE(contains(shallow.report, "destructor"));
  for (const std::uint64_t seed : {1, 2, 3}) {
    const Verdict deep = listcheck::check<Brittle<9>>("brittle", {.seed = seed, .cases = 40});
    EXPECT_EQ(deep.trace, "repeat 9 push_front list=0 value=0\n");
  }
}

TEST(Containment, AReplayEndsWithTheAdaptersDestructor) {
  EXPECT_TRUE(listcheck::replay<Brittle<2>>("push_front").passed);
  EXPECT_EQ(listcheck::replay<Brittle<2>>("repeat 2 push_front").signature, "crash");
}

// Sound, but its count of nodes is reset by nothing but a new process.
struct Forgetful : soa_roots::Small<> {
  static inline int live = 0;
  auto push_front(int list, int value) {
    const std::uint8_t node = objects.add(list, value);
    live += node != 0 ? 1 : 0;
    return node;
  }
  void remove(int list, std::uint8_t node) {
    live -= objects.used[node];
    objects.remove(list, node);
  }
  int live_count() const { return live; }
};

TEST(Containment, DoesNotAccuseASubjectOfWhatAnEarlierTraceLeftBehind) {
  const Verdict verdict = listcheck::check<Forgetful>("forgetful", {.seed = 1, .cases = 40});
  EXPECT_TRUE(verdict.passed) << verdict.report;
  EXPECT_TRUE(contains(verdict.report, "carries state from one trace to the next"));
}

TEST(Containment, ReportsAFailureThatWillNotComeAgain) {
  const Scratch scratch;
  const Verdict verdict = check_mishap([&](Mishap& subject, int, int) {
    if (std::filesystem::create_directory(scratch.path("struck"))) subject.spoil();
  });
  EXPECT_EQ(verdict.signature, "sentinel");
  EXPECT_TRUE(contains(verdict.report, "not again in a fresh process"));
}

// A corpus of two traces, of which only the second removes a node.
template <class Adapter>
Settings with_corpus(const Scratch& scratch, const std::string& name) {
  const std::unique_ptr<Subject> subject = make_native<Adapter>(name);
  const Corpus corpus(scratch.path("corpus"), name, subject->spec());
  for (const char* text : {"push_front", "a = push_front\nremove node=a"})
    corpus.save(parse_trace(text, "trace", subject->spec()));
  Settings settings{.seed = 1, .cases = 2};
  settings.corpus = scratch.path("corpus");
  return settings;
}

TEST(Containment, ReportsASavedTraceThatFailsOnlyOnce) {
  const Scratch scratch;
  const auto strike_once = [&](Mishap& subject, int, int) {
    if (std::filesystem::create_directory(scratch.path("struck"))) subject.spoil();
  };
  const Verdict verdict = check_mishap(strike_once, with_corpus<Mishap>(scratch, "mishap"));
  EXPECT_EQ(verdict.signature, "sentinel");
  EXPECT_TRUE(contains(verdict.report, "not again in a fresh process"));
}

TEST(Containment, DoesNotAccuseASubjectOfWhatAnEarlierSavedTraceLeftBehind) {
  const Scratch scratch;
  const Verdict verdict =
      listcheck::check<Forgetful>("forgetful", with_corpus<Forgetful>(scratch, "forgetful"));
  EXPECT_TRUE(verdict.passed) << verdict.report;
  EXPECT_TRUE(contains(verdict.report, "carries state from one trace to the next"));
}

}  // namespace
}  // namespace listcheck::detail
