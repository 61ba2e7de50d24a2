#include "algebra/small_factor.hpp"

#include <Eigen/SparseCholesky>

namespace pliant {
namespace {

using Sparse = Eigen::SparseMatrix<double>;

// The D columns of a node have one pattern, in runs of D rows, so both sweeps go block by block.
template <int D>
void solve_by_nodes(const Sparse& factor, Vector& x) {
  using Column = Eigen::Vector<double, D>;
  const int* starts = factor.outerIndexPtr();
  const auto below = [&](Index j, auto visit) {
    std::array<const double*, D> columns;
    for (int k = 0; k < D; ++k) columns[k] = factor.valuePtr() + starts[j + k] + D - k;
    const int* rows = factor.innerIndexPtr() + starts[j] + D;
    for (int at = 0, end = starts[j + 1] - starts[j] - D; at < end; at += D)
      visit(columns, at, Column::Map(&x[rows[at]]));
  };
  const auto own = [&](Index j, int row, int column) {
    return factor.valuePtr()[starts[j + column] + row - column];
  };
  for (Index j = 0; j < x.size(); j += D) {
    for (int k = 0; k < D; ++k) {
      for (int i = 0; i < k; ++i) x[j + k] -= own(j, k, i) * x[j + i];
      x[j + k] /= own(j, k, k);
    }
    const Column solved = Column::Map(&x[j]);
    below(j, [&](const auto& columns, int at, auto other) {
      Column sum =
          solved[0] * Column::Map(columns[0] + at) + solved[1] * Column::Map(columns[1] + at);
      if (D == 3) sum += solved[D - 1] * Column::Map(columns[D - 1] + at);
      other -= sum;
    });
  }
  for (auto j = static_cast<Index>(x.size()) - D; j >= 0; j -= D) {
    Column sum = Column::Zero();
    below(j, [&](const auto& columns, int at, const auto& other) {
      sum[0] += Column::Map(columns[0] + at).dot(other);
      sum[1] += Column::Map(columns[1] + at).dot(other);
      if (D == 3) sum[D - 1] += Column::Map(columns[D - 1] + at).dot(other);
    });
    for (int k = D - 1; k >= 0; --k) {
      for (int i = k + 1; i < D; ++i) sum[k] += own(j, i, k) * x[j + i];
      x[j + k] = (x[j + k] - sum[k]) / own(j, k, k);
    }
  }
}

// Each node's place in an order that keeps the factor sparse.
std::vector<Index> sparse_order(const Layout& layout, const Graph& graph) {
  std::vector<Eigen::Triplet<double>> links;
  for (Index node = 0; node < layout.owned(); ++node) {
    for (const Index other : graph.columns(node))
      links.emplace_back(layout.global(node), layout.global(other), 1);
  }
  links = layout.comm().concatenate(links);
  Sparse pattern(layout.total(), layout.total());
  pattern.setFromTriplets(links.begin(), links.end());
  Eigen::PermutationMatrix<Eigen::Dynamic> order;
  Eigen::AMDOrdering<int>()(pattern, order);
  order = order.inverse().eval();
  std::vector<Index> places(layout.size());
  for (Index node = 0; node < layout.size(); ++node)
    places[node] = order.indices()[layout.global(node)];
  return places;
}

}  // namespace

struct SmallFactor::AtHome {
  std::vector<Eigen::Triplet<double>> entries;  // of a matrix that is still to be factored
  Eigen::SimplicialLLT<Sparse, Eigen::Lower, Eigen::NaturalOrdering<int>> factor;
  bool knows_pattern = false;
};

SmallFactor::SmallFactor(const Layout& layout, const Graph& graph, int dimension, int home)
    : layout_(layout),
      graph_(graph),
      dimension_(dimension),
      home_(home),
      places_(sparse_order(layout, graph)),
      owned_(layout.comm(), layout.comm().rank() == home ? layout.total() : 0,
             std::span(places_).first(layout.owned())),
      all_(layout.comm(), layout.comm().rank() == home ? layout.total() : 0, places_) {
  if (layout.comm().rank() != home) return;
  whole_.resize(dimension * layout.total());
  at_home_ = std::make_unique<AtHome>();
}

SmallFactor::~SmallFactor() = default;

void SmallFactor::collect_matrix(NodeMatrix& matrix) {
  const Comm& comm = layout_.comm();
  std::vector<Eigen::Triplet<double>> entries;
  entries.reserve(graph_.entries() * dimension_ * dimension_);
  std::vector<Mat3> blocks;
  for (Index node = 0; node < layout_.owned(); ++node) {
    matrix.get_row(node, blocks);
    for (size_t k = 0; k < blocks.size(); ++k) {
      const Index row = dimension_ * places_[node];
      const Index column = dimension_ * places_[graph_.columns(node)[k]];
      for (int i = 0; i < dimension_; ++i) {
        for (int j = 0; j < dimension_ && column + j <= row + i; ++j)
          entries.emplace_back(row + i, column + j, blocks[k](i, j));
      }
    }
  }
  if (!at_home_) return comm.send(entries, home_);
  at_home_->entries = std::move(entries);
  for (int rank = 0; rank < comm.size(); ++rank) {
    if (rank == home_) continue;
    std::vector<Eigen::Triplet<double>> theirs;
    comm.receive(theirs, rank);
    at_home_->entries.insert(at_home_->entries.end(), theirs.begin(), theirs.end());
  }
}

void SmallFactor::collect_load(ConstVectorView load) {
  owned_.to_roots(load.data(), whole_.data(), dimension_);
}

void SmallFactor::solve() {
  if (!at_home_) return;
  auto& [entries, factor, knows_pattern] = *at_home_;
  if (!entries.empty()) {
    Sparse lower(whole_.size(), whole_.size());
    lower.setFromTriplets(entries.begin(), entries.end());
    entries.clear();
    if (!std::exchange(knows_pattern, true)) factor.analyzePattern(lower);
    factor.factorize(lower);
  }
  if (factor.info() == Eigen::Success) {
    const Sparse& lower = factor.matrixL().nestedExpression();
    dimension_ == 3 ? solve_by_nodes<3>(lower, whole_) : solve_by_nodes<2>(lower, whole_);
  } else {
    whole_.setConstant(std::numeric_limits<double>::quiet_NaN());
  }
}

void SmallFactor::spread(VectorView answer) const {
  all_.to_leaves(whole_.data(), answer.data(), dimension_);
}

}  // namespace pliant
