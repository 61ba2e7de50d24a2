#include "analysis/maps/rim_barrier.hpp"

#include <numbers>

#include "analysis/maps/tutte.hpp"

namespace pliant {

std::vector<Vec2> RimBarrier::origin_for(const Sheet& sheet, Loops loops) {
  std::vector<Vec2> origin(sheet.vertices.size(), Vec2::Zero());
  double left = 0;
  for (const auto& loop : loops) {
    const double radius = loop_length(sheet, loop) / (2 * std::numbers::pi);
    for (size_t k = 0; const Vec2& point : on_unit_circle(sheet, loop))
      origin[loop[k++]] = Vec2(left + 2 * radius, 0) + radius * point;
    left += 4 * radius;
  }
  return origin;
}

RimBarrier::RimBarrier(PlaneSpace& space, Loops loops, std::span<const Vec2> origin)
    : surface_(space.block().comm(), 2) {
  const Comm& comm = surface_.comm();
  Collider rim{.dimension = 2};
  std::vector<double> place_on_rim(origin.size(), -1);
  for (const auto& loop : loops) {
    const auto first = static_cast<Index>(rim.vertices.size());
    for (Index k = 0; k < std::ssize(loop); ++k) {
      place_on_rim[loop[k]] = first + k;
      rim.vertices.emplace_back(origin[loop[k]].x(), origin[loop[k]].y(), 0);
      rim.segments.push_back({first + k, first + (k + 1) % static_cast<Index>(loop.size())});
    }
  }
  comm.broadcast(rim.vertices);
  comm.broadcast(rim.segments);
  std::vector<Index> points(rim.vertices.size(), -1);
  const Vector places = space.scatter(place_on_rim.data(), 1);
  for (Index node = 0; node < space.piece().owned_nodes; ++node) {
    if (places[node] >= 0) points[static_cast<Index>(places[node])] = node;
  }
  surface_.add({.points = &space,
                .offset = 0,
                .unknowns = space.block().size(),
                .touches_itself = true,
                .modulus = 1},
               rim, points);
  constexpr double kReachOfSpacing = 0.25;
  contact_.emplace(surface_,
                   ContactSettings{.distance = kReachOfSpacing * surface_.parts()[0].spacing});
}

}  // namespace pliant
