#pragma once

#include <functional>
#include <optional>

#include "base/types.hpp"

namespace pliant {

struct Residuals {
  Vector values;
  Matrix slopes;  // by the unknowns

  double typical() const { return values.norm() / std::sqrt(values.size()); }
};

// A normal distribution of the unknowns, which should be of order one.
struct Belief {
  Vector mean;
  Matrix precision;
};

struct Estimate {
  Vector unknowns;
  Matrix covariance;
  Residuals residuals;
  int iterations = 0;
  bool converged = false;
};

// None where the unknowns make no sense.
using ResidualsAt = std::function<std::optional<Residuals>(const Vector& unknowns)>;

// The likeliest unknowns, if the residuals are noise of one size, unknown but above `least_noise`.
// So the prior weighs much while the fit is poor, and little once it is good. It starts from the
// prior's mean, where the residuals are `first`.
Estimate gauss_newton(const ResidualsAt& residuals_at, const Belief& prior, Residuals first,
                      double least_noise);

}  // namespace pliant
