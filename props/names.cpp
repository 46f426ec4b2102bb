#include "props/names.hpp"

namespace listcheck::detail {
namespace {

constexpr std::array<std::string_view, kPropertyCount> kPropertyNames{
    "crash",     "termination", "stack",    "stray-write", "uninitialised-read",
    "sentinel",  "capacity",    "root",     "order",       "link-symmetry",
    "ownership", "value",       "count",    "result",      "register",
    "assertion", "cycles",      "interrupt"};

constexpr std::array<std::string_view, kFieldCount> kFieldNames{
    "next", "prev", "value", "key",        "used",       "free next", "free prev", "head",
    "tail", "size", "entry", "free entry", "live count", "free head", "free tail", "free size"};

}  // namespace

std::string_view name_of(Property property) { return kPropertyNames[static_cast<std::size_t>(property)]; }
std::string_view name_of(Field field) { return kFieldNames[static_cast<std::size_t>(field)]; }

std::vector<std::string> names_of(PropertySet properties) {
  std::vector<std::string> names;
  for (const Property property : properties) names.emplace_back(name_of(property));
  return names;
}

std::optional<Property> find_property(std::string_view name) {
  for (const Property property : all_properties()) {
    if (name_of(property) == name) return property;
  }
  return std::nullopt;
}

PropertySet all_properties() {
  PropertySet all;
  for (std::size_t i = 0; i < kPropertyCount; ++i) all.add(static_cast<Property>(i));
  return all;
}

}  // namespace listcheck::detail
