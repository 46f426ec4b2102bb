// Every table of a descriptor and its keys. docs/descriptor.schema.json says the same to editors.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace listcheck::detail {

struct TableKeys {
  std::string_view name;   // in the schema
  std::string_view place;  // in a message
  std::string_view keys;   // with a space between them

  std::vector<std::string> list() const;
};

inline constexpr TableKeys kTopKeys{
    "top", "the top level",
    "format cpu machine model abi image symbols invariants skip allow "
    "constants nodes lists free sequence table arena ops memory boot stubs interrupt"};
inline constexpr TableKeys kNodesKeys{"nodes", "[nodes]",
                                      "first stride handle count null reserved next prev value key used "
                                      "value_bits key_bits value_from live_count "
                                      "when_full start payload"};
inline constexpr TableKeys kListsKeys{"lists", "[lists]",
                                      "count head tail size shape order ties kind entry bucket duplicates"};
inline constexpr TableKeys kFreeKeys{"free", "[free]", "kind head tail next prev size entry null reuse"};
inline constexpr TableKeys kSequenceKeys{"sequence", "[sequence]",
                                         "capacity size item value_bits when_full order sorted"};
inline constexpr TableKeys kTableKeys{
    "table", "[table]", "capacity size slots used key value bucket key_bits value_bits duplicates when_full"};
inline constexpr TableKeys kArenaKeys{"arena", "[arena]", "range bank sizes align largest slack"};
inline constexpr TableKeys kOperationKeys{
    "operation", "[ops.X]",
    "does vars call bank until abi set args returns each steps result failed keeps max_cycles "
    "requires ensures ensures_failed tolerates"};
inline constexpr TableKeys kMemoryKeys{"memory", "[memory]",
                                       "stack c_stack bank rom zeroed writable io ignore_writes scratch"};
inline constexpr TableKeys kBootKeys{"boot", "[boot]", "from until"};
inline constexpr TableKeys kInterruptKeys{"interrupt", "[interrupt]",
                                          "walks runs handler_only nmi saves ends_enabled"};
inline constexpr TableKeys kStepKeys{"step", "a step", "call bank until abi set args returns failed each"};
inline constexpr TableKeys kStubKeys{"stub", "a stub", "set pops abi args returns"};
inline constexpr TableKeys kImageKeys{"image", "an image", "file at bank offset length"};
inline constexpr TableKeys kSymbolsKeys{"symbols", "a symbol file", "file format"};

inline constexpr std::string_view kCpuChoices = "6502, 65c02, z80, z80n or sm83";

inline constexpr std::array kAllKeys{kTopKeys,       kNodesKeys, kListsKeys,     kFreeKeys,   kSequenceKeys,
                                     kTableKeys,     kArenaKeys, kOperationKeys, kMemoryKeys, kBootKeys,
                                     kInterruptKeys, kStepKeys,  kStubKeys,      kImageKeys,  kSymbolsKeys};

}  // namespace listcheck::detail
