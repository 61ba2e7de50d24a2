#pragma once

#include "analysis/fit/stress_test.hpp"
#include "case/fit_case.hpp"

namespace pliant {

// The rows of an experiment: a poke's depths and forces, or a test's stretches and stresses.
struct Measurement {
  ExperimentSpec entry;
  std::string name;                 // unique, and fit for a file
  Vector at, loads;                 // no loads without a table
  std::optional<UniformTest> test;  // none for a poke
  bool is_true_stress = false;

  std::array<std::string, 2> titles() const;  // of its columns, as a table has them

  // What an error in each load is measured against: the load, or near zero a part of the largest.
  Vector scales() const;
  // The root mean square of those relative errors.
  double misfit(const Vector& simulated) const;
  // The part of it that neighbouring rows share, and so is not noise.
  double bias(const Vector& simulated) const;
};

// Reads the tables. An entry without one gets `rows` evenly spaced rows.
std::vector<Measurement> read_measurements(const FitCase& spec, int rows);

}  // namespace pliant
