#include "algebra/small_factor.hpp"

#include <Eigen/SparseCholesky>

namespace pliant {
namespace {

std::vector<Index> global_numbers(const Layout& layout, Index count) {
  std::vector<Index> numbers(count);
  for (Index node = 0; node < count; ++node) numbers[node] = layout.global(node);
  return numbers;
}

}  // namespace

struct SmallFactor::AtHome {
  std::vector<Eigen::Triplet<double>> entries;  // of a matrix that is still to be factored
  Eigen::SimplicialLLT<Eigen::SparseMatrix<double>> factor;
  bool knows_pattern = false;
};

SmallFactor::SmallFactor(const Layout& layout, int dimension, int home)
    : layout_(layout),
      dimension_(dimension),
      home_(home),
      owned_(layout.comm(), layout.comm().rank() == home ? layout.total() : 0,
             global_numbers(layout, layout.owned())),
      all_(layout.comm(), layout.comm().rank() == home ? layout.total() : 0,
           global_numbers(layout, layout.size())) {
  if (layout.comm().rank() != home) return;
  whole_.resize(dimension * layout.total());
  at_home_ = std::make_unique<AtHome>();
}

SmallFactor::~SmallFactor() = default;

void SmallFactor::collect_matrix(const Graph& graph, NodeMatrix& matrix) {
  const Comm& comm = layout_.comm();
  std::vector<Eigen::Triplet<double>> entries;
  entries.reserve(graph.entries() * dimension_ * dimension_);
  std::vector<Mat3> blocks;
  for (Index node = 0; node < layout_.owned(); ++node) {
    matrix.get_row(node, blocks);
    for (size_t k = 0; k < blocks.size(); ++k) {
      const Index row = dimension_ * layout_.global(node);
      const Index column = dimension_ * layout_.global(graph.columns(node)[k]);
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
    Eigen::SparseMatrix<double> lower(whole_.size(), whole_.size());
    lower.setFromTriplets(entries.begin(), entries.end());
    entries.clear();
    if (!std::exchange(knows_pattern, true)) factor.analyzePattern(lower);
    factor.factorize(lower);
  }
  if (factor.info() == Eigen::Success) {
    whole_ = factor.solve(whole_).eval();
  } else {
    whole_.setConstant(std::numeric_limits<double>::quiet_NaN());
  }
}

void SmallFactor::spread(VectorView answer) const {
  all_.to_leaves(whole_.data(), answer.data(), dimension_);
}

}  // namespace pliant
