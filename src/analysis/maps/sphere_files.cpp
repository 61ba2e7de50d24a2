#include "analysis/maps/sphere_files.hpp"

#include "geometry/maps/cone.hpp"
#include "io/files.hpp"
#include "io/picture/render.hpp"
#include "io/surface/surface_file.hpp"
#include "io/surface/textured_obj.hpp"

namespace pliant {
namespace {

// Takes `up` to +z. What a picture shows as the front stays the front.
Mat3 turn_to_north(const Vec3& up) {
  const Vec3 right = up.x() == 0 ? Vec3::UnitX() : Vec3::UnitY();
  Mat3 turn;
  turn << right.transpose(), up.cross(right).transpose(), up.transpose();
  return turn;
}

// The surface from two sides, and its map beside them.
Image picture_of_sphere_map(const TexturedSurface& surface, const Mat3& turn) {
  constexpr int kSide = 600;
  Image whole{.height = kSide};
  for (int panel = 0; panel < 3; ++panel) {
    Drawing drawing{.textured = {surface}};
    std::vector<Vec3>& points = drawing.textured[0].points;
    for (Vec3& point : points) point = turn * point;
    if (panel == 2) points = surface.directions;
    View view{.azimuth_degrees = panel == 1 ? 210.0 : 30.0,
              .width = kSide,
              .height = kSide,
              .caption = std::array{"front", "back", "on the sphere"}[panel]};
    for (const auto& triangle : surface.triangles) {
      for (const Index v : triangle) view.bounds.extend(points[v]);
    }
    whole = side_by_side(whole, render(drawing, view));
  }
  return whole;
}

std::filesystem::path beside_sphere_map(const std::filesystem::path& output, const char* ending) {
  return std::filesystem::path(output).replace_extension(ending);
}

}  // namespace

void SphereFiles::require_inputs_spared(const std::filesystem::path& surface) const {
  if (texture.empty()) return;
  require_distinct(beside_sphere_map(output, ".surface.obj"), surface);
  require_distinct(beside_sphere_map(output, ".surface.png"), texture);
}

void SphereFiles::write(RoundSurface round) const {
  const Mat3 turn = turn_to_north(up);
  std::vector<Vec3> directions, points;
  for (const auto& [direction, is_inward] : round.images) {
    directions.emplace_back(turn * direction);
    points.push_back(is_inward ? mirrored_longitude(directions.back()) : directions.back());
  }
  if (texture.empty()) return write_surface(output, points, round.faces);
  wrap_around_sphere(round.faces, directions);
  write_textured_obj(output, points, round.faces, texture, Wrapping::spherical);
  write_textured_obj(beside_sphere_map(output, ".surface.obj"), round.vertices, round.faces,
                     texture, Wrapping::spherical);
  const TexturedSurface painted{.texture = {texture, Wrapping::spherical},
                                .points = round.vertices,
                                .triangles = round.triangles,
                                .directions = directions};
  write_png(beside_sphere_map(output, ".surface.png"), picture_of_sphere_map(painted, turn));
}

}  // namespace pliant
