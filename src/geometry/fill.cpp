#include "geometry/fill.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "base/error.hpp"
#include "geometry/meshing/carve.hpp"
#include "geometry/meshing/crumbs.hpp"
#include "geometry/meshing/fill_outline.hpp"
#include "geometry/meshing/improve.hpp"
#include "geometry/meshing/restore_volume.hpp"
#include "geometry/meshing/seeds.hpp"
#include "geometry/meshing/surface_repair.hpp"

namespace pliant {
namespace meshing {
namespace {

constexpr double kSine8 = 0.1392;
constexpr double kLargestShareOfCrumbs = 0.01;
constexpr double kSpacingPerMeanThickness = 2.5;

// Numbers the nodes as the cells first use them.
Mesh without_unused_nodes(Mesh mesh) {
  const std::vector<Vec3> all = std::exchange(mesh.nodes, {});
  std::vector<Index> renumbered(all.size(), -1);
  for (Index& node : mesh.connectivity) {
    if (renumbered[node] < 0) {
      renumbered[node] = static_cast<Index>(mesh.nodes.size());
      mesh.nodes.push_back(all[node]);
    }
    node = renumbered[node];
  }
  return mesh;
}

// Searches for a spacing that gives this many cells, or a few more, which are easy to collapse.
Carving carve_to_count(const Shape& shape, double spacing, double widest, double cells) {
  constexpr double kFewest = 0.97, kMost = 1.25;
  const double thinnest = spacing / 40;
  Carving enough;
  for (int attempt = 0; attempt < 6; ++attempt) {
    Carving carving = carve(shape, spacing, thinnest);
    const double ratio = carving.cells.size() / cells;
    const bool had_enough = enough.cells.size() >= kFewest * cells;
    if (ratio < kFewest && had_enough) break;
    enough = std::move(carving);
    if (ratio >= kFewest && (ratio <= kMost || spacing == widest)) break;
    spacing = std::min(widest, spacing * std::pow(std::max(ratio / 1.1, 0.1), 1 / 2.7));
  }
  return enough;
}

InputError too_thin(const std::string& place, Index target_cells) {
  return {place, fmt::format("the shape, or a neck of it, is too thin for {} cells", target_cells),
          "ask for many more cells, or thicken it"};
}

Mesh fill_solid(Surface surface, Index target_cells, const std::string& place) {
  const double given_area = area_of(surface);
  orient_patches(surface);
  cap_holes(surface);
  turn_outward(surface);
  const double area = area_of(surface), volume = enclosed_volume(surface);
  if (area > 1.45 * given_area || !(volume > 1e-9 * std::pow(area, 1.5))) {
    throw InputError(place, "the surface encloses no volume",
                     "close it, or give an open sheet a thickness");
  }

  // Removing slivers takes some cells away, most of them at the boundary.
  const double carved_cells = target_cells + 5 * std::sqrt(target_cells);
  // Thin parts need their cells at any spacing. Widening it further would starve the thick parts,
  // or, in a shape that is thin all over, flatten every cell.
  const double even = spacing_for(volume, area, 1.05 * carved_cells);
  const double widest = std::min(2 * even, kSpacingPerMeanThickness * 2 * volume / area);
  if (widest < spacing_for(volume, area, std::max(10.0 * target_cells, 5e5))) {
    throw too_thin(place, target_cells);
  }
  const Shape shape(surface);
  Carving carving = carve_to_count(shape, std::min(even, widest), widest, carved_cells);
  TetMesh tets(std::move(carving.points), carving.cells, carving.sharp_nodes);
  improve(tets, shape, carving.spacing, target_cells);
  if (tets.cell_count() > 1.04 * target_cells) coarsen(tets, shape, carving.spacing, target_cells);
  restore_volume(tets, shape);
  tets.replace(tets.cells_worse_than(kSine8), {});
  if (remove_crumbs(tets, shape) > kLargestShareOfCrumbs) throw too_thin(place, target_cells);

  Mesh mesh{.nodes = tets.points()};
  for (const Index c : tets.all_cells()) {
    std::ranges::copy(tets.cell(c), std::back_inserter(mesh.connectivity));
  }
  return mesh;
}

void check_vertices(const Surface& surface, const std::string& place) {
  const auto check_corners = [&](const auto& corners) {
    for (const Index v : corners) {
      if (v < 0 || v >= std::ssize(surface.vertices) || !surface.vertices[v].allFinite()) {
        throw InputError(place, fmt::format("vertex {} is missing or not finite", v),
                         "export the shape again");
      }
    }
  };
  std::ranges::for_each(surface.triangles, check_corners);
  std::ranges::for_each(surface.segments, check_corners);
}

}  // namespace
}  // namespace meshing

void check_target_cells(Index target_cells, const std::string& place) {
  if (target_cells < 1) {
    throw InputError(place, fmt::format("cannot be filled with {} cells", target_cells),
                     "ask for a positive number");
  }
}

Mesh fill(const Surface& surface, Index target_cells, const std::string& place) {
  using namespace meshing;
  check_target_cells(target_cells, place);
  check_vertices(surface, place);
  Surface clean =
      welded(surface.triangles.empty() ? surface : Surface{surface.vertices, surface.triangles});
  if (clean.triangles.empty() && clean.segments.empty()) {
    throw InputError(place, "has no triangles or segments to fill",
                     "give a closed surface, or closed loops in a plane z = const");
  }
  const Vec3 sizes = bounds_of(clean.vertices).sizes();
  if (sizes.z() <= 1e-9 * sizes.maxCoeff()) {
    return without_unused_nodes(fill_outline(clean, target_cells, place));
  }
  if (clean.triangles.empty()) {
    throw InputError(place, "the outline does not lie in a plane z = const",
                     "turn it into that plane, or give triangles for a solid");
  }
  return without_unused_nodes(fill_solid(std::move(clean), target_cells, place));
}

}  // namespace pliant
