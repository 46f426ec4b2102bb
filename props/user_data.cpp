#include "props/user_data.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <cstdlib>

#include "props/elf_file.hpp"

// See cmake/markers.
extern "C" {
extern std::uint64_t listcheck_data_begin __attribute__((weak)), listcheck_data_end __attribute__((weak));
extern std::uint64_t listcheck_bss_begin __attribute__((weak)), listcheck_bss_end __attribute__((weak));
extern std::uint64_t listcheck_common_begin __attribute__((weak)), listcheck_common_end __attribute__((weak));
extern const char listcheck_reordered_library[] __attribute__((weak));
std::uint64_t* listcheck_thread_begin(bool is_bss) __attribute__((weak));
std::uint64_t* listcheck_thread_end(bool is_bss) __attribute__((weak));
void* __tls_get_addr(std::size_t* module_and_offset) __attribute__((weak));
}

namespace listcheck::detail {
namespace {

using Section = ElfFile::Section;

// The linker's tables, and the counters of the fuzzer and of profiling, by the start of their names.
constexpr std::string_view kToolSections[] = {".got",    "__sancov_", "__libfuzzer_",
                                              "__llvm_", "__libc_",   "asan_globals"};
// listcheck runs on these itself, so putting their state back would break it.
constexpr std::string_view kRuntimeLibraries[] = {
    "linux-vdso", "ld-",       "libc.",       "libm.",     "libmvec.",        "libdl.",       "librt.",
    "libpthread", "libresolv", "libgcc_s",    "libstdc++", "libc++",          "libunwind",    "libatomic",
    "libasan",    "libubsan",  "libclang_rt", "libfmt",    "libtomlplusplus", "librapidcheck"};
#if defined(__aarch64__)
constexpr std::uint32_t kCopyRelocation = R_AARCH64_COPY;
#else
constexpr std::uint32_t kCopyRelocation = R_X86_64_COPY;
#endif

bool starts_with_any(std::string_view name, std::span<const std::string_view> starts) {
  return std::any_of(starts.begin(), starts.end(),
                     [&](std::string_view start) { return name.starts_with(start); });
}

bool is_users_library(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  const char* preloaded = std::getenv("LD_PRELOAD");
  const std::string_view stem = name.substr(0, name.find(".so"));
  if (preloaded != nullptr && std::string_view(preloaded).find(stem) != std::string_view::npos) return false;
  Dl_info allocator{};
  if (::dladdr(::dlsym(RTLD_DEFAULT, "malloc"), &allocator) != 0 && path == allocator.dli_fname) return false;
  return !starts_with_any(name, kRuntimeLibraries);
}

class Finder {
 public:
  UserData find() {
    data_.is_marked = has_globals_markers();
    if (!data_.is_marked) return {};
    add_between(&listcheck_data_begin, &listcheck_data_end);
    add_between(&listcheck_bss_begin, &listcheck_bss_end);
    add_between(&listcheck_common_begin, &listcheck_common_end);
    for (const bool is_bss : {false, true}) {
      if (listcheck_thread_begin != nullptr)
        add_between(listcheck_thread_begin(is_bss), listcheck_thread_end(is_bss));
    }
    if (listcheck_reordered_library != nullptr) {
      data_.gap = std::string(listcheck_reordered_library) +
                  " is built with link-time optimisation, which hides its globals. Name its sources in "
                  "listcheck_add to prove it";
    }

    std::vector<dl_phdr_info> objects;
    const auto note = [](dl_phdr_info* object, std::size_t, void* all) {
      static_cast<std::vector<dl_phdr_info>*>(all)->push_back(*object);
      return 0;
    };
    ::dl_iterate_phdr(note, &objects);
    add_program(objects.front());
    for (const dl_phdr_info& object : std::span(objects).subspan(1)) {
      if (is_users_library(object.dlpi_name)) add_library(object);
    }
    return std::move(data_);
  }

 private:
  static std::span<const ElfW(Phdr)> segments_of(const dl_phdr_info& object) {
    return {object.dlpi_phdr, object.dlpi_phnum};
  }

