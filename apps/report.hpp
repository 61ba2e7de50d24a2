#pragma once

#include "context.hpp"

namespace pliant {

// The report as indented lines, for people.
std::string as_lines(const Json& report);

}  // namespace pliant
