#include "analysis/maps/round_surface.hpp"

#include <fmt/format.h>

#include "analysis/maps/map_input.hpp"
#include "base/error.hpp"
#include "geometry/maps/cone.hpp"
#include "geometry/maps/stitch.hpp"
#include "geometry/meshing/surface_edges.hpp"

namespace pliant {
namespace {

// A surface that is closed as it stands is not sewn, so that even a triangle with two corners in
// one place gets an area on the sphere.
StitchedSurface stitch_if_open(const Surface& surface, const std::string& place) {
  bool is_closed = true;
  meshing::for_each_edge(meshing::edge_uses(surface.triangles),
                         [&](const auto& uses) { is_closed &= uses.size() == 2; });
  return stitch(surface, place, is_closed ? Seams::by_number : Seams::sew);
}

// Returns whether it faced inward. A flat sheet has no inside, and stays as it is.
bool face_outward(Sheet& sheet) {
  const Vec3 apex = sheet.vertices[0];
  double volume = 0;
  for (Index t = 0; t < std::ssize(sheet.triangles); ++t) {
    const auto [a, b, c] = sheet.corners(t);
    volume += (a - apex).dot((b - a).cross(c - a));
  }
  if (volume > -1e-12 * std::pow(sheet.area(), 1.5)) return false;
  for (auto& triangle : sheet.triangles) std::swap(triangle[1], triangle[2]);
  return true;
}

// Makes a piece fit for map_to_sphere. What it gains comes after its own vertices and triangles.
void close_piece(Sheet& sheet, const std::string& place, size_t pieces, Holes holes) {
  const std::string which = piece_in_words(sheet, pieces);
  const auto loops = boundary_loops(sheet);
  if (const int genus = genus_of(sheet, loops); genus > 0) {
    throw InputError(
        place, fmt::format("{} has genus {}, and only genus 0 fits on a sphere", which, genus),
        "remove its handles, or cut it into charts with `pliant flatten --atlas`");
  }
  if (!loops.empty() && holes == Holes::refuse) {
    throw InputError(
        place,
        fmt::format("{} is open, not closed: it has {} boundary loop{}, the longest through {}",
                    which, loops.size(), loops.size() == 1 ? "" : "s",
                    describe(sheet.vertices[loops[0][0]])),
        "add --fill-holes, or lay it flat with `pliant flatten`");
  }
  for (const auto& loop : loops) cap_loop(sheet, loop);
  meshing::for_each_edge(meshing::edge_uses(sheet.triangles), [&](const auto& uses) {
    if (uses.size() == 2) return;
    throw InputError(place,
                     fmt::format("the edge from {} to {} is non-manifold: it has {} faces",
                                 describe(sheet.vertices[uses[0].ends[0]]),
                                 describe(sheet.vertices[uses[0].ends[1]]), uses.size()),
                     "a map needs at most two faces on an edge; delete the others");
  });
}

// An unused vertex goes to the north pole.
void unstitch(const Surface& surface, const StitchedSurface& stitched,
              std::span<const RoundSurface::Image> map, RoundSurface& round) {
  round.vertices = surface.vertices;
  round.faces = surface.faces;
  for (const Index v : stitched.of_vertex)
    round.images.push_back(v < 0 ? RoundSurface::Image{} : map[v]);
  std::vector<Index> number(map.size(), -1);  // in `round`, of each vertex of the sheet
  for (size_t corner = 0; Index & named : round.faces.vertices) {
    const Index v = stitched.of_corner[corner++];
    if (v < 0) continue;
    if (v == stitched.of_vertex[named]) {
      number[v] = named;
      continue;
    }
    if (number[v] < 0) {
      number[v] = static_cast<Index>(round.images.size());
      round.vertices.push_back(surface.vertices[named]);
      round.images.push_back(map[v]);
    }
    named = number[v];
  }
  for (const auto& [a, b, c] : stitched.sheet.triangles) {
    if (std::min({number[a], number[b], number[c]}) >= 0)
      round.triangles.push_back({number[a], number[b], number[c]});
  }
}

}  // namespace

RoundSurface round_surface(const Comm& comm, const Surface& surface, const std::string& place,
                           const SphereSettings& settings, Holes holes) {
  StitchedSurface stitched;
  std::vector<SheetPiece> pieces;
  comm.on_root([&] {
    stitched = stitch_if_open(surface, place);
    pieces = pieces_with_area(stitched.sheet);
    for (SheetPiece& piece : pieces) close_piece(piece.sheet, place, pieces.size(), holes);
  });
  RoundSurface round{.run = {.has_converged = true}, .pieces = static_cast<Index>(pieces.size())};
  comm.broadcast_value(round.pieces);
  pieces.resize(round.pieces);

  std::vector<RoundSurface::Image> whole(stitched.sheet.vertices.size());
  for (SheetPiece& piece : pieces) {
    const bool is_inward = comm.is_root() && face_outward(piece.sheet);
    const auto [points, score, run, tolerance] = map_to_sphere(comm, piece.sheet, settings);
    for (size_t k = 0; k < piece.vertices.size(); ++k)
      whole[piece.vertices[k]] = {points[k], is_inward};
    for (const auto& [a, b, c] : std::span(piece.sheet.triangles).first(piece.triangles.size()))
      round.covered_area += spherical_area(points[a], points[b], points[c]);
    round.score += score;
    round.tolerance = std::max(round.tolerance, tolerance);
    round.run.has_converged &= run.has_converged;
    if (run.iterations > round.run.iterations)
      std::tie(round.run.iterations, round.run.history) = std::tie(run.iterations, run.history);
  }
  if (comm.is_root()) unstitch(surface, stitched, whole, round);
  return round;
}

}  // namespace pliant
