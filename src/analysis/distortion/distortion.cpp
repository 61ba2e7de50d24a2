#include "analysis/distortion/distortion.hpp"

#include <Eigen/LU>

#include <cmath>
#include <numbers>

#include "base/error.hpp"

namespace pliant {
namespace {

// Flips past a wall cost the same at any scale, and are left out.
double energy_when_enlarged(const Distortion& distortion, double factor) {
  std::vector<Vec3> stretches = distortion.stretches;
  for (Vec3& both : stretches) both.head<2>() *= factor;
  double energy = 0;
  for (Index t = 0; const double density : energy_densities(distortion.law, 2, stretches)) {
    const bool is_past_wall = distortion.law.kind.has_wall && distortion.is_flipped(t);
    if (distortion.areas[t] > 0 && !is_past_wall) energy += density * distortion.areas[t];
    ++t;
  }
  return energy;
}

// Walks downhill from `start` by factors of 2, then narrows by golden sections of the logarithm.
double least_energy_scale(const Distortion& distortion, double start) {
  if (distortion.law.kind.name == "conformal") return start;  // which ignores scale
  const auto energy = [&](double power) {
    return energy_when_enlarged(distortion, start * std::exp2(power));
  };
  double best = 0, least = energy(best);
  const auto improves = [&](double power) {
    const double found = energy(power);
    if (!(found < least)) return false;
    best = power;
    least = found;
    return true;
  };
  for (const int step : {1, -1}) {
    while (std::abs(best) < 60 && improves(best + step)) continue;
  }
  for (double low = best - 1, high = best + 1; high - low > 1e-6;) {
    double& far = high - best > best - low ? high : low;
    double& near = &far == &high ? low : high;
    const double before = best, trial = std::lerp(best, far, 2 - std::numbers::phi);
    if (improves(trial)) {
      near = before;
    } else {
      far = trial;
    }
  }
  return start * std::exp2(best);
}

}  // namespace

std::vector<double> Distortion::quantiles(std::span<const double> shares,
                                          const std::function<double(Index)>& value) const {
  std::vector<std::pair<double, double>> sorted;  // values, with the area up to each
  for (Index t = 0; t < std::ssize(areas); ++t) {
    if (areas[t] > 0 && std::isfinite(value(t))) sorted.emplace_back(value(t), areas[t]);
  }
  if (sorted.empty()) return std::vector<double>(shares.size());
  std::ranges::sort(sorted);
  double total = 0;
  for (auto& entry : sorted) entry.second = total += entry.second;
  std::vector<double> found;
  for (const double share : shares) {
    const auto at = std::ranges::partition_point(
        sorted, [&](const auto& entry) { return entry.second < share * total; });
    found.push_back(share < 1 ? at->first : sorted.back().first);
  }
  return found;
}

Distortion measure_distortion(const TriangleMap& map, const Law& law, MapScale scale,
                              const std::string& place) {
  Distortion distortion{.law = law};
  double area = 0, image_area = 0;
  for (Index t = 0; t < std::ssize(map.triangles); ++t) {
    const Sides rest = map.rest(t);
    const bool has_shape = !is_degenerate(rest);
    const Vec2 both = has_shape ? signed_stretches(rest, map.image(t)) : Vec2(1, 1);
    distortion.stretches.emplace_back(both[0], both[1], 1);
    area += distortion.areas.emplace_back(has_shape ? rest.determinant() / 2 : 0);
    image_area += distortion.areas[t] * std::abs(both.prod());
  }
  const std::string sizes = ", of a size between 1e-70 and 1e70";
  if (!std::isnormal(area))
    throw InputError(place, "no mapped face has an area that can be measured",
                     "a map needs faces" + sizes);
  if (!std::isnormal(area / image_area)) {
    throw InputError(place, "the map has no area that can be measured",
                     "it must spread the faces out" + sizes);
  }
  distortion.equal_area_scale = std::sqrt(area / image_area);
  distortion.scale =
      scale.rule == MapScale::Rule::given ? scale.factor : distortion.equal_area_scale;
  if (scale.rule == MapScale::Rule::least_energy)
    distortion.scale = least_energy_scale(distortion, distortion.scale);
  for (size_t t = 0; t < map.triangles.size(); ++t) {
    if (distortion.areas[t] > 0) distortion.stretches[t].head<2>() *= distortion.scale;
  }
  distortion.energies = energy_densities(law, 2, distortion.stretches);
  return distortion;
}

}  // namespace pliant
