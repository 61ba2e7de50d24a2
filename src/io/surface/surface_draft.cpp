#include "io/surface/surface_draft.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/error.hpp"

namespace pliant {

// Cuts off ears, as a fan would cover the notches of a polygon that is not convex. A convex one
// still becomes the fan about its first corner.
void triangulate_polygon(std::vector<Index> loop, Surface& surface) {
  const auto at = [&](size_t k) -> const Vec3& { return surface.vertices[loop[k % loop.size()]]; };
  Vec3 normal = Vec3::Zero();
  for (size_t k = 2; k < loop.size(); ++k) normal += (at(k - 1) - at(0)).cross(at(k) - at(0));
  const auto turn = [&](const Vec3& a, const Vec3& b, const Vec3& c) {
    return normal.dot((b - a).cross(c - a));
  };
  const auto is_ear = [&](size_t first) {
    const Vec3 &a = at(first), &b = at(first + 1), &c = at(first + 2);
    return turn(a, b, c) > 0 && std::ranges::none_of(loop, [&](Index vertex) {
             const Vec3& p = surface.vertices[vertex];
             return turn(c, a, p) >= 0 && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && p != a &&
                    p != b && p != c;
           });
  };
  for (size_t first = 0, misses = 0; loop.size() > 3 && misses < loop.size();) {
    if (!is_ear(first)) {
      first = (first + 1) % loop.size();
      ++misses;
      continue;
    }
    const size_t tip = (first + 1) % loop.size();
    surface.triangles.push_back({loop[first], loop[tip], loop[(tip + 1) % loop.size()]});
    loop.erase(loop.begin() + tip);
    first = std::min(first, loop.size() - 1);
    misses = 0;
  }
  // One triangle is left, unless the polygon crosses itself or has no area.
  for (size_t k = 2; k < loop.size(); ++k)
    surface.triangles.push_back({loop[0], loop[k - 1], loop[k]});
}

Index SurfaceDraft::add_vertex(const Vec3& position) {
  if (!position.allFinite()) {
    in_.fail("a vertex lies at " + describe(position),
             "coordinates must be finite; repair the surface, or export it again");
  }
  surface_.vertices.push_back(position);
  return vertex_count() - 1;
}

Index SurfaceDraft::add_texture_point(double u, double v) {
  surface_.faces.texture.emplace_back(std::isfinite(u) ? u : 0, std::isfinite(v) ? v : 0);
  return texture_count() - 1;
}

void SurfaceDraft::add_statement(std::string line) {
  surface_.faces.statements.emplace_back(surface_.faces.sizes.size(), std::move(line));
}

Index SurfaceDraft::note_use(std::int64_t vertex) {
  if (vertex < 0) {
    in_.fail("an index points before the first vertex",
             "OBJ counts vertices from 1, and OFF and PLY from 0");
  }
  if (vertex > highest_used_) {
    highest_used_ = vertex;
    highest_used_at_ = in_.last_offset();
  }
  return static_cast<Index>(vertex);
}

void SurfaceDraft::add_polygon(std::span<const std::int64_t> corners,
                               std::span<const std::int64_t> texture_points) {
  if (corners.size() < 3) return add_polyline(corners);
  Faces& faces = surface_.faces;
  faces.sizes.push_back(std::ssize(corners));
  for (size_t k = 0; k < corners.size(); ++k) {
    faces.vertices.push_back(note_use(corners[k]));
    const std::int64_t point = texture_points.empty() ? -1 : texture_points[k];
    faces.texture_points.push_back(
        std::clamp<std::int64_t>(point, -1, std::numeric_limits<Index>::max()));
  }
}

void SurfaceDraft::add_polyline(std::span<const std::int64_t> corners) {
  for (size_t k = 1; k < corners.size(); ++k) {
    surface_.segments.push_back({note_use(corners[k - 1]), note_use(corners[k])});
  }
}

Surface SurfaceDraft::finish() {
  if (highest_used_ < 0) {
    throw InputError(in_.path(), "the file has no faces",
                     "check that it is whole, and holds a surface rather than only points");
  }
  if (highest_used_ >= vertex_count()) {
    throw InputError(
        in_.place_of(highest_used_at_),
        fmt::format("an index points past the last of the {} vertices", vertex_count()),
        "check that the file is whole; OBJ counts vertices from 1, OFF and PLY from 0");
  }
  Faces& faces = surface_.faces;
  std::vector<Index>& points = faces.texture_points;
  std::ranges::replace_if(
      points, [&](Index point) { return point >= texture_count(); }, -1);
  if (std::ranges::count(points, -1) == std::ssize(points)) points = std::vector<Index>();
  auto corner = faces.vertices.begin();
  for (const Index size : faces.sizes) {
    triangulate_polygon({corner, corner + size}, surface_);
    corner += size;
  }
  return std::move(surface_);
}

}  // namespace pliant
