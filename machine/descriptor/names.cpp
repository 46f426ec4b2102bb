#include "machine/descriptor/names.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "machine/expression/parser.hpp"
#include "support/nearest.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::uint16_t kNotLoaded = 0x100;
constexpr const char* kNeedsMachine = "banks need a 'machine' at the top, such as machine = \"gb\"";

struct BuiltInName {
  Leaf leaf;
  bool yields = false;
};

std::optional<BuiltInName> find_built_in(Cpu cpu, std::string_view name, const Place& place) {
  for (const std::uint32_t variable : place.variables | place.yielding) {
    if (!same_ignoring_case(name, slot::name_of(variable, place.model))) continue;
    // VALUE is more likely a field's offset than the variable.
    return BuiltInName{Leaf::variable(variable),
                       !place.variables.has(variable) || name != slot::name_of(variable, place.model)};
  }
  for (std::uint32_t own = 0; own < place.own.size(); ++own) {
    if (same_ignoring_case(name, place.own[own]))
      return BuiltInName{Leaf::variable(slot::kFirstOwn + own), name != place.own[own]};
  }
  const auto found = place.registers ? find_register(cpu, name) : std::nullopt;
  if (!found) return std::nullopt;
  return BuiltInName{found->leaf(), found->yields || (found->is_flag() && name != found->name)};
}

std::vector<std::string> built_in_names(Cpu cpu, const Place& place) {
  std::vector<std::string> names(place.own.begin(), place.own.end());
  for (const std::uint32_t variable : place.variables | place.yielding)
    names.emplace_back(slot::name_of(variable, place.model));
  for (const Register& each : registers_of(cpu)) {
    if (place.registers && !each.yields) names.emplace_back(each.name);
  }
  return names;
}

std::string what_is_here(Cpu cpu, const Place& place) {
  const std::vector<std::string> names = built_in_names(cpu, place);
  return names.empty() ? "only numbers, labels and constants can stand here"
                       : "here there are " + join(names, ", ");
}

Expression parse(const TomlEntry& entry, std::string_view text, Scope& scope,
                 std::optional<BankInWindow>* label = nullptr) {
  try {
    return parse_expression(text, scope, label);
  } catch (const ExpressionError& error) {
    fail_within(entry, error.what());
  }
}

}  // namespace

class Names::PlaceScope final : public Scope {
 public:
  PlaceScope(Names& names, const Place& place) : names_(names), place_(place) {}

  Leaf resolve(std::string_view word, Spelling spelling) override {
    const std::string name(word);
    const auto built_in =
        spelling == Spelling::label ? std::nullopt : find_built_in(names_.cpu_, name, place_);
    is_built_in_ = built_in && (spelling == Spelling::built_in || !names_.defines(name));
    if (is_built_in_) return built_in->leaf;
    if (built_in && !built_in->yields) {
      throw ExpressionError(fmt::format(
          "'{0}' is both a label and a built-in here; write @{0} for the built-in or `{0}` for the label",
          name));
    }
    if (spelling != Spelling::built_in) {
      if (const auto value = names_.find(name)) return Leaf::constant(*value);
      throw ExpressionError(names_.explain_unknown(name, spelling == Spelling::label ? Place{} : place_));
    }
    // ca65 begins its cheap locals with @ too.
    const bool is_label = names_.symbols_.find("@" + name).status != Lookup::Status::missing;
    throw ExpressionError(fmt::format("{} is no built-in; {}{}", in_quotes("@" + name),
                                      what_is_here(names_.cpu_, place_),
                                      is_label ? "; for the label, write `@" + printable(name) + "`" : ""));
  }

  std::optional<BankInWindow> bank_of(std::string_view word, Spelling) override {
    const std::string name(word);
    if (names_.hardware_ == nullptr || !names_.hardware_->is_given() || names_.constants_.contains(name))
      return std::nullopt;
    const Symbol* label = names_.symbols_.find(name).symbol;
    if (label == nullptr || !label->bank || is_built_in_) return std::nullopt;
    const auto address = static_cast<std::uint16_t>(label->value);
    if (const std::string fault = names_.space().fault_in_bank(address, *label->bank); !fault.empty())
      throw ExpressionError(
          fmt::format("the label {} is in bank {}, but {}", in_quotes(name), *label->bank, fault));
    return BankInWindow{names_.space().window_at(address)->range, *label->bank};
  }

  void need_banks() override {
    if (names_.hardware_ == nullptr) throw ExpressionError("no bank is known before the images are read");
    if (!names_.hardware_->is_given()) throw ExpressionError(kNeedsMachine);
  }

