#include "geometry/earth/icosahedron_cuts.hpp"

#include <cmath>

#include "geometry/meshing/surface_edges.hpp"

namespace pliant {
namespace {

constexpr int kTriedTurns = 4000, kRefinedTurns = 16;
constexpr int kRoughSamples = 32, kFineSamples = 256;  // along an edge of 63°

// A vertex at each pole, and two staggered rings of five.
Sheet upright_icosahedron() {
  Sheet solid;
  const double latitude = std::atan(0.5) / kRadiansPerDegree;
  for (Index k = 0; k < 10; ++k) {
    const bool is_north = k % 2 == 0;
    solid.vertices.push_back(direction_of({36.0 * k, is_north ? latitude : -latitude}));
    const Index near = is_north ? k : (k + 2) % 10, far = is_north ? (k + 2) % 10 : k;
    solid.triangles.push_back({near, (k + 1) % 10, far});
    solid.triangles.push_back({near, far, is_north ? 10 : 11});
  }
  solid.vertices.insert(solid.vertices.end(), {Vec3(0, 0, 1), Vec3(0, 0, -1)});
  return solid;
}

// Kruskal's tree.
CutIcosahedron with_cheapest_cuts(Sheet solid, const Mat3& turn, const LandMask& land,
                                  int samples) {
  for (Vec3& vertex : solid.vertices) vertex = turn * vertex;
  std::vector<std::pair<double, meshing::Edge>> edges;
  for (const auto& corners : solid.triangles) {
    for (int k = 0; k < 3; ++k) {
      const Index a = corners[k], b = corners[(k + 1) % 3];
      if (a < b)
        edges.push_back({land.share_of_arc(solid.vertices[a], solid.vertices[b], samples), {a, b}});
    }
  }
  std::ranges::sort(edges);
  meshing::Unions joined(solid.vertices.size());
  CutIcosahedron cut{std::move(solid)};
  for (const auto& [share, ends] : edges) {
    if (!joined.join(ends[0], ends[1])) continue;
    cut.cuts.push_back(ends);
    cut.land_share += share / 11;
  }
  return cut;
}

// Some vertex is always within 37.4° of the north pole, and a fifth of a turn about it changes
// nothing. A Kronecker sequence spreads the trials evenly over what is left.
Mat3 trial_turn(int k) {
  const auto share = [k](int power) {
    return std::fmod(k * std::pow(1.22074408460576, -power), 1);
  };
  const double tilt = std::acos(std::lerp(1, std::cos(37.4 * kRadiansPerDegree), share(1)));
  return (Eigen::AngleAxisd(360 * kRadiansPerDegree * share(2), Vec3::UnitZ()) *
          Eigen::AngleAxisd(tilt, Vec3::UnitY()) *
          Eigen::AngleAxisd(72 * kRadiansPerDegree * share(3), Vec3::UnitZ()))
      .toRotationMatrix();
}

// Turns about each axis while that helps, by smaller and smaller angles.
CutIcosahedron nudged_off_land(CutIcosahedron best, const LandMask& land) {
  for (const double degrees : {2.0, 1.0, 0.5, 0.25}) {
    for (int k = 0, failures = 0; failures < 6 && best.land_share > 0; ++k) {
      const Eigen::AngleAxisd nudge((k % 2 == 0 ? degrees : -degrees) * kRadiansPerDegree,
                                    Vec3::Unit(k / 2 % 3));
      CutIcosahedron trial = with_cheapest_cuts(best.solid, nudge.matrix(), land, kFineSamples);
      failures = trial.land_share < best.land_share ? 0 : failures + 1;
      if (failures == 0) best = std::move(trial);
    }
  }
  return best;
}

}  // namespace

CutIcosahedron cut_through_oceans(const LandMask& land) {
  const Sheet upright = upright_icosahedron();
  const auto trial = [&](int k, int samples) {
    return with_cheapest_cuts(upright, trial_turn(k), land, samples);
  };
  CutIcosahedron best = trial(0, kFineSamples);
  if (best.land_share == 0) return best;
  std::vector<std::pair<double, int>> ranking;
  for (int k = 0; k < kTriedTurns; ++k) ranking.emplace_back(trial(k, kRoughSamples).land_share, k);
  std::ranges::sort(ranking);
  for (int rank = 0; rank < kRefinedTurns && best.land_share > 0; ++rank) {
    CutIcosahedron refined = nudged_off_land(trial(ranking[rank].second, kFineSamples), land);
    if (refined.land_share < best.land_share) best = std::move(refined);
  }
  return best;
}

}  // namespace pliant
