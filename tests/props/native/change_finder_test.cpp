#include "props/native/change_finder.hpp"

#include <gtest/gtest.h>

#include "props/native/write_log.hpp"

namespace listcheck::detail {
namespace {

// The tests stand in for the instrumentation.
class WriteLogging : public ::testing::Test {
 protected:
  static constexpr std::uint32_t kLines = 400;

  WriteLogging() {
    write_log.edges = edges_;
    finder_.watch(image_);
    finder_.find(true);
  }
  ~WriteLogging() override { write_log.edges = {}; }

  void write(std::uint32_t line, bool is_logged) {
    ++memory_[line].bytes[5];
    if (is_logged) write_log.note(&memory_[line].bytes[5], 1);
  }
  std::vector<std::uint32_t> found() {
    std::vector<std::uint32_t> places;
    for (const LineChange& change : finder_.find(false)) places.push_back(change.place);
    return places;
  }
  bool is_doubted() const { return sources_.doubts().has(Doubt::has_unseen_writes); }

  std::vector<Line> memory_{kLines};
  std::vector<std::uint8_t> edges_ = std::vector<std::uint8_t>(100);
  FieldSources sources_{{{.count = kLines,
                          .start = {0, {reinterpret_cast<std::uintptr_t>(memory_.data())}},
                          .stride = kLineBytes,
                          .width = 8}}};
  MemoryImage image_{sources_.all()};
  ChangeFinder finder_{sources_, true};
};

TEST_F(WriteLogging, FindsOnlyWhatTheLogNamesUntilAnAudit) {
  write(3, true);
  write(300, false);
  EXPECT_EQ(found(), std::vector<std::uint32_t>{3});
  EXPECT_FALSE(is_doubted());
  EXPECT_EQ(finder_.audit().size(), 1U);
  EXPECT_TRUE(is_doubted());
  write(200, false);
  EXPECT_EQ(found(), std::vector<std::uint32_t>{200});
}

TEST_F(WriteLogging, AuditsAStepThatTakesANewEdge) {
  edges_.back() = 1;
  write(300, false);
  EXPECT_EQ(found(), std::vector<std::uint32_t>{300});
}

TEST_F(WriteLogging, AuditsNowAndThenWithoutACause) {
  write(300, false);
  for (std::uint32_t step = 0; step < kLines; ++step) found();
  EXPECT_TRUE(is_doubted());
}

TEST_F(WriteLogging, FindsEveryLineOfALongWriteAndOfMoreWritesThanTheLogHolds) {
  for (const std::uint32_t line : {10, 11, 12}) write(line, false);
  write_log.note(&memory_[10].bytes[5], 2 * kLineBytes + 1);
  EXPECT_EQ(found(), (std::vector<std::uint32_t>{10, 11, 12}));
  for (std::uint32_t line = 0; line < kLines; ++line) write(line, true);
  EXPECT_EQ(found().size(), kLines);
  EXPECT_FALSE(is_doubted());
}

}  // namespace
}  // namespace listcheck::detail
