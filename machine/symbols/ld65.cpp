// ld65's --dbgfile and -m. Its -Ln is the VICE format.
#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>
#include <vector>

#include "machine/symbols/formats.hpp"
#include "machine/symbols/words.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr int kMostScopes = 64;
constexpr std::size_t kMostRecords = 4 * kMostSymbols;
constexpr std::int64_t kNone = -1;
constexpr std::int64_t kNesHeader = 16;  // bytes

// The `key=value,key="value"` of one line.
class Fields {
 public:
  Fields(const SymbolReader& reader, std::string_view text) : reader_(reader), text_(text) {}

  std::string_view text(std::string_view key) const {
    for (std::string_view rest = text_; !rest.empty();) {
      const std::string_view name = take_field(rest, '=');
      const bool is_quoted = rest.starts_with('"');
      if (is_quoted) rest.remove_prefix(1);
      const std::string_view value = take_field(rest, is_quoted ? '"' : ',');
      if (is_quoted) take_field(rest, ',');
      if (name == key) return value;
    }
    return {};
  }

  std::int64_t number(std::string_view key) const { return reader_.need(parse_signed(text(key))); }
  std::int64_t number_or(std::string_view key, std::int64_t absent) const {
    return text(key).empty() ? absent : number(key);
  }

 private:
  const SymbolReader& reader_;
  std::string_view text_;
};

// Records name each other by id, in any order, so all are gathered before any is resolved.
class DebugFile {
 public:
  explicit DebugFile(SymbolReader& reader) : reader_(reader) {}

  void read() {
    for (std::size_t records = 0; auto line = reader_.next_line(); ++records) {
      if (records == kMostRecords)
        reader_.refuse("a file may have at most " + counted(kMostRecords, "record"));
      const std::string_view kind = take_word(*line);
      if (line->find('=') == std::string_view::npos) reader_.reject_line();
      gather(kind, Fields(reader_, *line));
    }
    if (labels_.empty())
      reader_.refuse("the file holds no symbols; assemble with `ca65 -g`, or use ld65's -Ln");
    find_module_ends();
    find_outputs();
    for (const Label& label : labels_) add_label(label);
    add_lines();
  }

 private:
  using FileAndLine = std::pair<std::int64_t, std::int64_t>;
  struct Scope {
    std::string_view name;
    std::int64_t parent;
    std::string_view spans;
  };
  struct File {
    std::string_view name;
    std::int64_t size;
  };
  struct Segment {
    std::int64_t start, size;
    bool holds_data;
    std::string_view name, output;
    std::int64_t offset;  // in that file
  };
  struct Span {
    std::int64_t segment, start, size;
  };
  struct Line {
    std::int64_t file, number, type;
    std::string_view spans;
  };
  struct Label {
    std::string_view name;
    std::int64_t id, value, size, scope, parent, segment;
    bool is_address;
    std::uint32_t line;
    std::string_view definition;  // the id of its line of source
  };

  void gather(std::string_view kind, const Fields& fields) {
    if (kind == "version" && fields.number("major") != 2) {
      reader_.fail("only version 2 of ld65's debug file is read; use its -Ln");
    } else if (kind == "file") {
      files_[fields.number("id")] = {fields.text("name"), fields.number_or("size", 0)};
    } else if (kind == "seg") {
      const std::string_view name = fields.text("name");
      // A segment that is written to no file holds only `.res`.
      const bool holds_data = (fields.text("type") == "rw" && fields.text("oname").empty()) ||
                              name.ends_with("DATA") || name.ends_with("BSS");
      segments_[fields.number("id")] = {fields.number("start"), fields.number_or("size", 0), holds_data, name,
                                        fields.text("oname"),   fields.number_or("ooffs", 0)};
    } else if (kind == "span") {
      spans_[fields.number("id")] = {fields.number("seg"), fields.number("start"), fields.number("size")};
    } else if (kind == "scope") {
      scopes_[fields.number("id")] = {fields.text("name"), fields.number_or("parent", kNone),
                                      fields.text("span")};
      if (!fields.text("sym").empty()) procedures_.insert(fields.number("sym"));
    } else if (kind == "line") {
      const Line line{fields.number_or("file", kNone), fields.number_or("line", 0),
                      fields.number_or("type", 0), fields.text("span")};
      if (line.type == 0) assembly_lines_[fields.text("id")] = {line.file, line.number};
      if (line.type == 0 && !line.spans.empty()) spans_by_line_[{line.file, line.number}] = line.spans;
      if (!line.spans.empty()) lines_.push_back(line);
    } else if (kind == "sym" && fields.text("type") != "imp" && !fields.text("val").empty()) {
      if (fields.text("name").empty()) reader_.reject_line();
      label_by_id_[fields.number("id")] = labels_.size();
      labels_.push_back({fields.text("name"), fields.number("id"), fields.number("val"),
                         fields.number_or("size", 0), fields.number_or("scope", kNone),
                         fields.number_or("parent", kNone), fields.number_or("seg", kNone),
                         fields.text("type") == "lab" || !fields.text("seg").empty(), reader_.line_number(),
                         fields.text("def")});
    }
  }

