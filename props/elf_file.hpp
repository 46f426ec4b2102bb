#pragma once

#include <fcntl.h>
#include <link.h>

#include <algorithm>
#include <string>
#include <vector>

#include "support/file_descriptor.hpp"

namespace listcheck::detail {

// A loaded program's section headers and symbols, which only its file has.
class ElfFile {
 public:
  using Section = ElfW(Shdr);

  explicit ElfFile(const char* path) : file_(::open(path, O_RDONLY | O_CLOEXEC)) {
    for (const ElfW(Ehdr) & header : read<ElfW(Ehdr)>(0, 1)) {
      sections_ = read<Section>(header.e_shoff, header.e_shnum);
      names_ = strings(header.e_shstrndx);
    }
  }

  const std::vector<Section>& sections() const { return sections_; }
  std::string_view name_of(const Section& section) const { return string_at(names_, section.sh_name); }

  template <class T>
  std::vector<T> content(std::size_t index) const {
    if (index >= sections_.size()) return {};
    return read<T>(sections_[index].sh_offset, sections_[index].sh_size / sizeof(T));
  }
  std::string strings(std::size_t index) const {
    const std::vector<char> bytes = content<char>(index);
    return {bytes.begin(), bytes.end()};
  }
  static const char* string_at(const std::string& table, std::size_t offset) {
    return table.c_str() + std::min(offset, table.size());
  }

 private:
  template <class T>
  std::vector<T> read(std::uint64_t offset, std::size_t count) const {
    std::vector<T> items(count);
    const auto bytes = static_cast<ssize_t>(count * sizeof(T));
    if (::pread(file_.get(), items.data(), count * sizeof(T), static_cast<off_t>(offset)) != bytes)
      items.clear();
    return items;
  }

  FileDescriptor file_;
  std::vector<Section> sections_;
  std::string names_;
};

}  // namespace listcheck::detail
