#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

namespace listcheck::detail {

// The user's file or command line is wrong: exit 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  InputError(const std::string& file, const std::string& cause) : runtime_error(file + ": " + cause) {}
  InputError(const std::string& file, std::size_t line, const std::string& cause)
      : runtime_error(file + ":" + std::to_string(line) + ": " + cause) {}
};

// listcheck could not do its own job, such as saving a file: exit 4.
class SystemError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace listcheck::detail
