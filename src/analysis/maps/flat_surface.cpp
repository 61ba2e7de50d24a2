#include "analysis/maps/flat_surface.hpp"

#include <fmt/format.h>

#include <numeric>
#include <optional>

#include "analysis/maps/flatten_each.hpp"
#include "analysis/maps/map_input.hpp"
#include "base/error.hpp"
#include "geometry/maps/crossing.hpp"

namespace pliant {
namespace {

struct OpenSurface {
  StitchedSurface stitched;
  std::vector<SheetPiece> pieces;

  OpenSurface() = default;
  explicit OpenSurface(StitchedSurface whole)
      : stitched(std::move(whole)), pieces(pieces_with_area(stitched.sheet)) {}

  std::optional<InputError> why_not_flat(const std::string& place) const {
    for (const SheetPiece& piece : pieces) {
      const auto loops = boundary_loops(piece.sheet);
      const int genus = genus_of(piece.sheet, loops);
      if (genus == 0 && !loops.empty()) continue;
      const std::string which = piece_in_words(piece.sheet, pieces.size());
      if (genus == 0) {
        return InputError(place, which + " is closed, so it cannot lie flat",
                          "cut it into charts with --atlas, or map it with `pliant sphere`");
      }
      return InputError(place,
                        fmt::format("{} {}has genus {}, so it cannot lie flat", which,
                                    loops.empty() ? "is closed and " : "", genus),
                        "cut it into charts with --atlas; `pliant sphere` is for genus 0");
    }
    return std::nullopt;
  }
};

// A seam that alone opens the surface was cut on purpose. One that parts it is only an STL's.
OpenSurface open_surface(const Surface& surface, const std::string& place, Seams seams) {
  OpenSurface sewn(stitch(surface, place, seams));
  const auto fault = sewn.why_not_flat(place);
  if (!fault) return sewn;
  if (sewn.stitched.seam_edges > 0) {
    OpenSurface cut(stitch(surface, place, Seams::keep));
    if (cut.pieces.size() == sewn.pieces.size() && !cut.why_not_flat(place)) return cut;
  }
  throw InputError(*fault);
}

// In rows, tallest first, from the origin up.
void lay_side_by_side(std::span<FlatMap> maps) {
  std::vector<Eigen::AlignedBox2d> boxes(maps.size());
  double area = 0;
  for (size_t m = 0; m < maps.size(); ++m) {
    for (const Vec2& point : maps[m].points) boxes[m].extend(point);
    area += boxes[m].volume();
  }
  std::vector<size_t> order(maps.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](size_t m) { return boxes[m].sizes().y(); });
  const double gap = 0.05 * std::sqrt(area / maps.size());
  Vec2 corner = Vec2::Zero();
  double top = 0;
  for (const size_t m : order) {
    if (corner.x() > std::sqrt(area)) corner = {0, top + gap};
    for (Vec2& point : maps[m].points) point += corner - boxes[m].min();
    top = std::max(top, corner.y() + boxes[m].sizes().y());
    corner.x() += boxes[m].sizes().x() + gap;
  }
}

// Texture point k belongs to vertex k. Where fans meet in a vertex, the others' points follow.
Faces with_texture(Faces faces, const StitchedSurface& stitched, std::span<const Vec2> map) {
  faces.texture.clear();
  faces.texture_points = faces.vertices;
  for (const Index v : stitched.of_vertex) faces.texture.push_back(v < 0 ? Vec2::Zero() : map[v]);
  std::vector<Index> further(map.size(), -1);
  for (size_t corner = 0; corner < faces.vertices.size(); ++corner) {
    const Index v = stitched.of_corner[corner];
    if (v < 0 || v == stitched.of_vertex[faces.vertices[corner]]) continue;
    if (further[v] < 0) {
      further[v] = static_cast<Index>(faces.texture.size());
      faces.texture.push_back(map[v]);
    }
    faces.texture_points[corner] = further[v];
  }
  return faces;
}

}  // namespace

FlatSurface flatten_surface(const Comm& comm, const Surface& surface, const std::string& place,
                            const MapSettings& settings, Seams seams) {
  OpenSurface open;
  comm.on_root([&] { open = open_surface(surface, place, seams); });
  std::vector<Sheet> sheets;
  for (SheetPiece& piece : open.pieces) sheets.push_back(std::move(piece.sheet));
  std::vector<FlatMap> maps = flatten_each(comm, sheets, settings);

  FlatSurface flat{.run = {.has_converged = true}, .pieces = static_cast<Index>(maps.size())};
  if (comm.is_root()) {
    lay_side_by_side(maps);
    std::vector<Vec2> whole(open.stitched.sheet.vertices.size(), Vec2::Zero());
    for (size_t m = 0; m < maps.size(); ++m) {
      const auto& [points, run] = maps[m];
      for (size_t k = 0; k < points.size(); ++k) whole[open.pieces[m].vertices[k]] = points[k];
      flat.score += score_of(settings.law, sheets[m], points);
      flat.overlaps |=
          flat.score.flipped > 0 || boundary_crosses_itself(boundary_loops(sheets[m]), points);
      flat.run.has_converged &= run.has_converged;
      flat.run.iterations = std::max(flat.run.iterations, run.iterations);
      if (!run.history.empty()) flat.run.history = run.history;
    }
    flat.faces = with_texture(surface.faces, open.stitched, whole);
  }
  comm.broadcast_value(flat.run.has_converged);
  comm.broadcast_value(flat.run.iterations);
  comm.broadcast(flat.run.history);
  return flat;
}

void fit_into_unit_square(std::span<Vec2> points) {
  double size = 0;
  for (const Vec2& point : points) size = std::max(size, point.maxCoeff());
  for (Vec2& point : points) point /= size;
}

}  // namespace pliant
