// Points out what a program does with banks that its descriptor does not provide for.
#pragma once

#include <string>

#include "machine/run/machine.hpp"

namespace listcheck::detail {

class BankHints final : public Probe {
 public:
  // Whether there may be anything to see.
  static bool may_apply(const Descriptor& descriptor);

  void after(Machine& machine, const Retired& retired) override;

  // For an assumption, or nothing.
  std::string remark() const;

 private:
  void see_write(const Machine& machine, Location pc, Location to);
  void see_port(const Machine& machine, Location pc, BusWrite write);
  void see_zero_page(const Machine& machine, const Retired& retired);

  std::string remark_;
  // On a 6502, $00 and $01 are as likely to be a pointer.
  std::string of_zero_page_;
  bool is_pointer_ = false, reaches_window_ = false;
};

}  // namespace listcheck::detail
