#include "geometry/earth/graticule.hpp"

#include <algorithm>
#include <cmath>

namespace pliant {
namespace {

// The nodes of a graticule, in rows from the south.
class GraticuleNodes {
 public:
  GraticuleNodes(const Graticule& graticule, bool has_point_poles)
      : window_(LonLat(graticule.centre - 180, -graticule.reach),
                LonLat(graticule.centre + 180, graticule.reach)),
        columns_(static_cast<int>(std::lround(360 / graticule.spacing))),
        rows_(std::max(2, static_cast<int>(std::lround(2 * graticule.reach / graticule.spacing)))),
        has_point_poles_(has_point_poles && graticule.reach == 90) {}

  // `formula` takes radians from the centre and from the equator.
  EarthMap map(const std::function<Vec2(double, double)>& formula) const {
    const auto project = [formula, centre = window_.center().x()](const LonLat& place) {
      return formula(kRadiansPerDegree * (place.x() - centre), kRadiansPerDegree * place.y());
    };
    EarthMap earth{.panels = {{.window = window_, .project = project}}};
    for (int row = 0; row <= rows_; ++row) {
      for (int column = 0; column <= columns_; ++column) {
        if (vertex(column, row) < std::ssize(earth.points)) continue;
        const Vec2 share(static_cast<double>(column) / columns_, static_cast<double>(row) / rows_);
        const LonLat place = window_.min() + share.cwiseProduct(window_.sizes());
        earth.globe.vertices.push_back(direction_of(place));
        earth.points.push_back(project(place));
      }
    }
    for (int row = 0; row < rows_; ++row) {
      for (int column = 0; column < columns_; ++column) {
        const auto [a, b, c, d] = cell(column, row);
        if (a != b) earth.globe.triangles.push_back({a, b, c});
        if (c != d) earth.globe.triangles.push_back({a, c, d});
      }
    }
    return earth;
  }

  // Bilinear, which also serves the cells that are triangles at a pole.
  Vec2 interpolate(std::span<const Vec2> points, const LonLat& place) const {
    const Vec2 at =
        (place - window_.min()).cwiseQuotient(window_.sizes()).cwiseProduct(Vec2(columns_, rows_));
    const int column = std::clamp(static_cast<int>(at.x()), 0, columns_ - 1);
    const int row = std::clamp(static_cast<int>(at.y()), 0, rows_ - 1);
    const double s = at.x() - column, t = at.y() - row;
    const auto [a, b, c, d] = cell(column, row);
    return (1 - t) * ((1 - s) * points[a] + s * points[b]) +
           t * ((1 - s) * points[d] + s * points[c]);
  }

 private:
  Index vertex(int column, int row) const {
    if (!has_point_poles_) return row * (columns_ + 1) + column;
    return row == 0 ? 0 : 1 + (row - 1) * (columns_ + 1) + (row == rows_ ? 0 : column);
  }

  std::array<Index, 4> cell(int column, int row) const {
    return {vertex(column, row), vertex(column + 1, row), vertex(column + 1, row + 1),
            vertex(column, row + 1)};
  }

  Eigen::AlignedBox2d window_;
  int columns_, rows_;
  bool has_point_poles_;
};

// The rigid motion that brings `points` nearest to `target`, whose middle is the origin.
void align_with(std::vector<Vec2>& points, std::span<const Vec2> target) {
  Vec2 middle = Vec2::Zero();
  for (const Vec2& point : points) middle += point / points.size();
  Eigen::Matrix2d moments = Eigen::Matrix2d::Zero();
  for (size_t v = 0; v < points.size(); ++v)
    moments += target[v] * (points[v] - middle).transpose();
  const Eigen::Rotation2Dd turn(std::atan2(moments(1, 0) - moments(0, 1), moments.trace()));
  for (Vec2& point : points) point = turn * (point - middle);
}

}  // namespace

EarthMap mercator_map(const Graticule& graticule) {
  return GraticuleNodes(graticule, false).map([](double longitude, double latitude) {
    return Vec2(longitude, std::asinh(std::tan(latitude)));
  });
}

EarthMap gall_peters_map(const Graticule& graticule) {
  return GraticuleNodes(graticule, false).map([](double longitude, double latitude) {
    return Vec2(longitude / std::numbers::sqrt2, std::numbers::sqrt2 * std::sin(latitude));
  });
}

EarthMap sinusoidal_map(const Graticule& graticule) {
  return GraticuleNodes(graticule, true).map([](double longitude, double latitude) {
    return Vec2(longitude * std::cos(latitude), latitude);
  });
}

EarthMap relaxed_map(const Graticule& graticule, std::vector<Vec2> points) {
  EarthMap map = sinusoidal_map(graticule);
  align_with(points, map.points);
  map.points = points;
  map.panels[0].project = [nodes = GraticuleNodes(graticule, true), moved = std::move(points)](
                              const LonLat& place) { return nodes.interpolate(moved, place); };
  return map;
}

}  // namespace pliant
