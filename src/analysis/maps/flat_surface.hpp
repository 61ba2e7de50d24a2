#pragma once

#include "analysis/maps/map_score.hpp"
#include "analysis/maps/map_settings.hpp"
#include "geometry/maps/stitch.hpp"
#include "parallel/comm.hpp"

namespace pliant {

// A file's surface, flat. All but `run` is on the root alone.
struct FlatSurface {
  Faces faces;  // the file's, with texture points at the surface's own scale
  MapScore score;
  MapRun run;
  Index pieces = 0;
  bool overlaps = false;
};

// Collective; only the root's surface is read. Its pieces are laid side by side. Throws an
// InputError at `place` if one is closed or has a handle.
FlatSurface flatten_surface(const Comm& comm, const Surface& surface, const std::string& place,
                            const MapSettings& settings, Seams seams);

// Scales its texture points into the square that a picture covers.
void fit_into_unit_square(std::span<Vec2> points);

}  // namespace pliant
