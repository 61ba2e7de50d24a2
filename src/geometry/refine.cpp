#include "geometry/refine.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/sort_unique.hpp"

namespace pliant {
namespace {

// A parent's nodes are numbered as in a quadratic cell.
using ChildCorners = std::array<int, 4>;
constexpr std::array<ChildCorners, 4> kTriangleChildren{
    {{0, 3, 5}, {3, 1, 4}, {5, 4, 2}, {3, 4, 5}}};
constexpr std::array<ChildCorners, 2> kSegmentChildren{{{0, 2}, {2, 1}}};
constexpr std::array<ChildCorners, 4> kTipChildren{
    {{0, 4, 6, 7}, {4, 1, 5, 8}, {6, 5, 2, 9}, {7, 8, 9, 3}}};
// The inner octahedron's diagonals, each followed by the ring around it.
constexpr std::array<std::array<int, 6>, 3> kOctahedronCuts{
    {{4, 9, 5, 6, 7, 8}, {5, 7, 6, 4, 8, 9}, {6, 8, 4, 5, 9, 7}}};

// The nodes between pairs of nodes.
class Midpoints {
 public:
  void set(Index a, Index b, Index node) { nodes_.emplace(key(a, b), node); }
  // −1 if there is none.
  Index find(Index a, Index b) const {
    const auto entry = nodes_.find(key(a, b));
    return entry == nodes_.end() ? -1 : entry->second;
  }
  Index find_or_add(Index a, Index b, const Vec3& point, std::vector<Vec3>& points) {
    const auto [entry, is_new] = nodes_.try_emplace(key(a, b), points.size());
    if (is_new) {
      points.push_back(point);
      added_between_.push_back({a, b});
    }
    return entry->second;
  }
  // The ends of each added node's edge, in the order of the nodes.
  const std::vector<std::array<Index, 2>>& added_between() const { return added_between_; }

