#pragma once

#include "geometry/maps/sheet.hpp"
#include "material/law.hpp"

namespace pliant {

// The law's usual formula at each triple of signed stretches, of which a flat map has only the
// first two. Infinite past a wall.
std::vector<double> energy_densities(const Law& law, int dimension,
                                     std::span<const Vec3> stretches);

// What is reported of a map. The scores of its parts add up.
struct MapScore {
  double energy = 0, area = 0;
  Index flipped = 0;
  double largest_stretch = 0, smallest_stretch = std::numeric_limits<double>::infinity();

  double energy_per_area() const { return energy / area; }
  MapScore& operator+=(const MapScore& other);
};

// Each triangle has descending signed stretches and an area. One of no area counts only if flipped.
MapScore score_of(const Law& law, int dimension, std::span<const Vec3> stretches,
                  std::span<const double> areas);

// Of a flat map, in which degenerate triangles have no area.
MapScore score_of(const Law& law, const Sheet& sheet, std::span<const Vec2> map);

}  // namespace pliant
