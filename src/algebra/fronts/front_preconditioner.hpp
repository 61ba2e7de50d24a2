#pragma once

#include "algebra/handles.hpp"

namespace pliant {

// A FrontFactor of the whole matrix on the first rank. Collective. The matrix is AIJ with full
// blocks, and keeps its pattern.
void use_front_factor(PC pc, int block);

}  // namespace pliant
