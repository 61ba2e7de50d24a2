#pragma once

#include <array>
#include <limits>
#include <vector>

#include "base/progress.hpp"
#include "material/law.hpp"

namespace pliant {

enum class MapSolver { projected_newton, unprojected_newton, gradient_descent };

struct MapSettings {
  Law law;                    // a distortion_law
  bool is_bijective = false;  // for flat maps
  MapSolver solver = MapSolver::projected_newton;
  double tolerance = 1e-9;  // the share of the energy that a further step may still gain
  int max_iterations = 1000;
  double max_seconds = std::numeric_limits<double>::infinity();
  Progress* progress = nullptr;
};

// How a map was found. The same on all ranks.
struct MapRun {
  bool has_converged = false;
  int iterations = 0;
  std::vector<std::array<double, 2>> history;  // seconds, and the energy per area then
};

}  // namespace pliant
