#include "geometry/earth/icosahedral_map.hpp"

#include <Eigen/LU>

#include <cmath>
#include <map>

#include "geometry/meshing/surface_edges.hpp"

namespace pliant {
namespace {

// The twenty faces in the plane, where a face across a hinge is the mirror image of its neighbour.
// No such net of an icosahedron overlaps itself.
EarthMap unfolded(const CutIcosahedron& icosahedron) {
  const Sheet& solid = icosahedron.solid;
  const double side = std::sqrt(4 * std::numbers::pi / (5 * std::numbers::sqrt3));
  EarthMap net{.globe = {.triangles = {{0, 1, 2}}},
               .points = {{0, 0}, {side, 0}, {side / 2, side * std::numbers::sqrt3 / 2}}};
  std::vector<Index> solid_vertex(solid.triangles[0].begin(), solid.triangles[0].end());
  // The last side of each later triangle is the hinge by which it came.
  for (size_t t = 0; t < net.globe.triangles.size(); ++t) {
    for (int k = 0; k < (t == 0 ? 3 : 2); ++k) {
      const auto corners = net.globe.triangles[t];
      const Index a = corners[k], b = corners[(k + 1) % 3], c = corners[(k + 2) % 3];
      const Index from = solid_vertex[a], to = solid_vertex[b];
      if (std::ranges::count(icosahedron.cuts, meshing::sorted_edge(from, to)) > 0) continue;
      for (const auto& face : solid.triangles) {
        for (int j = 0; j < 3; ++j) {
          if (face[j] == to && face[(j + 1) % 3] == from) solid_vertex.push_back(face[(j + 2) % 3]);
        }
      }
      net.globe.triangles.push_back({a, static_cast<Index>(net.points.size()), b});
      net.points.push_back(Vec2(net.points[a] + net.points[b] - net.points[c]));
    }
  }
  for (const Index v : solid_vertex) net.globe.vertices.push_back(solid.vertices[v]);
  return net;
}

// To fit a page twice as wide as high, with north rather up than down.
void turn_to_fit_page(EarthMap& net) {
  std::vector<Vec2> best;
  double least = std::numeric_limits<double>::infinity();
  for (int degrees = 0; degrees < 360; degrees += 30) {
    std::vector<Vec2> turned;
    Eigen::AlignedBox2d box;
    for (const Vec2& point : net.points)
      box.extend(turned.emplace_back(Eigen::Rotation2Dd(degrees * kRadiansPerDegree) * point));
    double cost = std::max(box.sizes().x() / 2, box.sizes().y());
    for (size_t v = 0; v < turned.size(); ++v) {
      turned[v] -= box.center();
      cost -= 1e-4 * turned[v].y() * net.globe.vertices[v].z();
    }
    if (cost < least) best = std::move(turned);
    least = std::min(least, cost);
  }
  net.points = std::move(best);
}

// Each face is seen through the octants that it meets, as walls need a small window.
std::vector<MapPanel> face_panels(const EarthMap& net) {
  std::vector<MapPanel> panels;
  for (const auto& [a, b, c] : net.globe.triangles) {
    Mat3 corners;
    corners << net.globe.vertices[a], net.globe.vertices[b], net.globe.vertices[c];
    Eigen::Matrix<double, 2, 3> flat;
    flat << net.points[a], net.points[b], net.points[c];
    const Mat3 to_weights = corners.inverse();
    const auto project = [flat, to_weights](const LonLat& place) -> Vec2 {
      const Vec3 weights = to_weights * direction_of(place);
      return flat * weights / weights.sum();
    };
    for (int octant = 0; octant < 8; ++octant) {
      const LonLat corner = 90 * Eigen::Vector2i(octant % 4 - 2, octant / 4 - 1).cast<double>();
      const Vec3 signs = direction_of(corner + Vec2(45, 45)).cwiseSign();
      if ((signs.asDiagonal() * corners).rowwise().maxCoeff().minCoeff() <= 0) continue;
      panels.push_back({{corner, corner + Vec2(90, 90)},
                        {to_weights.row(0), to_weights.row(1), to_weights.row(2)},
                        project});
    }
  }
  return panels;
}

EarthMap subdivided(const EarthMap& net, int steps) {
  EarthMap map;
  std::map<std::array<std::array<Index, 2>, 3>, Index> vertex_of;  // by corners and their weights
  for (const auto& face : net.globe.triangles) {
    const auto vertex = [&](int i, int j) {
      std::array<std::array<Index, 2>, 3> blend{
          {{face[0], steps - i - j}, {face[1], i}, {face[2], j}}};
      Vec3 direction = Vec3::Zero();
      Vec2 point = Vec2::Zero();
      for (auto& [corner, weight] : blend) {
        direction += weight * net.globe.vertices[corner];
        point += weight * net.points[corner] / steps;
        if (weight == 0) corner = -1;
      }
      std::ranges::sort(blend);
      const auto [entry, is_new] = vertex_of.try_emplace(blend, map.points.size());
      if (is_new) {
        map.globe.vertices.push_back(direction.normalized());
        map.points.push_back(point);
      }
      return entry->second;
    };
    for (int j = 0; j < steps; ++j) {
      for (int i = 0; i + j < steps; ++i) {
        map.globe.triangles.push_back({vertex(i, j), vertex(i + 1, j), vertex(i, j + 1)});
        if (i > 0)
          map.globe.triangles.push_back({vertex(i, j), vertex(i, j + 1), vertex(i - 1, j + 1)});
      }
    }
  }
  return map;
}

}  // namespace

EarthMap icosahedral_map(const CutIcosahedron& icosahedron, double spacing) {
  EarthMap net = unfolded(icosahedron);
  turn_to_fit_page(net);
  const double edge = std::atan(2) / kRadiansPerDegree;
  EarthMap map = subdivided(net, static_cast<int>(std::lround(edge / spacing)));
  map.panels = face_panels(net);
  return map;
}

}  // namespace pliant
