#pragma once

#include <nlohmann/json_fwd.hpp>

#include "base/progress.hpp"
#include "case/lab.hpp"
#include "parallel/comm.hpp"

// What is done with a lab, from its tables to a folder of results. Both jobs are collective, and
// return what they write to summary.json.
namespace pliant {

struct LabOutput {
  std::filesystem::path folder;
  bool overwrite = false;
};

nlohmann::ordered_json fit_lab(const Comm& comm, const Lab& lab, const LabOutput& output,
                               Progress& progress);

struct Prediction {
  int rows = 40;     // for an experiment that has no table
  double noise = 0;  // the standard deviation of each load, as a share of it
  std::uint64_t seed = 0;
};

// Writes a table for each experiment, and compares it with the measured one if there is one.
nlohmann::ordered_json predict_lab(const Comm& comm, const Lab& lab, const Law& law,
                                   const Prediction& prediction, const LabOutput& output);

}  // namespace pliant
