#pragma once

#include <memory>

#include "analysis/fit/experiment.hpp"
#include "geometry/poke_section.hpp"

namespace pliant {

// The force on a frictionless indenter at each of the `depths`. It keeps its equilibria, so the
// next law is quick if it is a similar one.
std::unique_ptr<Experiment> make_poke(const Puck& puck, const Indenter& indenter,
                                      const Vector& depths, double refinement);

}  // namespace pliant
