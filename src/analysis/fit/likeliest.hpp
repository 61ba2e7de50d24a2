#pragma once

#include "analysis/fit/bench.hpp"
#include "analysis/fit/law_family.hpp"
#include "base/progress.hpp"

namespace pliant {

// Collective. The family's unknowns that best explain the measurements. Throws a ConvergenceError
// if the family's first law cannot be simulated.
Estimate likeliest_unknowns(Bench& bench, const LawFamily& family, double refinement,
                            Progress& progress);

}  // namespace pliant
