#include "geometry/meshing/surface_edges.hpp"

#include <bit>
#include <numeric>
#include <tuple>
#include <utility>

namespace pliant::meshing {

std::vector<EdgeUse> edge_uses(std::span<const Face> triangles) {
  const auto for_each_use = [&](auto&& visit) {
    for (Index t = 0; t < std::ssize(triangles); ++t) {
      for (int k = 0; k < 3; ++k) {
        const Index from = triangles[t][k], to = triangles[t][(k + 1) % 3];
        visit(EdgeUse{sorted_edge(from, to), t, from < to});
      }
    }
  };
  // Uses are filed under their lower end, so that only short lists are sorted.
  size_t highest = 0;
  for_each_use([&](const EdgeUse& use) { highest = std::max<size_t>(highest, use.ends[0]); });
  const int shift = std::bit_width(highest / (3 * triangles.size() + 1));  // for a part of a mesh
  std::vector<size_t> next((highest >> shift) + 2);
  for_each_use([&](const EdgeUse& use) { ++next[(use.ends[0] >> shift) + 1]; });
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<EdgeUse> uses(3 * triangles.size());
  for_each_use([&](const EdgeUse& use) { uses[next[use.ends[0] >> shift]++] = use; });
  const auto key = [](const EdgeUse& use) {
    return std::tuple(std::int64_t{use.ends[0]} << 32 | use.ends[1], use.triangle, use.rising);
  };
  for (size_t first = 0; const size_t end : std::span(next).first(next.size() - 1))
    std::ranges::sort(uses.begin() + std::exchange(first, end), uses.begin() + end, {}, key);
  return uses;
}

bool TriangleSides::join(const EdgeUse& one, const EdgeUse& other) {
  const Index a = 2 * one.triangle, b = 2 * other.triangle + (one.rising == other.rising ? 1 : 0);
  if (sides_.find(a) == sides_.find(b ^ 1)) return false;
  sides_.join(a, b);
  sides_.join(a ^ 1, b ^ 1);
  return true;
}

Unions connected_vertices(size_t vertices, std::span<const Face> triangles) {
  Unions pieces(vertices);
  for (const auto& [a, b, c] : triangles) {
    pieces.join(a, b);
    pieces.join(a, c);
  }
  return pieces;
}

std::vector<Index> pinched_vertices(std::span<const Face> triangles,
                                    std::span<const EdgeUse> uses) {
  Unions fans(3 * triangles.size());
  const auto corner = [&](const EdgeUse& use, Index vertex) -> Index {
    const Face& face = triangles[use.triangle];
    return 3 * use.triangle + (std::ranges::find(face, vertex) - face.begin());
  };
  for_each_edge(uses, [&](std::span<const EdgeUse> edge) {
    if (edge.size() != 2) return;
    for (const Index end : edge[0].ends) fans.join(corner(edge[0], end), corner(edge[1], end));
  });
  std::vector<Index> hubs, pinched;
  for (Index c = 0; c < 3 * std::ssize(triangles); ++c) {
    if (fans.find(c) == c) hubs.push_back(triangles[c / 3][c % 3]);
  }
  std::ranges::sort(hubs);
  for (size_t k = 1; k < hubs.size(); ++k) {
    if (hubs[k] == hubs[k - 1]) pinched.push_back(hubs[k]);
  }
  return pinched;
}

}  // namespace pliant::meshing
