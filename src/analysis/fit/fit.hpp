#pragma once

#include "analysis/fit/bench.hpp"
#include "base/progress.hpp"

namespace pliant {

// The uniaxial test of a fitted law, with two standard deviations of its stress.
struct UniaxialBand {
  Vector stretches, stresses, margins;
};

struct Fit {
  Law law;
  std::vector<Measurement> measurements;
  std::vector<Response> responses;
  int iterations = 0;
  double misfit = 0;                            // over all rows
  double young_margin = 0, poisson_margin = 0;  // two standard deviations
  StretchRange visited;
  UniaxialBand uniaxial;
  // The visited stretches at which the data fix the uniaxial stress to 5%, if there are any.
  std::optional<StretchRange> constrained;
};

// Collective. Throws a ConvergenceError if it finds no best law.
Fit fit_law(const Comm& comm, const FitCase& spec, Progress& progress);

}  // namespace pliant
