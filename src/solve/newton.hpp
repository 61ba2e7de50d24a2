#pragma once

#include "solve/problem.hpp"

namespace pliant {

struct NewtonSettings {
  std::optional<Hessian> hessian;  // none: the exact one while it is positive, else the clamped
  double tolerance = 1e-8;
  int max_iterations = 100;
  bool seeks_stability = false;  // leaves an equilibrium that is no minimum
};

// Failure is a value, because the caller shortens its step and tries again.
struct NewtonResult {
  enum class Outcome { converged, singular, stalled, out_of_iterations, collapsed };

  Outcome outcome = Outcome::out_of_iterations;
  int iterations = 0;
  bool left_unstable_state = false;
  bool has_arrived = true;  // whether fixes and obstacles got where they must
  Evaluation last;

  bool converged() const { return outcome == Outcome::converged; }
};

// Collective. Moves x along `guess` as far as that is safe, and from there to a minimum.
[[nodiscard]] NewtonResult minimize(Problem& problem, const NewtonSettings& settings, Vector& x,
                                    const Vector& guess);

}  // namespace pliant
