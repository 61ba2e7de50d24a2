#pragma once

#include "analysis/maps/map_score.hpp"
#include "geometry/maps/cone.hpp"

// How a map to the unit sphere compares with its sheet, which has the sphere's area.
namespace pliant {

// The energy is of the cones, and the extreme stretches are of the triangles.
MapScore sphere_score(const Law& law, const Zoom& zoom, const Sheet& sheet,
                      std::span<const Vec3> points);

// Turns the points by the rotation that brings them nearest to the sheet's own vertices.
void turn_like(const Sheet& sheet, std::vector<Vec3>& points);

}  // namespace pliant
