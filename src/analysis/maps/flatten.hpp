#pragma once

#include "analysis/maps/map_settings.hpp"
#include "geometry/maps/sheet.hpp"
#include "parallel/comm.hpp"

namespace pliant {

struct FlatMap {
  std::vector<Vec2> points;  // on the root: a (u, v) for each vertex, at the sheet's own scale
  MapRun run;
};

// Collective; only the root's sheet and start are read. The sheet is connected, of genus 0, and has
// a boundary. A start must have no flip, and for a bijective map no overlap; without one it is
// Tutte's map. Throws a ConvergenceError if there is no start.
FlatMap flatten(const Comm& comm, const Sheet& sheet, const MapSettings& settings,
                std::span<const Vec2> start = {});

}  // namespace pliant
