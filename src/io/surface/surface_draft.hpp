#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "geometry/surface.hpp"
#include "io/scanner.hpp"

namespace pliant {

// Gathers a surface while `in` is read, and refuses what is wrong at the place where it stands.
// Faces may come before their vertices.
class SurfaceDraft {
 public:
  explicit SurfaceDraft(const Scanner& in) : in_(in) {}

  Index vertex_count() const { return static_cast<Index>(surface_.vertices.size()); }
  Index add_vertex(const Vec3& position);

  Index texture_count() const { return static_cast<Index>(surface_.faces.texture.size()); }
  Index add_texture_point(double u, double v);
  void add_statement(std::string line);

  // Vertices are counted from 0. A polygon with two corners is a segment. A texture does not
  // matter to the shape, so a corner whose texture point does not exist merely has none.
  void add_polygon(std::span<const std::int64_t> corners,
                   std::span<const std::int64_t> texture_points = {});
  void add_polyline(std::span<const std::int64_t> corners);

  Surface finish();

 private:
  Index note_use(std::int64_t vertex);

  const Scanner& in_;
  Surface surface_;
  std::int64_t highest_used_ = -1;
  size_t highest_used_at_ = 0;
};

}  // namespace pliant
