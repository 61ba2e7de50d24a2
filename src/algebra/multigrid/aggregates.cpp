#include <algorithm>
#include <numeric>

#include "algebra/multigrid/coarsening.hpp"

namespace pliant {
namespace {

// The whole rows of a matrix of which only the upper blocks are kept.
struct WholeRows {
  BlockPattern pattern;
  std::vector<Index> blocks;  // their numbers among the upper ones

  explicit WholeRows(const BlockPattern& upper) {
    const auto for_each_block = [&](auto&& visit) {
      for (Index row = 0, number = 0; row < upper.rows(); ++row) {
        for (const Index column : upper.row(row)) {
          visit(row, column, number);
          if (column > row && column < upper.rows()) visit(column, row, number);
          ++number;
        }
      }
    };
    std::vector<Index> next(upper.rows() + 1);
    for_each_block([&](Index row, Index /*column*/, Index /*number*/) { ++next[row + 1]; });
    std::partial_sum(next.begin(), next.end(), next.begin());
    pattern = {next, std::vector<Index>(next.back())};
    blocks.resize(next.back());
    for_each_block([&](Index row, Index column, Index number) {
      pattern.columns[next[row]] = column;
      blocks[next[row]++] = number;
    });
  }
};

struct Neighbourhoods {
  std::vector<Index> of_node;
  Index count;
};

// Each node with a link to itself joins a neighbourhood that is whole, or else the one that most of
// its links lead to. The others get −1.
Neighbourhoods neighbourhoods(const BlockPattern& links) {
  std::vector<Index> cores(links.rows(), -1);
  const auto is_taken = [&](Index node) { return cores[node] >= 0; };
  Index count = 0;
  for (Index node = 0; node < links.rows(); ++node) {
    if (links.row(node).empty() || std::ranges::any_of(links.row(node), is_taken)) continue;
    for (const Index other : links.row(node)) cores[other] = count;
    ++count;
  }
  std::vector<Index> joined = cores;
  std::vector<int> votes(count);
  for (Index node = 0; node < links.rows(); ++node) {
    if (is_taken(node)) continue;
    int most = 0;
    for (const Index other : links.row(node)) {
      if (is_taken(other) && ++votes[cores[other]] > most) ++most, joined[node] = cores[other];
    }
    for (const Index other : links.row(node)) {
      if (is_taken(other)) votes[cores[other]] = 0;
    }
  }
  return {std::move(joined), count};
}

template <int F, int C>
class Aggregation {
 public:
  Aggregation(const UpperBlocks& matrix, const LevelNodes& nodes)
      : matrix_(matrix), nodes_(nodes), rows_(matrix.pattern), members_(matrix.layout.size()) {
    const Neighbourhoods aggregates = join();
    place_coarse_nodes(aggregates);
    list_members(aggregates);
  }

  // One step of Jacobi's iteration on the rigid motions, (I − damping D⁻¹ A) T. Nodes beside
  // another rank's are smoothed too, or each cut would be a stiff layer.
  Coarsening smoothed(const Smoother<F>& smoother, double damping) && {
    auto& [pattern, blocks] = coarse_.prolongation;
    for (Index node = 0; node < rows_.pattern.rows(); ++node) {
      for (const Index other : rows_.pattern.row(node)) {
        const auto column = static_cast<Index>(members_[other].coarse_node);
        const auto so_far = std::span(pattern.columns).subspan(pattern.starts.back());
        if (column >= 0 && members_[node].coarse_node >= 0 && !std::ranges::count(so_far, column))
          pattern.columns.push_back(column);
      }
      pattern.end_row();
    }
    blocks.reserve(F * C * (pattern.columns.size() * 11 / 10));  // with room for the ghosts' rows
    std::vector<Motions> sums;
    for (Index node = 0; node < pattern.rows(); ++node) {
      const auto columns = pattern.row(node);
      if (columns.empty()) continue;
      sums.assign(columns.size(), Motions::Zero());
      for (Index at = rows_.pattern.starts[node]; at < rows_.pattern.starts[node + 1]; ++at) {
        const Index other = rows_.pattern.columns[at];
        if (members_[other].coarse_node < 0) continue;
        SmallBlock<double, F, F> block = matrix_.block<F>(rows_.blocks[at]);
        if (other < node) block.transposeInPlace();
        sums[std::ranges::find(columns, members_[other].coarse_node) - columns.begin()] +=
            block.lazyProduct(rigid(other));
      }
      const SmallBlock<double, F, F> relax = -damping * smoother.inverse_diagonal(node);
      for (size_t k = 0; k < columns.size(); ++k) {
        Motions motions = relax.lazyProduct(sums[k]);
        if (columns[k] == members_[node].coarse_node) motions += rigid(node);
        blocks.insert(blocks.end(), motions.data(), motions.data() + F * C);
      }
    }
    return std::move(coarse_);
  }

 private:
  using Motions = SmallBlock<double, F, C>;
  static constexpr int kDimension = C == 6 ? 3 : 2;

  struct Member {
    double coarse_node = -1;
    Vec3 arm;  // from its centre, in its radii
    double radius_share;
    double held_axes;  // a bit each
  };

