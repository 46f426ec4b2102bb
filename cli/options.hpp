#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace listcheck::detail {

// The command line, checked. flags.cpp says what each means.
struct Options {
  std::string program;  // as it was started
  std::string command;
  std::vector<std::string> arguments;  // what follows the command and is no flag

  std::optional<std::uint64_t> seed;
  std::optional<std::uint64_t> cases;
  std::optional<double> seconds;
  std::optional<unsigned> jobs;
  std::optional<double> hang_seconds;
  std::string corpus = "corpus";
  bool json = false;
  std::vector<std::string> only;
  std::vector<std::string> except;

  // replay
  bool steps = false;

  // init
  std::vector<std::string> symbols;
  std::string cpu;
  std::optional<std::uint16_t> at;
  std::string symbol_format;
  std::vector<std::pair<std::string, std::string>> routines;  // by the operation that each does

  // init, export
  std::string output;

  // fuzz, merge
  std::vector<std::string> words;  // the whole command line but the program, for the fuzzer to take over
  std::uint32_t shard = 0;
  std::string lcov;
  std::vector<std::string> sources;

  // prove, cycles
  std::optional<std::uint64_t> depth;
  std::optional<std::uint64_t> max_states;
  std::optional<std::uint64_t> memory;
  std::vector<std::uint64_t> values;
  std::vector<std::uint64_t> keys;
  std::vector<std::uint64_t> sizes;

  // Reports
  std::string junit;
  std::string html;
};

}  // namespace listcheck::detail
