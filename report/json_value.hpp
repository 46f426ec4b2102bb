// A JSON value whose objects keep their keys in order. Only its source file includes the JSON library, which
// takes seconds to compile.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace listcheck::detail {

class Json {
 public:
  // Null.
  Json();
  template <std::same_as<bool> Bool>
  Json(Bool truth) : Json(Kind::truth, truth) {}
  template <std::integral Integer>
  requires(!std::same_as<Integer, bool>) Json(Integer number)
      : Json(std::signed_integral<Integer> ? Kind::integer : Kind::natural,
             static_cast<std::uint64_t>(number)) {}
  Json(double number);
  Json(const char* text);
  Json(std::string_view text);
  Json(const std::string& text);
  // An object if every item is a pair that begins with a string, and otherwise an array.
  Json(std::initializer_list<Json> items);
  template <class Item>
  Json(const std::vector<Item>& items) : Json(Kind::array, 0) {
    for (const Item& item : items) push_back(item);
  }

  // Null for nothing.
  template <class Item>
  Json(const std::optional<Item>& item) : Json(item ? Json(*item) : Json()) {}

  Json(const Json&);
  Json(Json&&) noexcept;
  Json& operator=(const Json&);
  Json& operator=(Json&&) noexcept;
  ~Json();

  static Json array();
  static Json object();
  // Null if the text is not JSON.
  static Json parse(std::string_view text);

  bool is_object() const { return kind_ == Kind::object; }
  bool contains(std::string_view key) const;
  // Adds the key if it is missing. The reference lasts until the next key is added.
  Json& operator[](std::string_view key);
  // Sets every key that the other object has.
  void update(const Json& other);
  void push_back(Json item);

  // On one line, unless it is given an indent. Bytes that are not UTF-8, as a path may have, become U+FFFD.
  std::string dump(int indent = -1) const;

 private:
  enum class Kind { null, truth, integer, natural, real, text, array, object };
  struct Conversion;

  Json(Kind kind, std::uint64_t bits);

  Kind kind_ = Kind::null;
  std::uint64_t bits_ = 0;  // of a number or a truth
  std::string text_;
  std::vector<std::string> keys_;  // an object's, one for each item
  std::vector<Json> items_;
};

}  // namespace listcheck::detail
