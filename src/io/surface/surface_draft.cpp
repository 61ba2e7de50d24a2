#include "io/surface/surface_draft.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/error.hpp"
#include "geometry/polygon.hpp"

namespace pliant {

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
  constexpr size_t kMostCorners = 100'000;
  if (corners.size() < 3) return add_polyline(corners);
  if (corners.size() > kMostCorners) {
    in_.fail(fmt::format("a polygon has {} corners, of at most {}", corners.size(), kMostCorners),
             "export the surface as triangles");
  }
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
