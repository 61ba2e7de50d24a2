#include "geometry/solid/bridges.hpp"

#include <algorithm>
#include <map>
#include <queue>
#include <unordered_map>

#include "geometry/meshing/surface_edges.hpp"

namespace pliant::solids {
namespace {

constexpr int kBlankCost = 16;  // of a step through a blank voxel; through a faint one it is 1
constexpr int kDearestBridge = 5 * kBlankCost;

// Shares of the cloud.
constexpr double kSpeckShare = 0.001;   // a smaller piece is only a stepping stone
constexpr double kObjectShare = 0.005;  // a smaller piece cannot stand alone
constexpr double kPartShare = 0.1;      // a larger piece is not joined across blank voxels

struct Bridge {
  int cost;
  meshing::Edge pieces;
  std::vector<Index> voxels;
};

// A piece needs both area and splats to count: floaters are either small or few. The splats'
// share is scaled up, as an object may be much sparser than another.
std::vector<double> shares_of(const VoxelGrid& grid, const Pieces& pieces, const Mask& crust,
                              const Cloud& cloud) {
  std::vector<double> areas(pieces.sizes.size()), opacities(areas.size());
  double area = 0, opacity = 1e-30;
  for (size_t i = 0; i < crust.size(); ++i) {
    if (crust[i] == 0) continue;
    ++areas[pieces.of_voxel[i]];
    ++area;
  }
  for (const Splat& splat : cloud.splats) {
    const Index piece = pieces.of_voxel[grid.index(grid.voxel_of(splat.centre))];
    if (piece < 0) continue;
    opacities[piece] += splat.opacity;
    opacity += splat.opacity;
  }
  for (size_t p = 0; p < areas.size(); ++p) {
    const double beyond_a_few = std::max(0.0, opacities[p] - std::min(3.0, opacity / 10));
    areas[p] = std::min(areas[p] / area, 3 * beyond_a_few / opacity);
  }
  return areas;
}

// The cheapest path between each two pieces that are near each other, the cheapest first. The
// search spreads from all pieces but the largest.
std::vector<Bridge> possible_bridges(const Block3& grid, const Pieces& pieces, const Mask& faint) {
  struct Trail {
    int cost;
    Index piece, previous;
  };
  using Front = std::pair<int, Index>;
  const auto steps = face_steps(grid);
  const Index largest = std::ranges::max_element(pieces.sizes) - pieces.sizes.begin();
  std::unordered_map<Index, Trail> trails;
  std::priority_queue<Front, std::vector<Front>, std::greater<>> fronts;
  const auto trail_at = [&](Index i) {
    if (pieces.of_voxel[i] >= 0) return Trail{0, pieces.of_voxel[i], -1};
    const auto found = trails.find(i);
    return found == trails.end() ? Trail{0, -1, -1} : found->second;
  };
  std::map<meshing::Edge, std::pair<int, meshing::Edge>> meetings;
  const auto spread = [&](Index i) {
    const Trail here = trail_at(i);
    for (const Index step : steps) {
      const Index next = i + step;
      const Trail there = trail_at(next);
      if (there.piece == here.piece) continue;
      if (there.piece >= 0) {
        const std::pair meeting{here.cost + there.cost, meshing::Edge{i, next}};
        auto& best = meetings.try_emplace(meshing::sorted_edge(here.piece, there.piece), meeting)
                         .first->second;
        best = std::min(best, meeting);
        continue;
      }
      const int cost = here.cost + (faint[next] != 0 ? 1 : kBlankCost);
      const Voxel v = grid.at(next);
      if (cost > kDearestBridge || (v < kClearLayers).any() ||
          (v >= grid.counts - kClearLayers).any()) {
        continue;
      }
      trails[next] = {cost, here.piece, i};
      fronts.emplace(cost, next);
    }
  };
  for (Index i = 0; i < std::ssize(faint); ++i) {
    if (pieces.of_voxel[i] >= 0 && pieces.of_voxel[i] != largest) spread(i);
  }
  while (!fronts.empty()) {
    const Index i = fronts.top().second;
    fronts.pop();
    spread(i);
  }

  std::vector<Bridge> bridges;
  for (const auto& [pair, meeting] : meetings) {
    if (meeting.first > kDearestBridge) continue;
    Bridge& bridge = bridges.emplace_back(Bridge{meeting.first, pair});
    for (const Index end : meeting.second) {
      for (Index i = end; pieces.of_voxel[i] < 0; i = trail_at(i).previous) {
        bridge.voxels.push_back(i);
      }
    }
  }
  std::ranges::stable_sort(bridges, {}, &Bridge::cost);
  return bridges;
}

// Kruskal's forest, in which no bridge over blank voxels joins two large groups.
std::vector<Bridge> spanning_bridges(std::vector<Bridge> possible,
                                     const std::vector<double>& shares) {
  std::vector<Bridge> built;
  meshing::Unions groups(shares.size());
  std::vector<double> group_shares = shares;
  for (Bridge& bridge : possible) {
    const Index a = groups.find(bridge.pieces[0]), b = groups.find(bridge.pieces[1]);
    const bool crosses_blank = bridge.cost > std::ssize(bridge.voxels);
    if (a == b || (crosses_blank && std::min(group_shares[a], group_shares[b]) > kPartShare)) {
      continue;
    }
    groups.join(a, b);
    group_shares[groups.find(a)] = group_shares[a] + group_shares[b];
    built.push_back(std::move(bridge));
  }
  return built;
}

// Takes away the bridges that lead to nothing but specks.
void prune_dead_ends(std::vector<Bridge>& bridges, const std::vector<double>& shares) {
  std::vector<double> carried = shares;
  std::vector<int> degrees(shares.size());
  for (const Bridge& bridge : bridges) {
    for (const Index piece : bridge.pieces) ++degrees[piece];
  }
  const auto prune = [&](const Bridge& bridge) {
    for (const int end : {0, 1}) {
      const Index tip = bridge.pieces[end], base = bridge.pieces[1 - end];
      if (degrees[tip] > 1 || carried[tip] >= kSpeckShare) continue;
      carried[base] += carried[tip];
      --degrees[base];
      return true;
    }
    return false;
  };
  while (std::erase_if(bridges, prune) > 0) {
  }
}

}  // namespace

void bridge_and_sweep(const VoxelGrid& grid, const Crust& crust, const Cloud& cloud, Mask& body) {
  const Pieces pieces(grid, body);
  if (pieces.sizes.size() < 2) return;
  const std::vector<double> shares = shares_of(grid, pieces, crust.covered, cloud);
  std::vector<Bridge> built = spanning_bridges(possible_bridges(grid, pieces, crust.faint), shares);
  prune_dead_ends(built, shares);

  meshing::Unions objects(shares.size());
  for (const Bridge& bridge : built) objects.join(bridge.pieces[0], bridge.pieces[1]);
  std::vector<double> object_shares(shares.size());
  for (Index p = 0; p < std::ssize(shares); ++p) object_shares[objects.find(p)] += shares[p];
  const double least = std::min(kObjectShare, std::ranges::max(object_shares));
  const auto is_kept = [&](Index piece) { return object_shares[objects.find(piece)] >= least; };
  for (size_t i = 0; i < body.size(); ++i) {
    if (body[i] != 0 && !is_kept(pieces.of_voxel[i])) body[i] = 0;
  }
  for (const Bridge& bridge : built) {
    if (!is_kept(bridge.pieces[0])) continue;
    for (const Index i : bridge.voxels) {
      const Voxel v = grid.at(i);
      for_each_voxel(v, (v + 1).min(grid.counts - 1 - kClearLayers),
                     [&](const Voxel& near) { body[grid.index(near)] = 1; });
    }
  }
}

}  // namespace pliant::solids
