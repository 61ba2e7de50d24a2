#include "geometry/maps/sheet.hpp"

#include "geometry/meshing/surface_edges.hpp"

namespace pliant {

double Sheet::area() const {
  double twice = 0;
  for (const auto& [a, b, c] : triangles)
    twice += (vertices[b] - vertices[a]).cross(vertices[c] - vertices[a]).norm();
  return twice / 2;
}

std::vector<std::array<Index, 3>> neighbours_of(const Sheet& sheet) {
  std::vector<std::array<Index, 3>> across(sheet.triangles.size(), {-1, -1, -1});
  const auto link = [&](const meshing::EdgeUse& use, Index other) {
    const auto& corners = sheet.triangles[use.triangle];
    const auto side = std::ranges::find(corners, use.ends[use.rising ? 0 : 1]) - corners.begin();
    across[use.triangle][side] = other;
  };
  meshing::for_each_edge(meshing::edge_uses(sheet.triangles), [&](const auto& uses) {
    if (uses.size() != 2) return;
    link(uses[0], uses[1].triangle);
    link(uses[1], uses[0].triangle);
  });
  return across;
}

std::vector<std::vector<Index>> boundary_loops(const Sheet& sheet) {
  // Around a vertex of a manifold, the corners that follow it and those that precede it are the
  // same, but for its two neighbours on the boundary. So sums find them without a table of edges.
  std::vector<std::int64_t> gap(sheet.vertices.size());  // next − previous
  std::vector<std::int64_t> square_gap(gap);             // next² − previous²
  for (const auto& corners : sheet.triangles) {
    for (int k = 0; k < 3; ++k) {
      const std::int64_t next = corners[(k + 1) % 3], previous = corners[(k + 2) % 3];
      gap[corners[k]] += next - previous;
      square_gap[corners[k]] += next * next - previous * previous;
    }
  }
  std::vector<std::pair<double, std::vector<Index>>> found;
  for (Index start = 0; start < std::ssize(gap); ++start) {
    std::vector<Index> loop;
    for (Index v = start; gap[v] != 0;) {
      loop.push_back(v);
      const std::int64_t step = std::exchange(gap[v], 0);
      v = static_cast<Index>((square_gap[v] / step + step) / 2);
    }
    if (!loop.empty()) found.emplace_back(-loop_length(sheet, loop), std::move(loop));
  }
  std::ranges::sort(found);
  std::vector<std::vector<Index>> loops;
  loops.reserve(found.size());
  for (auto& entry : found) loops.push_back(std::move(entry.second));
  return loops;
}

double loop_length(const Sheet& sheet, std::span<const Index> loop) {
  double length = 0;
  for (Index previous = loop.back(); const Index v : loop)
    length += (sheet.vertices[v] - sheet.vertices[std::exchange(previous, v)]).norm();
  return length;
}

int genus_of(const Sheet& sheet, std::span<const std::vector<Index>> loops) {
  std::int64_t sides = 3 * std::ssize(sheet.triangles);
  for (const auto& loop : loops) sides += std::ssize(loop);
  const std::int64_t euler = std::ssize(sheet.vertices) - sides / 2 + std::ssize(sheet.triangles);
  return static_cast<int>((2 - std::ssize(loops) - euler) / 2);
}

std::vector<SheetPiece> pieces_of(const Sheet& whole) {
  const std::vector<Index> piece_of =
      meshing::connected_vertices(whole.vertices.size(), whole.triangles).numbered();
  std::vector<SheetPiece> pieces;
  std::vector<Index> local(piece_of.size());
  for (Index v = 0; v < std::ssize(piece_of); ++v) {
    SheetPiece& piece =
        piece_of[v] < std::ssize(pieces) ? pieces[piece_of[v]] : pieces.emplace_back();
    local[v] = static_cast<Index>(piece.vertices.size());
    piece.vertices.push_back(v);
    piece.sheet.vertices.push_back(whole.vertices[v]);
  }
  for (Index t = 0; const auto& [a, b, c] : whole.triangles) {
    pieces[piece_of[a]].triangles.push_back(t++);
    pieces[piece_of[a]].sheet.triangles.push_back({local[a], local[b], local[c]});
  }
  return pieces;
}

}  // namespace pliant
