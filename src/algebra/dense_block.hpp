#pragma once

#include <map>
#include <optional>

#include "algebra/block.hpp"

namespace pliant {

// The unknowns of a reduced body. The root owns them, and every other rank ghosts them all.
class DenseBlock : public Block {
 public:
  DenseBlock(const Comm& comm, int dimension, Index functions);

  // The Hessian is kept as an n × n matrix for each pair of axes i ≤ j, stacked in this order.
  // So a term adds all of them with one matrix product.
  const std::vector<std::array<int, 2>>& axis_pairs() const { return axis_pairs_; }
  Matrix& stacked_hessian() { return stacked_; }

  std::int64_t total_size() const override { return size(); }
  void complete(VectorView shares) const override;
  void spread(VectorView x) const override;
  void clear_hessian(ConstVectorView x) override;
  void keep_hessian(ConstVectorView x, Hessian kind) override { kept_[kind] = {x, stacked_}; }
  bool recall_hessian(ConstVectorView x, Hessian kind, double reach) override;
  void drop_kept_hessians() override { kept_.clear(); }
  bool solve(ConstVectorView gradient, double tolerance, VectorView d) override;
  bool solve_again(ConstVectorView gradient, double tolerance, VectorView d) override;
  bool solves_again_cheaply() const override { return true; }
  bool find_negative_curvature(VectorView d) override;
  void add_hessian_times(ConstVectorView v, VectorView product) override;
  bool prepare(Renewal renewal) override;
  void precondition(ConstVectorView residual, VectorView result) override;
  std::int64_t linear_iterations() const override { return solves_; }

 private:
  const Matrix& summed_hessian();  // on the root
  bool factor();
  std::vector<Index> free_unknowns() const;
  bool share(bool found, VectorView d) const;

  std::vector<std::array<int, 2>> axis_pairs_;
  Matrix stacked_;
  std::map<Hessian, std::pair<Vector, Matrix>> kept_;
  std::optional<Matrix> summed_;
  std::vector<Index> factored_;  // the free unknowns, at the last factorization
  Matrix factor_;                // of the last solve, on the root; empty if that failed
  std::int64_t solves_ = 0;
};

}  // namespace pliant
