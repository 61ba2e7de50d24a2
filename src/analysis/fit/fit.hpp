#pragma once

#include "analysis/fit/bench.hpp"
#include "analysis/fit/uniaxial_band.hpp"
#include "base/progress.hpp"

namespace pliant {

struct Fit {
  Law law;
  std::vector<Measurement> measurements;
  std::vector<LoadResponse> responses;
  int iterations = 0;
  double misfit = 0;                            // over all rows
  double young_margin = 0, poisson_margin = 0;  // two standard deviations
  StretchRange visited;
  UniaxialBand uniaxial;

  std::optional<StretchRange> constrained;
};

// Collective. Throws a ConvergenceError if it finds no best law.
Fit fit_law(const Comm& comm, const FitCase& spec, Progress& progress);

}  // namespace pliant
