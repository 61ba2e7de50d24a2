#include "analysis/distortion/distortion_report.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "geometry/mesh.hpp"

namespace pliant {
namespace {

Json spread_of(const Distortion& distortion, const std::function<double(Index)>& value) {
  const auto found = distortion.quantiles(std::array{0.0, 0.5, 1.0}, [&](Index t) {
    return distortion.is_flipped(t) ? std::nan("") : value(t);
  });
  return {{"least", found[0]}, {"median", found[1]}, {"most", found[2]}};
}

double unflipped_energy_per_area(const Distortion& distortion) {
  MapScore score;
  for (Index t = 0; const double area : distortion.areas) {
    if (!distortion.is_flipped(t)) score += {distortion.energies[t] * area, area};
    ++t;
  }
  return score.energy_per_area();
}

}  // namespace

Json distortion_figures(const MapFile& file, const Distortion& distortion,
                        const std::string& energy) {
  const TriangleMap& map = file.map;
  const MapScore score = distortion.score();
  Json json{{"target", std::array{"plane", "sphere", "surface"}[static_cast<int>(map.target)]},
            {"triangles", map.triangles.size() + file.pinched},
            {"degenerate", std::ranges::count(distortion.areas, 0) + file.pinched},
            {"unmapped_faces", file.unmapped},
            {"charts", map.charts},
            {"mirrored_charts", map.mirrored_charts},
            {"flipped", score.flipped}};
  if (map.target == TriangleMap::Target::sphere) json["coverage"] = sphere_coverage(map);
  json["scale"] = distortion.scale;
  json["energy"] = energy;
  json["energy_per_area"] = score.energy_per_area();
  if (score.flipped > 0) json["unflipped_energy_per_area"] = unflipped_energy_per_area(distortion);
  json["largest_stretch"] = score.largest_stretch;
  json["smallest_stretch"] = score.smallest_stretch;
  json["area_ratio"] = spread_of(distortion, [&](Index t) { return distortion.area_ratio(t); });
  json["anisotropy"] = spread_of(
      distortion, [&](Index t) { return distortion.stretches[t][0] / distortion.stretches[t][1]; });
  return json;
}

bool is_unmoved(const TriangleMap& map) {
  const double slack = 1e-6 * bounds_of(map.vertices).sizes().norm();
  return map.target == TriangleMap::Target::surface &&
         std::ranges::equal(map.vertices, map.images,
                            [&](const Vec3& a, const Vec3& b) { return (a - b).norm() <= slack; });
}

}  // namespace pliant
