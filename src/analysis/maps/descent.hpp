#pragma once

#include "algebra/bridge.hpp"
#include "analysis/maps/map_settings.hpp"
#include "solve/newton.hpp"
#include "space/maps/triangle_space.hpp"

namespace pliant {

// Lowers a map's distortion with the bodies' own elastic term and Newton, in stages that share a
// count of iterations and a clock. Calls are collective.
class Descent {
 public:
  // The Hessian of a stage's steps. A blend is the clamped one with as much of the exact one as it
  // bears, which near the minimum is almost all from the start.
  enum class Steps { clamped, blended, blended_near_minimum };

  struct Stage {
    Law law;
    double tolerance;
    Steps steps = Steps::clamped;
    std::function<Verdict()> after_step = [] { return Verdict::go_on; };
    bool is_preliminary = false;  // its energy is not the one asked for, so it has no history
  };

  // The clock starts here.
  explicit Descent(const MapSettings& settings) : settings_(settings) {}

  // Held unknowns stay where they are. `barrier` may be null. Returns whether the stage converged.
  bool lower(TriangleSpace& space, Vector& x, const Stage& stage, Bridge* barrier = nullptr);

  const MapSettings& settings() const { return settings_; }
  const MapRun& run() const { return run_; }

 private:
  void show_progress(double energy, double promise);

  const MapSettings& settings_;
  double fraction_ = 0.01;
  Stopwatch clock_;
  MapRun run_;
};

}  // namespace pliant
