// The command line, told to man and to shells.
#pragma once

#include <string>
#include <string_view>

namespace listcheck::detail {

std::string manual_page(std::string_view version);

std::string bash_completion();
std::string zsh_completion();
std::string fish_completion();

}  // namespace listcheck::detail
