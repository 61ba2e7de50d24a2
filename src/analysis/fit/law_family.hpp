#pragma once

#include "analysis/fit/experiment.hpp"
#include "analysis/fit/gauss_newton.hpp"
#include "case/fit_case.hpp"

namespace pliant {

// What a neo-Hookean law of about the right stiffness makes of the experiments.
struct RoughFit {
  double shear_modulus;
  StretchRange visited;
};

// The laws among which a fit chooses. Its unknowns are of order one, and zero at the start.
class LawFamily {
 public:
  LawFamily(const FitCase& spec, const RoughFit& rough);

  // Both throw an InputError where the unknowns make no material.
  Law at(const Vector& unknowns) const;
  // With each unknown in turn raised by kNudge.
  std::vector<Law> around(const Vector& unknowns) const;
  static constexpr double kNudge = 1e-6;

  Belief prior() const;

 private:
  void choose_numbers();
  void place_knots(StretchRange span);

  void set(LawRecipe& recipe, const std::string& name, double value) const;

  const FitCase& spec_;
  double shear_modulus_;
  Constants starts_;  // of the named unknowns, which come before those of the knots
  std::vector<double> knots_;
};

// Where a fit starts, and what it tends to if the data say nothing.
inline constexpr double kUsualPoisson = 0.48;

}  // namespace pliant
