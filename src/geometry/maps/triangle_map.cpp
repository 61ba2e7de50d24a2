#include "geometry/maps/triangle_map.hpp"

#include <Eigen/LU>

#include <tuple>

#include "geometry/maps/cone.hpp"
#include "geometry/meshing/surface_edges.hpp"

namespace pliant {

Sides TriangleMap::rest(Index triangle) const {
  const auto [a, b, c] = triangles[triangle];
  return sides_of({vertices[a], vertices[b], vertices[c]});
}

Sides TriangleMap::image(Index triangle) const {
  const auto [i, j, k] = triangles[triangle];
  const Vec3 &a = images[i], &b = images[j], &c = images[k];
  if (target == Target::plane) return sides_of(a.head<2>(), b.head<2>(), c.head<2>());
  Sides sides = sides_of({a, b, c});
  if (target == Target::sphere && (b - a).cross(c - a).dot(a) < 0) sides.row(1) *= -1;
  return sides;
}

void orient_charts(TriangleMap& map) {
  const auto count = static_cast<Index>(map.triangles.size());
  meshing::Unions charts(count);
  meshing::TriangleSides sides(count);
  meshing::for_each_edge(meshing::edge_uses(map.triangles), [&](const auto& uses) {
    if (uses.size() == 2 && charts.join(uses[0].triangle, uses[1].triangle))
      sides.join(uses[0], uses[1]);
  });
  map.chart_of = charts.numbered();

  std::vector<double> written(2 * map.triangles.size()), unflipped(written);  // areas
  for (Index t = 0; t < count; ++t) {
    const double area = map.rest(t).determinant(), sign = map.image(t).determinant();
    written[sides.front(t)] += area;
    if (sign != 0 && map.target != TriangleMap::Target::surface)
      unflipped[sign < 0 ? sides.back(t) : sides.front(t)] += area;
  }
  for (Index t = 0; t < count; ++t) {
    Index front = sides.front(t), back = sides.back(t);
    if (std::tie(unflipped[front], written[front], back) <
        std::tie(unflipped[back], written[back], front)) {
      std::swap(map.triangles[t][1], map.triangles[t][2]);
      std::swap(front, back);
    }
    if (charts.find(t) != t) continue;
    ++map.charts;
    map.mirrored_charts += written[front] < written[back] ? 1 : 0;
  }
}

double sphere_coverage(const TriangleMap& map) {
  const auto direction = [&](Index v) -> Vec3 { return map.images[v].normalized(); };
  double area = 0;
  for (const auto& [a, b, c] : map.triangles)
    area += spherical_area(direction(a), direction(b), direction(c));
  return area / kSphereArea;
}

}  // namespace pliant