  Leaf remember(Expression before) override {
    if (place_.olds == nullptr) return Scope::remember(std::move(before));
    for (const std::uint32_t variable : place_.unknown_before) {
      if (!before.uses(variable)) continue;
      throw ExpressionError(fmt::format("old(...) cannot use '{}', which is only known after the call",
                                        slot::kNames[variable]));
    }
    place_.olds->push_back(std::move(before));
    return Leaf::variable(slot::kFirstOld + static_cast<std::uint32_t>(place_.olds->size()) - 1);
  }

 private:
  Names& names_;
  const Place& place_;
  bool is_built_in_ = false;  // the name last resolved
};

// Lists the constants that an expression names, without working any out.
class Names::Dependencies final : public Scope {
 public:
  explicit Dependencies(Names& names) : names_(names) {}

  Leaf resolve(std::string_view name, Spelling) override {
    const auto constant = names_.constants_.find(std::string(name));
    if (constant != names_.constants_.end()) found.push_back(&constant->second);
    return Leaf::variable(0);
  }

  std::optional<BankInWindow> bank_of(std::string_view, Spelling) override { return BankInWindow{}; }

  std::vector<Constant*> found;

 private:
  Names& names_;
};

Names::Names(Cpu cpu, const SymbolTable& symbols, const TomlEntry* constants)
    : cpu_(cpu), symbols_(symbols), definitions_(members_of(constants)), image_(kAddresses, kNotLoaded) {
  for (const TomlEntry& entry : definitions_) constants_[entry.key].entry = &entry;
}

void Names::load(const Descriptor& descriptor) {
  hardware_ = &descriptor.hardware;
  image_.assign(space().cells(), kNotLoaded);
  for (const Image& image : descriptor.images)
    for_each_loaded(image, space(),
                    [this](Physical cell, std::uint8_t byte) { image_[index_of(cell)] = byte; });
}

void Names::settle_constants() {
  for (const TomlEntry& entry : definitions_) settle(constants_[entry.key]);
}

// Depth first, on a stack of its own: a chain of constants may be as long as the file.
void Names::settle(Constant& wanted) {
  struct Visit {
    Constant* constant;
    std::vector<Constant*> needs;
  };
  std::vector<Visit> path;
  const auto enter = [&](Constant& constant) {
    if (constant.state == Constant::State::settled) return;
    if (constant.state == Constant::State::in_progress) {
      const TomlEntry& user = *path.back().constant->entry;
      if (&user == constant.entry)
        fail(user, "the constant " + in_quotes(user.key) + " is defined by itself");
      fail(*constant.entry, fmt::format("the constants {} and {} define each other, in a cycle",
                                        in_quotes(constant.entry->key), in_quotes(user.key)));
    }
    constant.state = Constant::State::in_progress;
    Dependencies dependencies(*this);
    parse(*constant.entry, scalar_of(*constant.entry), dependencies);
    path.push_back({&constant, std::move(dependencies.found)});
  };
  enter(wanted);
  while (!path.empty()) {
    Visit& visit = path.back();
    if (visit.needs.empty()) {
      visit.constant->value = number(*visit.constant->entry, visit.constant->entry->text);
      visit.constant->state = Constant::State::settled;
      path.pop_back();
    } else {
      Constant* next = visit.needs.back();
      visit.needs.pop_back();
      enter(*next);
    }
  }
}

std::optional<Number> Names::find(const std::string& name) {
  if (const auto constant = constants_.find(name); constant != constants_.end()) {
    settle(constant->second);
    return constant->second.value;
  }
  if (const auto known = labels_.find(name); known != labels_.end()) return known->second;
  const Lookup label = symbols_.find(name);
  if (!label) return std::nullopt;
  return labels_[name] = label.value;
}

bool Names::defines(const std::string& name) const {
  return constants_.contains(name) || symbols_.defines(name);
}

