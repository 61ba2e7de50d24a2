#pragma once

#include <functional>

#include "analysis/maps/map_score.hpp"
#include "geometry/maps/triangle_map.hpp"

namespace pliant {

// The factor by which a map is enlarged before it is judged.
struct MapScale {
  enum class Rule { given, equal_area, least_energy };
  Rule rule = Rule::given;
  double factor = 1;
};

// What a map does to each of its triangles. A degenerate one has no area, and counts as
// unstretched.
struct Distortion {
  Law law;
  double scale = 1, equal_area_scale = 1;
  std::vector<Vec3> stretches;  // two, descending, of which the second is not positive in a flip
  std::vector<double> areas, energies;

  bool is_flipped(Index t) const { return !(stretches[t][1] > 0); }
  double area_ratio(Index t) const { return stretches[t][0] * stretches[t][1]; }

  MapScore score() const { return score_of(law, 2, stretches, areas); }

  // For each share of the area, the value that it lies below. Triangles whose value is not finite
  // are left out, and if all are, the answers are zero.
  std::vector<double> quantiles(std::span<const double> shares,
                                const std::function<double(Index)>& value) const;
};

// Throws an InputError at `place` if the surface or its image has no area.
Distortion measure_distortion(const TriangleMap& map, const Law& law, MapScale scale,
                              const std::string& place);

}  // namespace pliant
