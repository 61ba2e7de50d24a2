#include "geometry/earth/earth_map.hpp"

#include <cmath>

namespace pliant {
namespace {

// Keeps what has a height of at least zero. A line falls into pieces, and a ring runs along the
// border instead, as in Sutherland and Hodgman's method.
template <class Point, class Height>
void clip_courses(std::vector<std::vector<Point>>& courses, bool is_ring, Height height) {
  for (const std::vector<Point>& course : std::exchange(courses, {})) {
    std::vector<Point> piece;
    const auto finish_piece = [&] {
      if (piece.size() > 1) courses.push_back(piece);
      piece.clear();
    };
    for (Point from = is_ring ? course.back() : course.front(); const Point& to : course) {
      const double start = height(from), end = height(to);
      if ((start < 0) != (end < 0)) piece.emplace_back(from + start / (start - end) * (to - from));
      if (end >= 0) piece.push_back(to);
      if (end < 0 && !is_ring) finish_piece();
      from = to;
    }
    finish_piece();
  }
}

std::vector<Course> within_window(const Course& course, bool is_ring,
                                  const Eigen::AlignedBox2d& box,
                                  const Eigen::AlignedBox2d& window) {
  std::vector<Course> pieces;
  if (box.max().y() < window.min().y() || box.min().y() > window.max().y()) return pieces;
  const auto first = static_cast<int>(std::ceil((window.min().x() - box.max().x()) / 360));
  for (int turns = first; box.min().x() + 360 * turns <= window.max().x(); ++turns) {
    for (LonLat& place : pieces.emplace_back(course)) place.x() += 360 * turns;
  }
  for (int axis = 0; axis < 2; ++axis) {
    clip_courses(pieces, is_ring, [&](const LonLat& p) { return p[axis] - window.min()[axis]; });
    clip_courses(pieces, is_ring, [&](const LonLat& p) { return window.max()[axis] - p[axis]; });
  }
  return pieces;
}

std::vector<Course> within_walls(const Course& course, bool is_ring, std::span<const Vec3> walls) {
  if (walls.empty()) return {course};
  std::vector<std::vector<Vec3>> arcs(1);
  for (const LonLat& place : course) arcs[0].push_back(direction_of(place));
  for (const Vec3& wall : walls)
    clip_courses(arcs, is_ring, [&](const Vec3& p) { return wall.dot(p); });
  std::vector<Course> pieces(arcs.size());
  for (size_t k = 0; k < arcs.size(); ++k) {
    for (const Vec3& direction : arcs[k]) pieces[k].push_back(place_toward(direction));
  }
  return pieces;
}

std::vector<EarthMap::Path> image_on_panels(std::span<const MapPanel> panels, const Course& course,
                                            bool is_ring) {
  Eigen::AlignedBox2d box;
  for (const LonLat& place : course) box.extend(place);
  std::vector<EarthMap::Path> paths;
  for (const MapPanel& panel : panels) {
    for (const Course& seen : within_window(course, is_ring, box, panel.window)) {
      for (Course& piece : within_walls(in_short_steps(seen, is_ring), is_ring, panel.walls)) {
        for (Vec2& point : piece) point = panel.project(point);
        paths.push_back(std::move(piece));
      }
    }
  }
  return paths;
}

}  // namespace

std::vector<EarthMap::Path> EarthMap::image_of_ring(const Course& ring) const {
  return image_on_panels(panels, ring, true);
}

std::vector<EarthMap::Path> EarthMap::image_of_line(const Course& line) const {
  return image_on_panels(panels, line, false);
}

double EarthMap::area_of(const Course& ring) const {
  double twice = 0;
  for (const Path& path : image_of_ring(ring)) {
    for (size_t k = 2; k < path.size(); ++k) {
      const Vec2 a = path[k - 1] - path[0], b = path[k] - path[0];
      twice += a.x() * b.y() - a.y() * b.x();
    }
  }
  return twice / 2;
}

}  // namespace pliant
