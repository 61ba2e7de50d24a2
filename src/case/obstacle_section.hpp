#pragma once

#include "case/section.hpp"

namespace pliant {

// `spec` has its path and parameters.
std::vector<ObstacleSpec> read_obstacles(const Section& root, const Case& spec);

// `spec` has its bodies and obstacles, and gets `contact` and `needs_collider`.
void read_contact(const Section& root, Case& spec);

}  // namespace pliant
