#pragma once

#include "cli/command.hpp"

namespace listcheck::detail {

std::string program_help(const std::string& program);
std::string command_help(const std::string& program, const Command& command);

}  // namespace listcheck::detail
