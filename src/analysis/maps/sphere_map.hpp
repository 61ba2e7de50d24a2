#pragma once

#include "analysis/maps/map_score.hpp"
#include "analysis/maps/map_settings.hpp"
#include "parallel/comm.hpp"

namespace pliant {

struct SphereSettings : MapSettings {
  // Long limbs slide over the sphere for hundreds of steps that each gain next to nothing. So once
  // an ordinary shape would have converged, this tolerance will do, if it is the larger.
  double lenient_tolerance = 1e-4;
};

struct SphereMap {
  std::vector<Vec3> points;  // on the root: one on the unit sphere for each vertex
  MapScore score;            // on the root, with the sheet at the sphere's area
  MapRun run;                // of the whole sheet, after the start
  double tolerance;          // the one that the run ended with
};

// Collective; only the root's sheet is read. It is connected, closed and of genus 0, with at most
// one edge between two vertices. The map is turned to face the way that the sheet does. Throws a
// ConvergenceError if there is no start.
SphereMap map_to_sphere(const Comm& comm, const Sheet& sheet, const SphereSettings& settings);

}  // namespace pliant
