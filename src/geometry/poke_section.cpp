#include "geometry/poke_section.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "geometry/quadratic.hpp"

namespace pliant {
namespace {

// From 0 to `length`, about size(x) apart.
std::vector<double> graded_lines(double length, const std::function<double(double)>& size) {
  std::vector<double> lines{0};
  while (lines.size() < 3 || lines.back() + size(lines.back()) / 2 < length)
    lines.push_back(lines.back() + size(lines.back()));
  // The last line may miss the end, and the largest cells make up for that.
  const double end = lines.back();
  const double excess = std::max(0.0, 1 - length / end);
  const double power = excess < 0.2 ? 3 : 1;
  for (double& line : lines) line += (length - end) * std::pow(line / end, power);
  lines.back() = length;
  return lines;
}

}  // namespace

Mesh poke_section(const Puck& puck, const Indenter& indenter, double depth, double refinement) {
  constexpr double kCellsAtRim = 12;
  constexpr double kGrowth = 0.32;  // in size, per distance
  const double rounded =
      std::min(indenter.edge_radius, std::sqrt(2 * indenter.edge_radius * depth));
  const double outer = std::min(indenter.flat_radius() + rounded, puck.radius);
  // A squeezed sample flows outward, so the rim meets material from further in.
  const double squeeze = std::max(0.1, 0.5 * depth / puck.thickness);
  const double inner = (1 - squeeze) * std::min(indenter.flat_radius(), puck.radius);
  const double finest =
      std::min((outer - inner) / kCellsAtRim, std::max(puck.thickness / 4, (outer - inner) / 100));
  const auto size_at = [&](double distance, double radius) {
    // A sphere starts with a narrow contact.
    return (finest * std::min(1.0, 0.3 + radius / outer) + kGrowth * distance) / refinement;
  };
  const std::vector<double> radii = graded_lines(puck.radius, [&](double r) {
    // A step towards the rim must suit the place where it ends.
    return size_at(std::max({(inner - r) / (1 + kGrowth), r - outer, 0.0}), r);
  });
  const std::vector<double> depths = graded_lines(puck.thickness, [&](double below) {
    return std::min(size_at(below, inner), puck.thickness / (6 * refinement));
  });

  const Eigen::Vector3i cells(std::ssize(radii) - 1, std::ssize(depths) - 1, 0);
  Mesh mesh = box_mesh(Bounds(Vec3::Zero(), cells.cast<double>()), cells, 2);
  for (Vec3& node : mesh.nodes)
    node = {radii[std::lround(node.x())], -depths[cells.y() - std::lround(node.y())], 0};
  return with_order(std::move(mesh), 2);
}

}  // namespace pliant
