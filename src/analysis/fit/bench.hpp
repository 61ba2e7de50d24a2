#pragma once

#include "analysis/fit/measurement.hpp"
#include "parallel/comm.hpp"

namespace pliant {

// Simulates the experiments of a fit file. The ranks take turns at them, and all get every
// response, so no figure depends on their number. Calls are collective.
class Bench {
 public:
  Bench(const Comm& comm, const FitCase& spec, int rows);

  const std::vector<Measurement>& measurements() const { return measurements_; }

  // Throws a ConvergenceError that names the first experiment without an equilibrium.
  std::vector<LoadResponse> respond(const Law& law, std::span<const Law> nearby = {});

 private:
  Comm comm_;
  std::vector<Measurement> measurements_;
  std::vector<std::unique_ptr<Experiment>> experiments_;  // null for those of other ranks
};

}  // namespace pliant
