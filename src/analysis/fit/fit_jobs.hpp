#pragma once

#include <nlohmann/json_fwd.hpp>

#include "base/progress.hpp"
#include "case/fit_case.hpp"
#include "parallel/comm.hpp"

// What is done with a fit file, from its tables to a folder of results. Both jobs are collective,
// and return what they write to summary.json.
namespace pliant {

struct FitOutput {
  std::filesystem::path folder;
  bool overwrite = false;
};

nlohmann::ordered_json run_fit(const Comm& comm, const FitCase& spec, const FitOutput& output,
                               Progress& progress);

struct Prediction {
  int rows = 40;     // for an experiment that has no table
  double noise = 0;  // the standard deviation of each load, as a share of it
  std::uint64_t seed = 0;
};

// Writes a table for each experiment, and compares it with the measured one if there is one.
nlohmann::ordered_json run_prediction(const Comm& comm, const FitCase& spec, const Law& law,
                                      const Prediction& prediction, const FitOutput& output);

}  // namespace pliant
