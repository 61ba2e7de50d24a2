#include "geometry/maps/collapses.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace pliant {
namespace {

// Weighing a vertex takes the square of its ring. Every closed sheet has small rings to collapse.
constexpr size_t kLargestRingToCollapse = 16;

}  // namespace

std::vector<std::vector<Index>> rings_of(const Sheet& sheet) {
  std::vector<std::vector<std::pair<Index, Index>>> far_sides(sheet.vertices.size());
  for (const auto& corners : sheet.triangles) {
    for (int k = 0; k < 3; ++k)
      far_sides[corners[k]].emplace_back(corners[(k + 1) % 3], corners[(k + 2) % 3]);
  }
  std::vector<std::vector<Index>> rings;
  for (auto& sides : far_sides) {
    std::ranges::sort(sides);
    std::vector<Index>& ring = rings.emplace_back(1, sides[0].first);
    while (ring.size() < sides.size())
      ring.push_back(std::ranges::lower_bound(sides, std::pair(ring.back(), 0))->second);
  }
  return rings;
}

Collapses::Collapses(const Sheet& sheet)
    : places_(sheet.vertices), rings_(rings_of(sheet)), present_(rings_.size()) {
  std::iota(present_.begin(), present_.end(), 0);
  while (present_.size() > 4) collapse_round();
}

Sheet Collapses::coarse_sheet() const {
  Sheet coarse;
  std::vector<Index> number(rings_.size());
  for (const Index v : present_) {
    number[v] = static_cast<Index>(coarse.vertices.size());
    coarse.vertices.push_back(places_[v]);
  }
  for (const Index v : present_) {
    for (Index a = rings_[v].back(); const Index b : rings_[v]) {
      if (v < a && v < b) coarse.triangles.push_back({number[v], number[a], number[b]});
      a = b;
    }
  }
  return coarse;
}

// Short new edges make even triangles. A thin limb has little area to lose, but all of it counts:
// what the coarse sheet lacks finds no room on the sphere.
double Collapses::cost_of(Index v, size_t target) const {
  constexpr double kAreaWeight = 4;
  const std::vector<Index>& ring = rings_[v];
  const Vec3 &from = places_[v], &to = places_[ring[target]];
  double area_change = 0;
  for (Index a = ring.back(); const Index b : ring) {
    const Vec3 side = places_[b] - places_[a];
    area_change += side.cross(to - places_[a]).norm() - side.cross(from - places_[a]).norm();
    a = b;
  }
  const auto valence = static_cast<double>(ring.size() + rings_[ring[target]].size() - 4);
  const double crowding = 1 + std::clamp((valence - 7) / 20, 0.0, 1.0);
  return crowding * ((to - from).squaredNorm() + kAreaWeight * std::abs(area_change));
}

// The ends of the edge may share only the two neighbours that face it.
bool Collapses::keeps_topology(Index v, size_t target) const {
  const std::vector<Index>& ring = rings_[v];
  for (size_t k = 2; k + 1 < ring.size(); ++k) {
    Index one = ring[target], other = ring[(target + k) % ring.size()];
    if (rings_[one].size() > rings_[other].size()) std::swap(one, other);
    if (std::ranges::count(rings_[one], other) > 0) return false;
  }
  return true;
}

// The best of each vertex that can go, in ascending cost.
std::vector<Collapses::Move> Collapses::cheapest_moves() const {
  std::vector<Move> moves;
  for (const Index v : present_) {
    if (rings_[v].size() > kLargestRingToCollapse) continue;
    Move best{std::numeric_limits<double>::infinity(), v, -1};
    for (size_t target = 0; target < rings_[v].size(); ++target) {
      const double cost = cost_of(v, target);
      if (cost < best.cost && keeps_topology(v, target)) best = {cost, v, rings_[v][target]};
    }
    if (best.to >= 0) moves.push_back(best);
  }
  std::ranges::sort(moves);
  return moves;
}

void Collapses::collapse_round() {
  std::vector<Move> moves = cheapest_moves();
  if (moves.empty()) throw std::logic_error("a closed sheet has no edge to collapse");
  moves.resize((moves.size() + 1) / 2);
  enum class Fate : char { open, stays, goes };
  std::vector<Fate> fates(rings_.size(), Fate::open);
  std::vector<Index>& gone = rounds_.emplace_back();
  for (const auto& [cost, v, to] : moves) {
    const size_t target = std::ranges::find(rings_[v], to) - rings_[v].begin();
    if (fates[v] != Fate::open || !keeps_topology(v, target)) continue;
    collapse(v, target);
    gone.push_back(v);
    fates[v] = Fate::goes;
    for (const Index neighbour : rings_[v]) fates[neighbour] = Fate::stays;
    if (present_.size() - gone.size() == 4) break;
  }
  std::erase_if(present_, [&](Index v) { return fates[v] == Fate::goes; });
}

// The ring becomes: the target, one vertex that faces the edge, the far ones, and the other.
void Collapses::collapse(Index v, size_t target) {
  std::vector<Index>& ring = rings_[v];
  std::ranges::rotate(ring, ring.begin() + target);
  const auto far = std::span(ring).subspan(2, ring.size() - 3);
  std::vector<Index>& merged = rings_[ring[0]];
  merged.insert(merged.erase(std::ranges::find(merged, v)), far.begin(), far.end());
  for (const Index w : far) *std::ranges::find(rings_[w], v) = ring[0];
  std::erase(rings_[ring[1]], v);
  std::erase(rings_[ring.back()], v);
}

std::vector<Index> Collapses::take_round() {
  std::vector<Index> round(rounds_.back().rbegin(), rounds_.back().rend());
  rounds_.pop_back();
  return round;
}

void Collapses::restore(Index v) {
  const std::vector<Index>& ring = rings_[v];
  const Index target = ring[0], left = ring[1], right = ring.back();
  for (const Index w : std::span(ring).subspan(2, ring.size() - 3)) {
    *std::ranges::find(rings_[w], target) = v;
    std::erase(rings_[target], w);
  }
  rings_[target].insert(std::ranges::find(rings_[target], left) + 1, v);
  rings_[left].insert(std::ranges::find(rings_[left], target), v);
  rings_[right].insert(std::ranges::find(rings_[right], target) + 1, v);
  present_.push_back(v);
}

}  // namespace pliant
