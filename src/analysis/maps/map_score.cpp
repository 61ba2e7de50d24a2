#include "analysis/maps/map_score.hpp"

#include <Eigen/LU>

#include <cmath>

#include "geometry/maps/stretches.hpp"
#include "material/distortion_law.hpp"
#include "material/instruction_set.hpp"

namespace pliant {

std::vector<double> energy_densities(const Law& law, int dimension,
                                     std::span<const Vec3> stretches) {
  const Stages& stages = fastest_stages(dimension);
  const double at_rest = rest_value(law, dimension);
  Samples samples{};
  for (int i = 0; i < dimension; ++i) std::ranges::fill(samples.frame[i][i], 1.0);
  std::vector<double> densities;
  densities.reserve(stretches.size());
  Principal principal;
  for (size_t first = 0; first < stretches.size(); first += kLanes) {
    const auto batch = stretches.subspan(first, std::min<size_t>(kLanes, stretches.size() - first));
    Slopes slopes{};
    for (size_t lane = 0; lane < batch.size(); ++lane) {
      for (int i = 0; i < dimension; ++i) slopes.at[i][i][lane] = batch[lane][i] - 1;
    }
    law.evaluate(stages, samples, slopes, principal);
    for (size_t lane = 0; lane < batch.size(); ++lane) {
      const bool is_past_wall = law.kind.has_wall && !(batch[lane][dimension - 1] > 0);
      densities.push_back(is_past_wall || std::isnan(principal.psi[lane])
                              ? std::numeric_limits<double>::infinity()
                              : principal.psi[lane] + at_rest);
    }
  }
  return densities;
}

MapScore& MapScore::operator+=(const MapScore& other) {
  energy += other.energy;
  area += other.area;
  flipped += other.flipped;
  largest_stretch = std::max(largest_stretch, other.largest_stretch);
  smallest_stretch = std::min(smallest_stretch, other.smallest_stretch);
  return *this;
}

MapScore score_of(const Law& law, int dimension, std::span<const Vec3> stretches,
                  std::span<const double> areas) {
  MapScore score;
  for (size_t t = 0; const double density : energy_densities(law, dimension, stretches)) {
    const double largest = stretches[t][0], smallest = stretches[t][dimension - 1],
                 area = areas[t++];
    score.flipped += smallest > 0 ? 0 : 1;
    if (area > 0) score += {density * area, area, 0, largest, smallest};
  }
  return score;
}

MapScore score_of(const Law& law, const Sheet& sheet, std::span<const Vec2> map) {
  std::vector<Vec3> stretches;
  std::vector<double> areas;
  for (Index t = 0; const auto& [a, b, c] : sheet.triangles) {
    const Sides rest = sides_of(sheet.corners(t++));
    const Vec2 both = signed_stretches(with_shape(rest), sides_of(map[a], map[b], map[c]));
    stretches.emplace_back(both[0], both[1], 1);
    areas.push_back(is_degenerate(rest) ? 0 : rest.determinant() / 2);
  }
  return score_of(law, 2, stretches, areas);
}

}  // namespace pliant
