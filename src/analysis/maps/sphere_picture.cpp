#include "analysis/maps/sphere_picture.hpp"

namespace pliant {

Image picture_of_sphere_map(const TexturedSurface& surface, const Vec3& up) {
  constexpr int kSide = 600, kPanels = 3;
  Image whole{kPanels * kSide, kSide, std::vector<std::uint8_t>(3 * kPanels * kSide * kSide)};
  const Mat3 turn = turn_to_north(up);
  for (int panel = 0; panel < kPanels; ++panel) {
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
    const Image part = render(drawing, view);
    for (int row = 0; row < kSide; ++row)
      std::copy_n(&part.rgb[3 * kSide * row], 3 * kSide,
                  &whole.rgb[3 * kSide * (kPanels * row + panel)]);
  }
  return whole;
}

Mat3 turn_to_north(const Vec3& up) {
  const Vec3 right = up.x() == 0 ? Vec3::UnitX() : Vec3::UnitY();
  Mat3 turn;
  turn << right.transpose(), up.cross(right).transpose(), up.transpose();
  return turn;
}

}  // namespace pliant
