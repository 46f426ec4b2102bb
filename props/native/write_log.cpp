#include "props/native/write_log.hpp"

#include <algorithm>
#include <vector>

#include "props/elf_file.hpp"
#include "props/native/sanitizer.hpp"
#include "props/user_data.hpp"

// See cmake/markers. The user's code lies between these two.
extern "C" {
std::uint64_t* listcheck_thread_begin(bool is_bss) __attribute__((weak));
std::uint64_t* listcheck_thread_end(bool is_bss) __attribute__((weak));
}

namespace listcheck::detail {
namespace {

constexpr std::string_view kToolFunctions[] = {"listcheck_", "asan.module_", "sancov.module_", "__clang_"};

// Clang leaves a function alone that can only abort or throw. On x86-64 such a one has no `ret`, and ends in
// a call or a trap. A wrong "no" only costs speed.
bool never_returns([[maybe_unused]] std::string_view code) {
#if defined(__x86_64__)
  constexpr std::size_t kCallBytes = 5;
  constexpr char kCall = '\xE8', kMove = '\x89', kReturn = '\xC3';
  const bool ends_in_call = code.size() >= kCallBytes && code[code.size() - kCallBytes] == kCall;
  if (ends_in_call) code.remove_suffix(kCallBytes);
  const auto is_return = [](char before, char byte) { return byte == kReturn && before != kMove; };
  return (ends_in_call || code.ends_with("\x0F\x0B")) &&
         std::adjacent_find(code.begin(), code.end(), is_return) == code.end();
#else
  return false;
#endif
}

std::vector<std::uintptr_t> instrumented_functions() {
  std::vector<std::uintptr_t> functions;
  for (std::size_t entry = 0; entry + 1 < write_log.edge_table.size(); entry += 2) {
    if ((write_log.edge_table[entry + 1] & 1) != 0) functions.push_back(write_log.edge_table[entry]);
  }
  std::sort(functions.begin(), functions.end());
  return functions;
}

bool are_linked_functions_instrumented() {
  const ElfFile file("/proc/self/exe");
  const auto table =
      std::find_if(file.sections().begin(), file.sections().end(),
                   [](const ElfFile::Section& section) { return section.sh_type == SHT_SYMTAB; });
  if (table == file.sections().end()) return false;
  const std::vector<ElfW(Sym)> symbols = file.content<ElfW(Sym)>(table - file.sections().begin());
  const std::string names = file.strings(table->sh_link);
  const auto name_of = [&](const ElfW(Sym) & symbol) {
    return std::string_view(ElfFile::string_at(names, symbol.st_name));
  };
  const auto marker = std::find_if(symbols.begin(), symbols.end(), [&](const ElfW(Sym) & each) {
    return name_of(each) == "listcheck_thread_begin";
  });
  if (marker == symbols.end()) return false;

  const auto begin = reinterpret_cast<std::uintptr_t>(&listcheck_thread_begin);
  const auto end = reinterpret_cast<std::uintptr_t>(&listcheck_thread_end);
  const std::vector<std::uintptr_t> instrumented = instrumented_functions();
  return begin < end && std::all_of(symbols.begin(), symbols.end(), [&](const ElfW(Sym) & symbol) {
           const std::uintptr_t address = symbol.st_value - marker->st_value + begin;
           const bool is_function =
               ELF64_ST_TYPE(symbol.st_info) == STT_FUNC || ELF64_ST_BIND(symbol.st_info) != STB_LOCAL;
           const auto is_tools = [&](std::string_view start) { return name_of(symbol).starts_with(start); };
           return !is_function || symbol.st_shndx != marker->st_shndx || address <= begin || address >= end ||
                  std::binary_search(instrumented.begin(), instrumented.end(), address) ||
                  std::any_of(std::begin(kToolFunctions), std::end(kToolFunctions), is_tools) ||
                  never_returns({reinterpret_cast<const char*>(address), symbol.st_size});
         });
}

}  // namespace

constinit WriteLog write_log;

bool is_user_code_instrumented() {
  // Only ASan makes a call of every copy.
  if (write_log.edges.empty() || !has_address_sanitizer() || listcheck_thread_begin == nullptr) return false;
  const std::vector<Variables> regions = find_user_data().regions;
  const auto is_of_a_library = [](const Variables& variables) { return !variables.library.empty(); };
  return std::none_of(regions.begin(), regions.end(), is_of_a_library) && are_linked_functions_instrumented();
}

}  // namespace listcheck::detail
