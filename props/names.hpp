#pragma once

#include <array>
#include <listcheck/detail/vocabulary.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace listcheck::detail {

std::string_view name_of(Property property);
std::string_view name_of(Field field);
std::vector<std::string> names_of(PropertySet properties);
std::optional<Property> find_property(std::string_view name);
PropertySet all_properties();

}  // namespace listcheck::detail
