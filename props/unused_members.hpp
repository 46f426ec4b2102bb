#pragma once

#include <listcheck/detail/native_subject.hpp>

namespace listcheck::detail {

// An assumption for each member, result and part of the shape that an adapter gives and no check looks at.
std::vector<std::string> unused_members(const SubjectSpec& subject, const Shape& shape,
                                        const CommonMembers& members, const AdapterExtras& extras);

}  // namespace listcheck::detail