std::string Names::explain_unknown(const std::string& name, const Place& place) const {
  if (symbols_.find(name).status != Lookup::Status::missing) return symbols_.explain(name);
  if (std::string foreign = mistaken_register(cpu_, name); place.registers && !foreign.empty())
    return foreign;
  const std::string lower = lower_case(name);
  if (lower == slot::kNames[slot::kReturned] && place.registers) {
    return "'returned' has no value here: it follows a call that has 'returns', such as returns = \"u8\"";
  }
  if (find_register(cpu_, name) ||
      std::find(slot::kNames.begin(), slot::kNames.end(), lower) != slot::kNames.end()) {
    return fmt::format("{} is no label, and has no value here; {}", in_quotes(name),
                       what_is_here(cpu_, place));
  }

  std::vector<std::string> others = built_in_names(cpu_, place);
  for (const TomlEntry& entry : definitions_) others.push_back(entry.key);
  const std::string suggestion = did_you_mean(name, others);
  if (symbols_.symbols().empty()) {
    return fmt::format("unknown label {}: there is no 'symbols' file, and [constants] lacks it{}",
                       in_quotes(name), suggestion);
  }
  const std::string explanation = symbols_.explain(name);
  if (suggestion.empty() || explanation.find("did you mean") == std::string::npos)
    return explanation + suggestion;
  return fmt::format("{} Or {}?", explanation, in_quotes(*nearest(name, others)));
}

Expression Names::compile(const TomlEntry& entry, std::string_view text, const Place& place,
                          std::optional<BankInWindow>* label) {
  PlaceScope scope(*this, place);
  Expression expression = parse(entry, text, scope, label);
  check_banks(entry, expression);
  return expression;
}

// Where the address varies, some window at least must have the bank.
void Names::check_banks(const TomlEntry& entry, const Expression& expression) const {
  for (const auto& [address, number] : expression.banked_loads()) {
    const std::optional<Number> bank = number.constant();
    if (!bank) continue;
    const std::span<const Window> windows = space().windows();
    const auto has_it = [&](const Window& window) {
      return window.is_switched && space().banks_of(window).has_bank(*bank);
    };
    std::string fault = std::any_of(windows.begin(), windows.end(), has_it)
                            ? ""
                            : fmt::format("the machine has no bank {}", *bank);
    const auto base = static_cast<std::uint16_t>(address.terms().front().leaf.base);
    if (address.size() == 1 && space().switched_at(base) != nullptr)
      fault = space().fault_in_bank(base, *bank);
    if (!fault.empty()) fail_within(entry, fault);
  }
}

const AddressSpace& Names::space() const {
  static const AddressSpace unbanked;
  return hardware_ != nullptr ? hardware_->space : unbanked;
}

bool Names::means_banks(const TomlEntry& item) {
  if (item.kind != TomlEntry::Kind::text || !same_ignoring_case(trim(item.text), "banks")) return false;
  if (hardware_->is_given()) return true;
  if (!find(item.text)) fail(item, kNeedsMachine);
  return false;
}

BankedAddress Names::banked_address(const TomlEntry& entry, std::string_view text) {
  const std::uint16_t at = address(entry, text);
  std::optional<BankInWindow> label;
  compile(entry, text, {}, &label);
  if (!label || !label->window.has(at)) return {at};
  return {at, space().in_bank(at, label->bank)};
}

Formula Names::formula(const TomlEntry& entry, const Place& place) {
  return {compile(entry, scalar_of(entry), place), entry.text, entry.line};
}

Number Names::evaluate(const TomlEntry& entry, const Expression& expression, const FixedSlots& slots) const {
  const Frame frame{slots.data(), image_.data(), &space().at_power_on(), &space()};
  if (expression.bytes_read() == 0) return expression(frame);
  for (const Location from : expression.addresses(frame)) {
    if (image_[index_of(from)] != kNotLoaded) continue;
    fail(entry,
         fmt::format("{} is worked out before any code runs, so it cannot read ${:04X}, which no image loads",
                     in_quotes(entry.key), from.address()));
  }
  return expression(frame);
}

Number Names::number(const TomlEntry& entry, std::string_view text) {
  return evaluate(entry, compile(entry, text, {}), {});
}

Number Names::number_in(const TomlEntry& entry, Number least, Number most) {
  const Number value = number(entry, scalar_of(entry));
  if (value < least)
    fail(entry, fmt::format("{} is {}, but must be at least {}", in_quotes(entry.key), value, least));
  if (value > most) {
    fail(entry, fmt::format("{} is {}, past the limit of {}", in_quotes(entry.key), value,
                            with_commas(static_cast<std::uint64_t>(most))));
  }
  return value;
}

std::uint16_t Names::address(const TomlEntry& entry, std::string_view text) {
  const Number value = number(entry, text);
  if (value < 0 || value > 0xFFFF) {
    fail_within(entry, fmt::format("{} is {}, which is no address from 0 to $FFFF", in_quotes(trim(text)),
                                   value < 0 ? std::to_string(value) : fmt::format("${:X}", value)));
  }
  return static_cast<std::uint16_t>(value);
}

}  // namespace listcheck::detail