 private:
  static std::int64_t key(Index a, Index b) {
    return std::int64_t{std::min(a, b)} << 32 | std::max(a, b);
  }
  std::unordered_map<std::int64_t, Index> nodes_;
  std::vector<std::array<Index, 2>> added_between_;
};

// The shortest diagonal keeps the children's shapes from decaying (Zhang 1995). It is measured
// between the straight edges' middles.
std::vector<ChildCorners> children_of(const Mesh& mesh, Index cell) {
  if (mesh.dimension == 2) return {kTriangleChildren.begin(), kTriangleChildren.end()};
  const auto corners = mesh.corners(cell);
  const auto square = [&](const auto& candidate) {
    const auto [a, b] = cell_edges(3)[candidate[0] - 4];
    const auto [c, d] = cell_edges(3)[candidate[1] - 4];
    const auto at = [&](int k) -> const Vec3& { return mesh.nodes[corners[k]]; };
    return (at(a) - at(c) + (at(b) - at(d))).squaredNorm();
  };
  // On a lattice they tie. Round-off must not choose among them, or moving a body would.
  constexpr double kClearlyLess = 1 - 1e-6;
  std::array<int, 6> cut = kOctahedronCuts[0];
  for (const auto& other : std::span(kOctahedronCuts).subspan(1)) {
    if (square(other) < kClearlyLess * square(cut)) cut = other;
  }
  std::vector<ChildCorners> children(kTipChildren.begin(), kTipChildren.end());
  for (int k = 0; k < 4; ++k)
    children.push_back({cut[0], cut[1], cut[2 + k], cut[2 + (k + 1) % 4]});
  return children;
}

// The image under a quadratic cell's map of the point halfway between two of its nodes.
Vec3 curved_midpoint(const Mesh& mesh, Index cell, int a, int b) {
  const int corners = mesh.corners_per_cell();
  const auto edges = cell_edges(mesh.dimension);
  std::array<double, 4> weights{};
  for (const int local : {a, b}) {
    for (const int k : local < corners ? std::array{local, local} : edges[local - corners]) {
      weights[k] += 0.25;
    }
  }
  // Offsets from one end keep exactly a coordinate that the nodes on its face share.
  const auto nodes = mesh.cell(cell);
  const Vec3& origin = mesh.nodes[nodes[a]];
  Vec3 offset = Vec3::Zero();
  for (int k = 0; k < mesh.nodes_per_cell(); ++k) {
    const double shape = k < corners
                             ? weights[k] * (2 * weights[k] - 1)
                             : 4 * weights[edges[k - corners][0]] * weights[edges[k - corners][1]];
    offset += shape * (mesh.nodes[nodes[k]] - origin);
  }
  return origin + offset;
}

void add_children(const Mesh& mesh, Index cell, Midpoints& midpoints, Mesh& fine) {
  const auto edges = cell_edges(mesh.dimension);
  std::vector<Index> nodes(mesh.cell(cell).begin(), mesh.cell(cell).end());
  for (size_t e = 0; e < edges.size(); ++e) {
    const Index a = nodes[edges[e][0]], b = nodes[edges[e][1]];
    if (mesh.order == 1) {
      nodes.push_back(midpoints.find_or_add(a, b, (mesh.nodes[a] + mesh.nodes[b]) / 2, fine.nodes));
    } else {
      midpoints.set(a, b, nodes[mesh.corners_per_cell() + e]);
    }
  }
  for (const ChildCorners& child : children_of(mesh, cell)) {
    for (int k = 0; k <= mesh.dimension; ++k) fine.connectivity.push_back(nodes[child[k]]);
    if (mesh.order == 1) continue;
    for (const auto& [i, j] : edges) {
      const Vec3 point = curved_midpoint(mesh, cell, child[i], child[j]);
      fine.connectivity.push_back(
          midpoints.find_or_add(nodes[child[i]], nodes[child[j]], point, fine.nodes));
    }
  }
}

// A facet that is no side of a cell stays whole.
std::vector<Index> split_facets(std::span<const Index> facets, int corners,
                                const Midpoints& midpoints) {
  const auto children = corners == 3 ? std::span<const ChildCorners>(kTriangleChildren)
                                     : std::span<const ChildCorners>(kSegmentChildren);
  std::vector<Index> split;
  for (; !facets.empty(); facets = facets.subspan(corners)) {
    std::vector<Index> nodes(facets.begin(), facets.begin() + corners);
    for (const auto& [a, b] : cell_edges(corners - 1)) {
      nodes.push_back(midpoints.find(facets[a], facets[b]));
    }
    if (std::ranges::min(nodes) < 0) {
      split.insert(split.end(), nodes.begin(), nodes.begin() + corners);
      continue;
    }
    for (const ChildCorners& child : children) {
      for (int k = 0; k < corners; ++k) split.push_back(nodes[child[k]]);
    }
  }
  return split;
}

Group refine_group(const Group& group, const Mesh& fine, const Midpoints& midpoints) {
  const int dimension = fine.dimension, children = 1 << dimension;
  Group result{group.name, group.nodes, {}, split_facets(group.facets, dimension, midpoints)};
  for (const Index cell : group.cells) {
    for (Index child = children * cell; child < children * (cell + 1); ++child) {
      result.cells.push_back(child);
      std::ranges::copy(fine.cell(child), std::back_inserter(result.nodes));
    }
  }
  std::ranges::copy(result.facets, std::back_inserter(result.nodes));
  for (size_t f = 0; fine.order == 2 && f < result.facets.size(); f += dimension) {
    for (const auto& [a, b] : cell_edges(dimension - 1)) {
      const Index node = midpoints.find(result.facets[f + a], result.facets[f + b]);
      if (node >= 0) result.nodes.push_back(node);
    }
  }
  if (group.cells.empty() && group.facets.empty()) {
    auto node = static_cast<Index>(fine.nodes.size() - midpoints.added_between().size());
    const auto is_member = [&](Index end) { return std::ranges::binary_search(group.nodes, end); };
    for (const auto& ends : midpoints.added_between()) {
      if (std::ranges::all_of(ends, is_member)) result.nodes.push_back(node);
      ++node;
    }
  }
  sort_unique(result.nodes);
  return result;
}

}  // namespace

Mesh refine(const Mesh& mesh) {
  Mesh fine{.dimension = mesh.dimension, .order = mesh.order, .nodes = mesh.nodes};
  fine.connectivity.reserve(mesh.connectivity.size() << mesh.dimension);
  Midpoints midpoints;
  for (Index c = 0; c < mesh.cell_count(); ++c) add_children(mesh, c, midpoints, fine);
  orient_cells(fine);
  for (const Group& group : mesh.groups)
    fine.groups.push_back(refine_group(group, fine, midpoints));
  return fine;
}

}  // namespace pliant