  bool is_held(Index node, int axis) const {
    return !nodes_.held.empty() && nodes_.held[F * node + axis];
  }

  bool has_radii() const { return !nodes_.radii.empty(); }
  double radius_of(Index node) const { return has_radii() ? nodes_.radii[node] : 0; }

  // Coarse nodes have many faint links, which would make their aggregates too large. But small
  // aggregates would fill the next level's matrix.
  Neighbourhoods join() const {
    constexpr Index kLeastShrinking = 10;
    if (has_radii()) {
      for (const double least_share : {0.07, 0.04, 0.02}) {
        Neighbourhoods joined = neighbourhoods(strong_links(least_share));
        if (kLeastShrinking * joined.count <= matrix_.layout.owned()) return joined;
      }
    }
    return neighbourhoods(strong_links(0));
  }

  void place_coarse_nodes(const Neighbourhoods& aggregates) {
    std::vector<Bounds> boxes(aggregates.count);
    for (Index node = 0; node < matrix_.layout.owned(); ++node) {
      const Index a = aggregates.of_node[node];
      if (a < 0) continue;
      const Vec3 reach = Vec3::Constant(radius_of(node) / 2);
      boxes[a].extend(nodes_.positions[node] - reach);
      boxes[a].extend(nodes_.positions[node] + reach);
    }
    for (const Bounds& box : boxes) {
      coarse_.nodes.positions.emplace_back(box.center());
      coarse_.nodes.radii.push_back(box.sizes().norm() / 3);
    }
  }

  // Collective.
  void list_members(const Neighbourhoods& aggregates) {
    const Layout& layout = matrix_.layout;
    const Index first = Layout(layout.comm(), aggregates.count, {}).first();
    for (Index node = 0; node < layout.owned(); ++node) {
      const Index a = aggregates.of_node[node];
      if (a < 0) continue;
      const double radius = coarse_.nodes.radii[a];
      const double inverse = radius > 0 ? 1 / radius : 0;
      members_[node] = {static_cast<double>(first + a),
                        inverse * (nodes_.positions[node] - coarse_.nodes.positions[a]),
                        inverse * radius_of(node), 0};
      for (int i = 0; i < F; ++i) members_[node].held_axes += is_held(node, i) ? 1 << i : 0;
    }
    layout.update_ghosts(reinterpret_cast<double*>(members_.data()), sizeof(Member) / 8);
  }

  // Between free nodes of this rank.
  BlockPattern strong_links(double least_share) const {
    const Index owned = matrix_.layout.owned();
    std::vector<double> sizes(owned);  // of the diagonal blocks; zero if all is held
    for (Index node = 0; node < owned; ++node) {
      for (int i = 0; i < F && sizes[node] == 0; ++i) {
        if (!is_held(node, i)) sizes[node] = matrix_.block<F>(matrix_.pattern.starts[node]).norm();
      }
    }
    BlockPattern links;
    for (Index node = 0; node < owned; ++node) {
      for (Index at = rows_.pattern.starts[node]; at < rows_.pattern.starts[node + 1]; ++at) {
        const Index other = rows_.pattern.columns[at];
        if (other >= owned || sizes[node] == 0 || sizes[other] == 0) continue;
        if (least_share == 0 || matrix_.block<F>(rows_.blocks[at]).squaredNorm() >=
                                    least_share * least_share * sizes[node] * sizes[other])
          links.columns.push_back(other);
      }
      links.end_row();
    }
    return links;
  }

  // How a node's unknowns follow those of its aggregate.
  Motions rigid(Index node) const {
    const Member& member = members_[node];
    Motions motions = Motions::Identity();
    for (int k = kDimension; k < C; ++k) {
      motions.col(k).template head<kDimension>() =
          Vec3::Unit(k + 3 - C).cross(member.arm).template head<kDimension>();
      if constexpr (F == C) motions(k, k) = member.radius_share;
    }
    for (int i = 0, axes = static_cast<int>(member.held_axes); axes != 0; ++i, axes /= 2) {
      if (axes % 2 == 1) motions.row(i).setZero();
    }
    return motions;
  }

  const UpperBlocks& matrix_;
  const LevelNodes& nodes_;
  WholeRows rows_;
  std::vector<Member> members_;
  Coarsening coarse_;
};

}  // namespace

template <int F, int C>
Coarsening aggregates_of(const UpperBlocks& matrix, const Smoother<F>& smoother, double scale,
                         const LevelNodes& nodes) {
  const double damping = 4.0 / 3 / smoother.top_eigenvalue();
  return Aggregation<F, C>(matrix, nodes).smoothed(smoother, damping * scale);
}

template Coarsening aggregates_of<2, 3>(const UpperBlocks&, const Smoother<2>&, double,
                                        const LevelNodes&);
template Coarsening aggregates_of<3, 3>(const UpperBlocks&, const Smoother<3>&, double,
                                        const LevelNodes&);
template Coarsening aggregates_of<3, 6>(const UpperBlocks&, const Smoother<3>&, double,
                                        const LevelNodes&);
template Coarsening aggregates_of<6, 6>(const UpperBlocks&, const Smoother<6>&, double,
                                        const LevelNodes&);

}  // namespace pliant
