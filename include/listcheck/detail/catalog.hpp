#pragma once

#include <functional>
#include <listcheck/detail/subject.hpp>
#include <memory>

namespace listcheck::detail {

using SubjectMaker = std::function<std::unique_ptr<Subject>(const std::string& name)>;

struct CatalogEntry {
  std::string name;
  std::string summary;
  bool faulty = false;
  SubjectMaker make;
};

// The subjects that this program carries, sorted by name.
const std::vector<CatalogEntry>& catalog();

struct Registration {
  Registration(SubjectMaker make, bool faulty, std::string name, std::string summary = {});
};

}  // namespace listcheck::detail
