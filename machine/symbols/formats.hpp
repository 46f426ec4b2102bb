// Each format has a reader, and most a test for a line that no other format would hold.
#pragma once

#include <string_view>

#include "machine/symbols/reader.hpp"

namespace listcheck::detail {

// assignments.cpp: `name = value` and its relatives
bool is_assignment_line(std::string_view line);
bool is_equate_line(std::string_view line);
void read_assignments(SymbolReader& reader);
bool is_z88dk_line(std::string_view line);
void read_z88dk(SymbolReader& reader);
bool is_kickassembler_line(std::string_view line);
void read_kickassembler(SymbolReader& reader);

// columns.cpp: the label lists of 6502 tools
bool is_vice_line(std::string_view line);
void read_vice(SymbolReader& reader);
bool is_dasm_line(std::string_view line);
void read_dasm(SymbolReader& reader);
bool is_xa65_line(std::string_view line);
void read_xa65(SymbolReader& reader);

// ld65.cpp
bool is_ld65_debug_line(std::string_view line);
void read_ld65_debug(SymbolReader& reader);
bool is_ld65_map_line(std::string_view line);
void read_ld65_map(SymbolReader& reader);

// sdcc.cpp
bool is_noice_line(std::string_view line);
void read_noice(SymbolReader& reader);
bool is_sdcc_map_line(std::string_view line);
void read_sdcc_map(SymbolReader& reader);

// binutils.cpp
bool is_nm_line(std::string_view line);
void read_nm(SymbolReader& reader);
bool is_gnu_map_line(std::string_view line);
void read_gnu_map(SymbolReader& reader);
void read_elf(SymbolReader& reader);

// sjasmplus.cpp
bool is_sld_line(std::string_view line);
void read_sld(SymbolReader& reader);
bool is_cspect_line(std::string_view line);
void read_cspect(SymbolReader& reader);
void read_labelslist(SymbolReader& reader);

// banked.cpp: `bank:address name`
bool is_banked_line(std::string_view line);
std::string_view banked_format(SymbolReader& reader);  // "rgbds", "wla" or "labelslist"
void read_rgbds(SymbolReader& reader);
bool is_rgbds_map_line(std::string_view line);
void read_rgbds_map(SymbolReader& reader);
bool is_wla_line(std::string_view line);
void read_wla(SymbolReader& reader);

}  // namespace listcheck::detail
