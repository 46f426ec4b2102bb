#include <algorithm>
#include <listcheck/detail/catalog.hpp>

namespace listcheck::detail {
namespace {

std::vector<CatalogEntry>& entries() {
  static std::vector<CatalogEntry> all;
  return all;
}

}  // namespace

const std::vector<CatalogEntry>& catalog() { return entries(); }

Registration::Registration(SubjectMaker make, bool faulty, std::string name, std::string summary) {
  const auto later = std::find_if(entries().begin(), entries().end(),
                                  [&](const CatalogEntry& entry) { return entry.name > name; });
  entries().insert(later, {std::move(name), std::move(summary), faulty, std::move(make)});
}

}  // namespace listcheck::detail
