#include "geometry/cutting/hull.hpp"

#include <algorithm>
#include <map>

namespace pliant {

Hull cut_facets(std::span<const Vec3> nodes, const Facets& facets, const Vec3& step) {
  Hull hull;
  using Blend = std::array<std::pair<Index, double>, 3>;  // of nodes, ascending
  std::map<Blend, Index> numbers;
  for (Index f = 0; f < facets.size(); ++f) {
    const auto corners = facets[f];
    double length = 0;
    for (int k = 0; k < 3; ++k) {
      const Vec3 edge = nodes[corners[k]] - nodes[corners[(k + 1) % 3]];
      length = std::max(length, edge.cwiseQuotient(step).lpNorm<Eigen::Infinity>());
    }
    // The odd fraction keeps round-off from deciding at lengths such as 1.1.
    const int n = std::max(1, static_cast<int>(length + 0.900001));
    const auto point = [&](int i, int j) {
      Blend blend;
      Vec3 position = nodes[corners[0]];
      for (int k = 0; const int part : {n - i - j, i, j}) {
        const double share = static_cast<double>(part) / n;
        position += share * (nodes[corners[k]] - nodes[corners[0]]);
        blend[k] = {part > 0 ? corners[k] : -1, share};
        ++k;
      }
      std::ranges::sort(blend);
      const auto [entry, is_new] = numbers.emplace(blend, hull.points.size());
      if (is_new) hull.points.push_back(position);
      return entry->second;
    };
    auto& out = hull.triangles.connectivity;
    for (int i = 0; i < n; ++i) {
      for (int j = 0; i + j < n; ++j) {
        out.insert(out.end(), {point(i, j), point(i + 1, j), point(i, j + 1)});
        if (i + j + 1 < n)
          out.insert(out.end(), {point(i + 1, j), point(i + 1, j + 1), point(i, j + 1)});
      }
    }
    hull.parents.resize(hull.triangles.size(), f);
  }
  return hull;
}

std::vector<Vec3> nodal_area_vectors(const Hull& hull) {
  std::vector<Vec3> areas(hull.points.size(), Vec3::Zero());
  for (Index t = 0; t < hull.triangles.size(); ++t) {
    const auto n = hull.triangles[t];
    const Vec3 third =
        (hull.points[n[1]] - hull.points[n[0]]).cross(hull.points[n[2]] - hull.points[n[0]]) / 6;
    for (const Index point : n) areas[point] += third;
  }
  return areas;
}

}  // namespace pliant
