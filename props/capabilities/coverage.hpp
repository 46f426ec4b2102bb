// A subject whose instructions can be watched as they run.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace listcheck::detail {

class CodeWatcher {
 public:
  // After each instruction that can jump, whether or not it did.
  virtual void branched(std::uint32_t from, std::uint32_t to) = 0;
  virtual void compared(std::uint32_t site, std::uint64_t left, std::uint64_t right) = 0;

 protected:
  ~CodeWatcher() = default;
};

// What has happened at each byte of code. Several processes may fill in one, so each fact has a byte of its
// own. It begins as zeros.
struct Footprints {
  struct Marks {
    bool ran, jumped, fell_through;
  };
  static constexpr std::uint32_t kPages = 0x1000, kPageSize = 0x100;

  // Gives a page of the subject's a place in `at`, the same for every process. `key` is not 0; `hint` should
  // differ between pages. Nothing once 1 MiB of code has run.
  std::optional<std::uint32_t> claim(std::uint32_t key, std::uint32_t hint) {
    for (std::uint32_t tried = 0; tried < kPages; ++tried) {
      const std::uint32_t place = (hint + tried) % kPages;
      std::uint32_t holder = 0;
      if (std::atomic_ref(keys[place]).compare_exchange_strong(holder, key) || holder == key) return place;
    }
    return std::nullopt;
  }

  std::array<std::uint32_t, kPages> keys;
  std::array<std::array<Marks, kPageSize>, kPages> at;
};

struct SurveyedInstruction {
  std::uint32_t address = 0;
  std::string label;  // "spr_add+12", or empty
  std::string text;
  bool is_branch = false;  // it may jump or fall through
  Footprints::Marks marks{};
  std::string file;  // empty without source lines
  std::uint32_t line = 0;
  std::string path;  // where the file was found, if it has that line
  std::optional<std::uint32_t> bank;
};

struct SurveyedRoutine {
  std::string name;
  std::uint32_t address = 0;
  std::vector<SurveyedInstruction> instructions;  // by address; none belongs to two routines
  std::optional<std::uint32_t> bank;
};

class Coverage {
 public:
  // Runs init again, and watches that and every later operation. It is for good, so call it in a child.
  virtual void watch(CodeWatcher& watcher, Footprints& footprints) = 0;
  // All the code that init and the operations lead to, reached or not.
  virtual std::vector<SurveyedRoutine> survey(const Footprints& footprints) = 0;

 protected:
  ~Coverage() = default;
};

}  // namespace listcheck::detail