  void add(void* start, std::size_t size, const std::string& library) {
    if (size != 0) data_.regions.push_back({{static_cast<std::uint8_t*>(start), size}, library});
  }

  void add_between(std::uint64_t* begin, std::uint64_t* end) {
    const auto from = reinterpret_cast<std::uintptr_t>(begin) + sizeof *begin;
    const auto to = reinterpret_cast<std::uintptr_t>(end);
    if (begin != nullptr && from < to) add(reinterpret_cast<void*>(from), to - from, {});
  }

  // `address` is as in the file.
  void add_if_writable(const dl_phdr_info& object, ElfW(Addr) address, std::size_t size,
                       const std::string& library) {
    bool is_writable = false;
    for (const ElfW(Phdr) & segment : segments_of(object)) {
      if (address - segment.p_vaddr >= segment.p_memsz) continue;
      if (segment.p_type == PT_GNU_RELRO) return;
      is_writable |= segment.p_type == PT_LOAD && (segment.p_flags & PF_W) != 0;
    }
    if (is_writable) add(reinterpret_cast<void*>(object.dlpi_addr + address), size, library);
  }

  void add_sections(const dl_phdr_info& object, const ElfFile& file, const std::string& library) {
    if (file.sections().empty()) {
      data_.gap = "the section headers of " + (library.empty() ? "the program" : library) +
                  " cannot be read. Build it again to prove it";
    }
    for (const Section& section : file.sections()) {
      const std::string_view name = file.name_of(section);
      const bool has_markers = library.empty() && (name == ".data" || name == ".bss");
      if ((section.sh_flags & (SHF_ALLOC | SHF_WRITE | SHF_TLS)) == (SHF_ALLOC | SHF_WRITE) &&
          (section.sh_type == SHT_PROGBITS || section.sh_type == SHT_NOBITS) && !has_markers &&
          !starts_with_any(name, kToolSections))
        add_if_writable(object, section.sh_addr, section.sh_size, library);
    }
  }

  void add_program(const dl_phdr_info& object) {
    const ElfFile file("/proc/self/exe");
    add_sections(object, file, {});
    for (std::size_t index = 0; index < file.sections().size(); ++index) {
      const Section& section = file.sections()[index];
      if (section.sh_type == SHT_RELA && (section.sh_flags & SHF_ALLOC) != 0) add_copies(object, file, index);
    }
  }

  // A library's variable that the program names may have been moved into the program, ahead of the markers.
  void add_copies(const dl_phdr_info& object, const ElfFile& file, std::size_t relocations) {
    const std::size_t table = file.sections()[relocations].sh_link;
    const std::vector<ElfW(Sym)> symbols = file.content<ElfW(Sym)>(table);
    if (symbols.empty()) return;
    const std::string names = file.strings(file.sections()[table].sh_link);
    for (const ElfW(Rela) & relocation : file.content<ElfW(Rela)>(relocations)) {
      const std::size_t index = ELF64_R_SYM(relocation.r_info);
      if (ELF64_R_TYPE(relocation.r_info) != kCopyRelocation || index >= symbols.size()) continue;
      const void* original = ::dlsym(RTLD_NEXT, ElfFile::string_at(names, symbols[index].st_name));
      if (Dl_info home{}; ::dladdr(original, &home) != 0 && is_users_library(home.dli_fname))
        add_if_writable(object, relocation.r_offset, symbols[index].st_size, home.dli_fname);
    }
  }

  void add_library(const dl_phdr_info& object) {
    add_sections(object, ElfFile(object.dlpi_name), object.dlpi_name);
    for (const ElfW(Phdr) & segment : segments_of(object)) {
      if (segment.p_type != PT_TLS || __tls_get_addr == nullptr) continue;
      // This makes the block of a library that dlopen loaded, if nothing has used it yet.
      std::size_t start[] = {object.dlpi_tls_modid, 0};
      add(__tls_get_addr(start), segment.p_memsz, object.dlpi_name);
    }
  }

  UserData data_;
};

}  // namespace

bool has_globals_markers() { return &listcheck_data_begin != nullptr; }

UserData find_user_data() { return Finder().find(); }

}  // namespace listcheck::detail
