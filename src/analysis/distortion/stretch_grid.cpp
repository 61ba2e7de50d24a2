#include <cmath>

#include "analysis/distortion/distortion_views.hpp"

namespace pliant {
namespace {

// Rounded to 24 bits, which compress to half. ParaView cannot colour what is infinite, so that
// takes the largest of the other values.
Field cell_figures(const char* name, int components, size_t count,
                   const std::function<double(Index)>& value) {
  Field field{name, components};
  double largest = 0;
  for (size_t k = 0; k < components * count; ++k) {
    const float rounded = value(k);
    field.values.push_back(rounded);
    if (std::isfinite(rounded)) largest = std::max<double>(largest, rounded);
  }
  std::ranges::replace_if(
      field.values, [](double v) { return !std::isfinite(v); }, largest);
  return field;
}

}  // namespace

Grid stretch_grid(const TriangleMap& map, const Distortion& distortion) {
  constexpr std::uint8_t kVtkTriangle = 5;
  const size_t count = map.triangles.size();
  Grid grid{.points = map.vertices, .cell_types = std::vector(count, kVtkTriangle), .offsets = {0}};
  for (const auto& corners : map.triangles) {
    grid.connectivity.insert(grid.connectivity.end(), corners.begin(), corners.end());
    grid.offsets.push_back(std::ssize(grid.connectivity));
  }
  Field& to_map = grid.point_data.emplace_back(Field{"to_map", 3});
  for (size_t v = 0; v < map.vertices.size(); ++v) {
    for (const double x : Vec3(distortion.scale * map.images[v] - map.vertices[v]))
      to_map.values.push_back(x);
  }
  const std::vector<Vec3>& sigma = distortion.stretches;
  grid.cell_data = {
      cell_figures("stretches", 2, count, [&](Index k) { return sigma[k / 2][k % 2]; }),
      cell_figures("area_ratio", 1, count, [&](Index t) { return distortion.area_ratio(t); }),
      cell_figures("anisotropy", 1, count,
                   [&](Index t) { return sigma[t][0] / std::abs(sigma[t][1]); }),
      cell_figures("energy", 1, count, [&](Index t) { return distortion.energies[t]; }),
      cell_figures("flipped", 1, count, [&](Index t) { return distortion.is_flipped(t) ? 1 : 0; }),
      {"chart", 1, {map.chart_of.begin(), map.chart_of.end()}},
      {"face", 1, {map.face_of.begin(), map.face_of.end()}}};
  return grid;
}

}  // namespace pliant
