#pragma once

#include "material/law_detail.hpp"

namespace pliant {

// A ψ that a user has typed or compiled.
struct GivenEnergy {
  EnergyAt at;
  std::string name;  // in messages, as in "the formula"
  std::string place;
};

// Finds its moduli, its reach and whether it has a wall, and returns its value at rest. One that
// has no value at rest, is not symmetric, is stressed at rest or has no stiffness there is an
// InputError.
double examine(const GivenEnergy& given, LawDetail& detail);

// The law of a detail that has been examined. The name must outlive it.
Law given_law(std::string_view name, LawDetail detail);

}  // namespace pliant
