#pragma once

#include "case/section.hpp"

namespace pliant {

// Both need the case's analysis, and pass over what it does not use.
void read_damping(const Section& time, Case& spec);
void read_modes(const Section& root, Case& spec);

}  // namespace pliant
