#pragma once

#include "analysis/summary.hpp"

namespace pliant {

// Collective. Runs a case on `levels` meshes, each half the size of the last, and a dynamic one
// also with that many time steps. For each probe and the energies, it reports the values, the
// observed order, the extrapolated value and the errors that follow from it. By default there are
// three levels, or two if the third would not fit in memory.
Json study_convergence(const Comm& comm, const Case& spec, std::optional<int> asked_levels,
                       Progress& progress);

}  // namespace pliant
