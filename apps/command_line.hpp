#pragma once

#include "context.hpp"

namespace pliant {

// What the words after `pliant` ask for.
struct Invocation {
  Command command;   // none if there is only text to print
  std::string text;  // help, or the version
};

// Throws an InputError.
Invocation parse_command_line(std::vector<std::string> words);

}  // namespace pliant