  std::string full_name(const Label& label) const {
    std::string name(label.name);
    std::int64_t id = label.scope;
    // A cheap local, `@loop`, has no scope but the label before it.
    if (const auto parent = label_by_id_.find(label.parent); parent != label_by_id_.end()) {
      name.insert(0, std::string(labels_[parent->second].name) + (name.starts_with('@') ? "" : "."));
      id = labels_[parent->second].scope;
    }
    for (int depth = 0; depth < kMostScopes && name.size() <= kLongestSymbolName; ++depth) {
      const auto scope = scopes_.find(id);
      if (scope == scopes_.end()) break;
      if (!scope->second.name.empty()) name.insert(0, std::string(scope->second.name) + ".");
      id = scope->second.parent;
    }
    return name;
  }

  // The addresses of a span, if they are within 64 KiB.
  std::optional<Span> placed(std::string_view id) const {
    const auto span = spans_.find(parse_decimal(id).value_or(kNone));
    if (span == spans_.end()) return std::nullopt;
    const auto segment = segments_.find(span->second.segment);
    if (segment == segments_.end() || (segment->second.start | span->second.start) >> 16 != 0)
      return std::nullopt;
    return Span{span->second.segment, segment->second.start + span->second.start,
                std::clamp<std::int64_t>(span->second.size, 0, 0x10000)};
  }

  // What follows a module may be a library's, which has no labels here.
  void find_module_ends() {
    for (const auto& [id, scope] : scopes_) {
      for (std::string_view ids = scope.parent == kNone ? scope.spans : ""; !ids.empty();) {
        if (const auto span = placed(take_field(ids, '+')))
          ends_.emplace(span->segment, span->start + span->size);
      }
    }
    for (const auto& [id, segment] : segments_) {
      if ((segment.start | segment.size) >> 17 == 0) ends_.emplace(id, segment.start + segment.size);
    }
  }

  void find_outputs() {
    std::vector<Output>& outputs = reader_.result().outputs;
    for (const auto& [id, segment] : segments_) {
      if (segment.output.empty() || !is_in_range(segment)) continue;
      const auto [found, is_new] = outputs_.try_emplace(segment.output, outputs.size() + 1);
      if (is_new) outputs.push_back({std::string(segment.output)});
      Output& output = outputs[found->second - 1];
      output.size = std::max<std::uint64_t>(output.size, segment.offset + segment.size);
      const std::string name = lower_case(segment.name);
      const bool is_header =
          segment.offset == 0 && segment.size == kNesHeader &&
          (name.find("header") != std::string::npos || name.find("nes") != std::string::npos);
      if (is_header || lower_case(segment.output).ends_with(".nes")) cartridges_.insert(segment.output);
    }
  }

  static bool is_in_range(const Segment& segment) {
    return (segment.start | segment.size | segment.offset) >> 31 == 0;
  }

  Paging paging_of(std::int64_t id, std::int64_t address) const {
    constexpr std::int64_t kNesRom = 0x8000, kSmallestBank = 0x1000;
    const auto found = segments_.find(id);
    if (found == segments_.end() || found->second.output.empty() || !is_in_range(found->second) ||
        address >> 16 != 0)
      return {};
    const Segment& segment = found->second;
    Paging paging{.output = outputs_.at(segment.output)};
    // Not what is stored in the ROM, but runs in RAM.
    const std::int64_t offset = segment.offset - kNesHeader + address - segment.start;
    if (!cartridges_.contains(segment.output) || address < kNesRom || offset < 0 ||
        (offset - address) % kSmallestBank != 0)
      return paging;
    return {offset / kSmallestBank, kSmallestBank, paging.output};
  }

  // After `.org` a label has no segment, but the first line with bytes from its own on has.
  std::optional<Span> place_of(const Label& label) const {
    if (label.segment != kNone) return Span{label.segment, label.value, 0};
    const auto own = label.is_address ? assembly_lines_.find(label.definition) : assembly_lines_.end();
    const auto line =
        own == assembly_lines_.end() ? spans_by_line_.end() : spans_by_line_.lower_bound(own->second);
    // A label may also be defined by `:=`, or end its file.
    constexpr std::int64_t kMostLinesBetween = 1;
    if (line == spans_by_line_.end() || line->first.first != own->second.first ||
        line->first.second - own->second.second > kMostLinesBetween)
      return std::nullopt;
    return placed(line->second);
  }

  // A label's size is that of its own line, which for code is one instruction. A `.proc` has its whole size.
  std::int64_t limit_of(const Label& label) const {
    constexpr std::int64_t kLongestInstruction = 3;
    const auto segment = segments_.find(label.segment);
    const bool holds_data = segment != segments_.end() && segment->second.holds_data;
    if (label.size > (holds_data || procedures_.contains(label.id) ? 0 : kLongestInstruction))
      return label.size;
    // After `.org` a label need not lie in its segment.
    if (segment == segments_.end() || label.value < segment->second.start || label.value >> 16 != 0) return 0;
    const auto end = ends_.upper_bound({label.segment, label.value});
    if (end != ends_.end() && end->first == label.segment) return end->second - label.value;
    return ends_.contains({label.segment, label.value}) ? 1 : 0;
  }

