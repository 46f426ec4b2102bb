#include <gtest/gtest.h>

#include "report/text/failure_text.hpp"
#include "report/text/path_text.hpp"
#include "support/text.hpp"
#include "tests/helpers/expect.hpp"
#include "tests/search/mishap.hpp"

namespace listcheck::detail {
namespace {

TEST(Doubt, SparesTheAdapterThoughAnOperationNeverWorks) {
  const Verdict verdict = check_mishap([](Mishap& subject, int, int) { subject.spoil(); });
  EXPECT_EQ(verdict.trace, "a = push_front list=0 value=0\nremove node=a\n");
  EXPECT_FALSE(contains(verdict.report, "at fault"));
}

TEST(SanitizerReport, EndsEachStackAtTheAdapter) {
  const std::string used =
      "==1==ERROR: heap-use-after-free\n  #0 in unlink\n  #1 in listcheck::detail::Adapted<S>::apply\n";
  const std::string freed = "freed here:\n  #0 in free\n";
  const std::string ours = "  #2 in listcheck::detail::run_case\n  #3 in main\n";
  const Failure failure{.output = used + ours + freed};
  EXPECT_EQ(path_and_output_text(failure), "\n  It printed:\n" + indented(used + freed, "    "));
}

// `routine` goes by `transfer` to 30 instructions at `label`, the last of which is `way_back`.
std::vector<Executed> detour(const std::string& routine, const std::string& transfer,
                             const std::string& label, const std::string& way_back) {
  std::vector<Executed> path{{0x1000, routine, transfer + " " + label, "a=0"}, {0x2000, label, "nop", "a=0"}};
  for (std::uint32_t offset = 1; offset < 30; ++offset)
    path.push_back({0x2000 + offset, label + "+" + std::to_string(offset), "nop", "a=0"});
  path.back().text = way_back;
  path.push_back({0x1003, routine + "+3", "rts", "a=0"});
  return path;
}

TEST(Path, StepsOverTheRuntimeRoutinesOfCompiledCode) {
  EXPECT_EQ(path_text(detour("_find", "jsr", "pushax", "rts")),
            "\n  The path that the call took, stepping over runtime routines:\n"
            "    $1000  _find    jsr pushax\n"
            "    $1003  _find+3  rts\n");
}

TEST(Path, EndsAtTheJumpThatDropsAFunctionsArguments) {
  std::vector<Executed> path = detour("_find", "jmp", "incsp4", "rts");
  path.pop_back();
  EXPECT_TRUE(path_text(path).ends_with("jmp incsp4\n"));
}

TEST(Path, KeepsTheUsersOwnRoutinesAndLoops) {
  EXPECT_TRUE(contains(path_text(detour("_find", "jsr", "_hash", "rts")), "_hash+1"));
  EXPECT_TRUE(contains(path_text(detour("find", "jsr", "hash", "rts")), "hash+1"));
  EXPECT_TRUE(contains(path_text(detour("_find", "jmp", "L0005", "bne _find+3")), "L0005+1"));
}

}  // namespace
}  // namespace listcheck::detail
