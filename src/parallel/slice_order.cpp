#include <array>
#include <limits>

#include "base/error.hpp"
#include "geometry/quadratic.hpp"
#include "parallel/bisection.hpp"
#include "parallel/dealing.hpp"
#include "parallel/mesh_slice.hpp"

// Each rank raises its own cells. Then the ranks agree on the numbers of the new nodes.
namespace pliant {
namespace {

struct HalvedEdge {
  std::array<Index, 2> ends;  // ascending, in the input's numbers
  Vec3 middle;
};

// Only a group of nodes alone gains the edges between its nodes, and a rank cannot tell one from a
// group whose cells and facets lie elsewhere. So the others go without their nodes.
void keep_only_node_groups_nodes(const Comm& comm, std::vector<Group>& groups) {
  std::vector<std::int64_t> others;
  for (const Group& group : groups) others.push_back(group.cells.size() + group.facets.size());
  comm.sum_each(others);
  for (size_t g = 0; g < groups.size(); ++g) {
    if (others[g] > 0) groups[g].nodes.clear();
  }
}

// In the order of their nodes, which is that of their ends.
std::vector<HalvedEdge> halved_edges(const Mesh& raised, std::span<const Index> input_corners) {
  std::vector<HalvedEdge> edges(raised.nodes.size() - input_corners.size());
  for (Index c = 0; c < raised.cell_count(); ++c) {
    const auto cell = raised.cell(c);
    for (int k = raised.corners_per_cell(); const auto& [a, b] : cell_edges(raised.dimension)) {
      const auto [low, high] = std::minmax(input_corners[cell[a]], input_corners[cell[b]]);
      const Index node = cell[k++];
      edges[node - input_corners.size()] = {{low, high}, raised.nodes[node]};
    }
  }
  return edges;
}

// Adds a node to the slices for each edge of any rank, and returns the numbers of this rank's.
std::vector<Index> add_middle_nodes(const Comm& comm, std::vector<HalvedEdge> mine,
                                    MeshSlice& slice) {
  const EvenRuns before(comm, slice.total_nodes);
  const auto asked = send_to_owners(comm, before, std::move(mine),
                                    [](const HalvedEdge& edge) { return edge.ends[0]; });
  std::vector<HalvedEdge> edges = one_after_another(asked);
  std::ranges::sort(edges, {}, &HalvedEdge::ends);
  edges.erase(std::ranges::unique(edges, {}, &HalvedEdge::ends).begin(), edges.end());

  const std::int64_t old_nodes = slice.total_nodes;
  const std::int64_t total = old_nodes + comm.count(std::ssize(edges));
  if (total > std::numeric_limits<Index>::max())
    throw InputError("the mesh", "has over 2 billion nodes at order 2", "set order = 1");
  const auto first = static_cast<Index>(old_nodes + comm.count_before(std::ssize(edges)));

  std::vector<NumberedPoint> nodes;
  for (Index n = before.first(); const Vec3& node : slice.share.nodes) nodes.push_back({node, n++});
  for (Index n = first; const HalvedEdge& edge : edges) nodes.push_back({edge.middle, n++});
  slice.total_nodes = static_cast<Index>(total);
  const EvenRuns after(comm, slice.total_nodes);
  slice.share.nodes.resize(after.size());
  for (const auto& [position, number] :
       deliver(comm, after, std::move(nodes), &NumberedPoint::number))
    slice.share.nodes[number - after.first()] = position;

  return reply(comm, asked, [&](const HalvedEdge& edge) {
    const auto place = std::ranges::lower_bound(edges, edge.ends, {}, &HalvedEdge::ends);
    return first + static_cast<Index>(place - edges.begin());
  });
}

}  // namespace

MeshSlice slice_with_order(const Comm& comm, MeshSlice slice, int order) {
  if (order <= slice.share.order) {
    slice.share = with_order(std::move(slice.share), order);
    return slice;
  }
  auto [linear, numbers] = cells_of(comm, slice);
  keep_only_node_groups_nodes(comm, linear.groups);
  Mesh raised = with_order(std::move(linear), order);
  const std::vector<Index> added = add_middle_nodes(comm, halved_edges(raised, numbers), slice);
  numbers.insert(numbers.end(), added.begin(), added.end());

  for (Index& node : raised.connectivity) node = numbers[node];
  slice.share.order = order;
  slice.share.connectivity = std::move(raised.connectivity);
  for (size_t g = 0; g < raised.groups.size(); ++g) {
    for (const Index node : raised.groups[g].nodes)
      slice.share.groups[g].nodes.push_back(numbers[node]);
  }
  return slice;
}

}  // namespace pliant