  void add_label(const Label& label) {
    const bool is_numbered =
        label.name.size() == 5 && label.name[0] == 'L' && parse_hex(label.name.substr(1));
    const std::optional<Span> place = place_of(label);
    Paging paging = place ? paging_of(place->segment, place->start) : Paging{};
    std::optional<std::uint32_t> offset;
    if (paging.output != 0)
      offset = segments_.at(place->segment).offset + place->start - segments_.at(place->segment).start;
    if (place && place->start != label.value) paging.page.reset();
    reader_.add({.name = full_name(label),
                 .value = label.value,
                 .kind = label.is_address ? SymbolKind::label : SymbolKind::constant,
                 .local = label.parent != kNone || is_numbered,
                 .is_function = procedures_.contains(label.id),
                 .size = static_cast<std::uint32_t>(std::clamp<std::int64_t>(label.size, 0, 0x10000)),
                 .limit = static_cast<std::uint32_t>(std::min<std::int64_t>(limit_of(label), 0x10000)),
                 .line = label.line,
                 .paging = paging,
                 .output_offset = offset});
  }

  // The same bytes belong to a macro's body, to the line that used it, and to a line of C: the last is best.
  void add_lines() {
    constexpr std::int64_t kMacro = 2, kAssembly = 0, kCompiled = 1;
    std::unordered_map<std::int64_t, std::uint32_t> sources;
    std::vector<SourceSpan>& added = reader_.result().spans;
    for (const std::int64_t type : {kMacro, kAssembly, kCompiled}) {
      const auto first = static_cast<std::ptrdiff_t>(added.size());
      for (const Line& line : lines_) {
        const auto file = files_.find(line.file);
        if (line.type != type || file == files_.end()) continue;
        if (!sources.contains(line.file))
          sources[line.file] =
              reader_.source_file(file->second.name, static_cast<std::uint64_t>(file->second.size));
        add_spans(line, sources[line.file]);
      }
      std::stable_sort(added.begin() + first, added.end(),
                       [](const SourceSpan& a, const SourceSpan& b) { return a.size > b.size; });
    }
  }

  void add_spans(const Line& line, std::uint32_t source) {
    for (std::string_view ids = line.spans; !ids.empty();) {
      const std::optional<Span> span = placed(take_field(ids, '+'));
      if (!span) continue;
      // A cartridge's header and tiles are linked at 0, but the CPU never sees them.
      const Segment& segment = segments_.at(span->segment);
      if (segment.start == 0 && cartridges_.contains(segment.output)) continue;
      reader_.add_span(span->start, span->size, source, line.number, paging_of(span->segment, span->start));
    }
  }

  SymbolReader& reader_;
  std::unordered_map<std::int64_t, File> files_;
  std::unordered_map<std::int64_t, Segment> segments_;
  std::set<std::int64_t> procedures_;                     // the ids of their labels
  std::set<std::pair<std::int64_t, std::int64_t>> ends_;  // segment and address
  std::unordered_map<std::int64_t, Span> spans_;
  std::unordered_map<std::int64_t, Scope> scopes_;
  std::unordered_map<std::int64_t, std::size_t> label_by_id_;
  std::vector<Line> lines_;
  std::unordered_map<std::string_view, FileAndLine> assembly_lines_;  // by id
  std::map<FileAndLine, std::string_view> spans_by_line_;
  std::map<std::string_view, std::uint32_t> outputs_;  // as Paging numbers them
  std::set<std::string_view> cartridges_;              // those that begin with an iNES header
  std::vector<Label> labels_;
};

}  // namespace

bool is_ld65_debug_line(std::string_view line) {
  return take_word(line) == "version" && line.starts_with("major=");
}

void read_ld65_debug(SymbolReader& reader) { DebugFile(reader).read(); }

bool is_ld65_map_line(std::string_view line) { return line == "Modules list:"; }

// Two exports to a line, each `name value flags`; L among the flags marks a label.
void read_ld65_map(SymbolReader& reader) {
  bool in_exports = false;
  while (auto line = reader.next_line()) {
    if (line->ends_with(':')) in_exports = *line == "Exports list by name:" || *line == "Exports list:";
    if (!in_exports || line->ends_with(':') || line->starts_with('-')) continue;
    while (!line->empty()) {
      const std::string name(take_word(*line));
      const std::int64_t value = reader.need(parse_hex(take_word(*line)));
      const bool is_label = take_word(*line).find('L') != std::string_view::npos;
      reader.add({.name = name, .value = value, .kind = is_label ? SymbolKind::label : SymbolKind::constant});
    }
  }
  if (reader.result().symbols.empty()) {
    reader.refuse(
        "an ld65 map lists only the exports that another module uses, and this one has none; "
        "assemble with `ca65 -g` and use ld65's -Ln or --dbgfile");
  }
}

}  // namespace listcheck::detail
