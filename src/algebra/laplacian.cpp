#include "algebra/laplacian.hpp"

namespace pliant {

FrontFactor factor_for(const Graph& graph) {
  std::vector<int> starts;
  for (Index row = 0; row <= graph.rows(); ++row)
    starts.push_back(static_cast<int>(graph.start(row)));
  return FrontFactor({starts, {graph.columns(0).data(), graph.entries()}});
}

Laplacian::Laplacian(std::span<const std::array<Index, 3>> triangles, std::vector<bool> is_held)
    : triangles_(triangles),
      is_held_(std::move(is_held)),
      graph_(std::ssize(is_held_), std::ssize(is_held_), std::ssize(triangles),
             [&](Index t) { return std::span<const Index>(triangles[t]); }),
      factor_(factor_for(graph_)) {}

bool Laplacian::relax(std::span<const Vec3> weights, Matrix& positions) {
  std::vector<double> entries(graph_.entries());
  const auto entry = [&](Index row, Index column) -> double& {
    return entries[graph_.start(row) + graph_.place(row, column)];
  };

  Matrix pulls = Matrix::Zero(positions.rows(), positions.cols());
  const auto tie = [&](Index vertex, Index other, double weight) {
    entry(vertex, vertex) += weight;
    if (is_held_[vertex] || is_held_[other]) {
      pulls.row(vertex) += weight * positions.row(is_held_[vertex] ? vertex : other);
    } else {
      entry(vertex, other) -= weight;
    }
  };
  for (size_t t = 0; t < triangles_.size(); ++t) {
    for (int k = 0; k < 3; ++k) {
      const Index a = triangles_[t][(k + 1) % 3], b = triangles_[t][(k + 2) % 3];
      tie(a, b, weights[t][k]);
      tie(b, a, weights[t][k]);
    }
  }
  if (!factor_.factor(entries.data())) return false;
  for (Index axis = 0; axis < positions.cols(); ++axis)
    factor_.solve(pulls.col(axis).data(), positions.col(axis).data());
  return positions.allFinite();
}

}  // namespace pliant
