#include "report/json_value.hpp"

#include <algorithm>
#include <bit>
#include <nlohmann/json.hpp>

namespace listcheck::detail {

struct Json::Conversion {
  using Theirs = nlohmann::ordered_json;

  static Theirs to_theirs(const Json& json) {
    switch (json.kind_) {
      case Kind::null: return nullptr;
      case Kind::truth: return json.bits_ != 0;
      case Kind::integer: return static_cast<std::int64_t>(json.bits_);
      case Kind::natural: return json.bits_;
      case Kind::real: return std::bit_cast<double>(json.bits_);
      case Kind::text: return json.text_;
      case Kind::array:
      case Kind::object: break;
    }
    Theirs whole(json.is_object() ? Theirs::value_t::object : Theirs::value_t::array);
    for (std::size_t index = 0; index < json.items_.size(); ++index)
      (json.is_object() ? whole[json.keys_[index]] : whole[index]) = to_theirs(json.items_[index]);
    return whole;
  }

  static Json from_theirs(const Theirs& theirs) {
    if (theirs.is_boolean()) return theirs.get<bool>();
    if (theirs.is_number_unsigned()) return theirs.get<std::uint64_t>();
    if (theirs.is_number_integer()) return theirs.get<std::int64_t>();
    if (theirs.is_number_float()) return theirs.get<double>();
    if (theirs.is_string()) return theirs.get_ref<const std::string&>();
    if (!theirs.is_structured()) return {};
    Json whole = theirs.is_object() ? object() : array();
    for (auto item = theirs.begin(); item != theirs.end(); ++item) {
      if (theirs.is_object()) whole.keys_.push_back(item.key());
      whole.items_.push_back(from_theirs(*item));
    }
    return whole;
  }
};

Json::Json() = default;
Json::Json(Kind kind, std::uint64_t bits) : kind_(kind), bits_(bits) {}
Json::Json(double number) : Json(Kind::real, std::bit_cast<std::uint64_t>(number)) {}
Json::Json(const char* text) : Json(std::string_view(text)) {}
Json::Json(std::string_view text) : kind_(Kind::text), text_(text) {}
Json::Json(const std::string& text) : Json(std::string_view(text)) {}

Json::Json(std::initializer_list<Json> items) {
  const auto is_member = [](const Json& item) {
    return item.kind_ == Kind::array && item.items_.size() == 2 && item.items_[0].kind_ == Kind::text;
  };
  if (std::all_of(items.begin(), items.end(), is_member)) {
    kind_ = Kind::object;
    for (const Json& member : items) (*this)[member.items_[0].text_] = member.items_[1];
  } else {
    kind_ = Kind::array;
    items_ = items;
  }
}

Json::Json(const Json&) = default;
Json::Json(Json&&) noexcept = default;
Json& Json::operator=(const Json&) = default;
Json& Json::operator=(Json&&) noexcept = default;
Json::~Json() = default;

Json Json::array() { return Json(Kind::array, 0); }
Json Json::object() { return Json(Kind::object, 0); }

Json Json::parse(std::string_view text) {
  return Conversion::from_theirs(Conversion::Theirs::parse(text, nullptr, false));
}

bool Json::contains(std::string_view key) const {
  return std::find(keys_.begin(), keys_.end(), key) != keys_.end();
}

Json& Json::operator[](std::string_view key) {
  if (!is_object()) *this = object();
  const auto found = std::find(keys_.begin(), keys_.end(), key);
  if (found != keys_.end()) return items_[found - keys_.begin()];
  keys_.emplace_back(key);
  return items_.emplace_back();
}

void Json::update(const Json& other) {
  for (std::size_t index = 0; index < other.keys_.size(); ++index)
    (*this)[other.keys_[index]] = other.items_[index];
}

void Json::push_back(Json item) {
  if (kind_ != Kind::array) *this = array();
  items_.push_back(std::move(item));
}

std::string Json::dump(int indent) const {
  return Conversion::to_theirs(*this).dump(indent, ' ', false, Conversion::Theirs::error_handler_t::replace);
}

}  // namespace listcheck::detail
