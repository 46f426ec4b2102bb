#pragma once

#include <span>
#include <string>
#include <string_view>

#include "machine/starter/starter.hpp"

namespace listcheck::detail::starter {

// A TOML string that holds `text`, which must be UTF-8.
std::string toml_string(std::string_view text);
// Of values that are TOML already.
std::string toml_list(std::span<const std::string> items);
// An item of `symbols`, for a path that is TOML already.
std::string symbols_value(const std::string& path, const StarterOptions& options);

// A descriptor as it is being written. Values are TOML; notes are any text.
class Sheet {
 public:
  static constexpr std::string_view kBlank = "\"?\"";

  void blank_line() { add_line({}, {}); }
  void comment(std::string_view note);
  // It is written once it has a line.
  void table(std::string_view name);
  void put(std::string_view key, std::string_view value, std::string_view note = {});
  void put_text(std::string_view key, std::string_view text, std::string_view note = {});
  // Leaves a value, or the part of one that is kBlank, to the user.
  void ask(std::string_view key, std::string_view hint, std::string_view value = kBlank);
  // Leaves the user to say whether `expression`, which was `evidence`, is meant.
  void ask_whether(std::string_view key, std::string_view expression, std::string_view evidence);

  const Starter& result() const { return result_; }

 private:
  void add_line(std::string line, std::string_view note);

  Starter result_;
  std::string table_;
  bool is_table_due_ = false;
  std::size_t lines_ = 0;
};

}  // namespace listcheck::detail::starter
