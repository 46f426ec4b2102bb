// Finds the source files that symbol files name.
#pragma once

#include <filesystem>
#include <listcheck/detail/subject.hpp>
#include <map>

#include "machine/symbols/symbol_table.hpp"

namespace listcheck::detail {

class Sources {
 public:
  explicit Sources(const std::string& descriptor_path) : descriptor_(descriptor_path) {}

  // Whether the file was found, and has such a line.
  bool has(const SourceLine& place);
  // With the path at which the file was found; failing that, as the tool spelled it and without text.
  SourceText text_of(const SourceLine& place);

 private:
  using Path = std::filesystem::path;

  struct File {
    std::string path;
    std::vector<std::string> lines;
    bool is_stale = false;
  };

  const File& file_of(const SourceLine& place);
  Path locate(const SourceLine& place);
  const std::vector<Path>& files_under(const Path& folder);

  Path descriptor_;
  std::map<std::string, File, std::less<>> files_;  // by the tool's spelling
  std::map<Path, std::vector<Path>> listings_;
};

}  // namespace listcheck::detail
