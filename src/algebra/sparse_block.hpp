#pragma once

#include <optional>

#include "algebra/block.hpp"
#include "algebra/linear_method.hpp"
#include "algebra/multigrid/multigrid.hpp"
#include "algebra/prepared_matrix.hpp"
#include "algebra/small_factor.hpp"
#include "algebra/wear.hpp"

namespace pliant {

// The unknowns of a mesh, solved for by conjugate gradients. The preconditioner, be it multigrid
// or a Cholesky factor, is kept from one Hessian to the next for as long as that pays.
class SparseBlock : public Block {
 public:
  struct Nodes {
    const Layout& layout;
    const Graph& graph;
    std::span<const Vec3> rest;
    std::span<const Index> input_numbers;
    // For quadratic cells, the two corners that each node lies between. A corner has itself twice.
    std::vector<std::array<Index, 2>> parents;
    // A shell or a rod. Once it has turned a little, an old factor takes its bending for stretch.
    bool is_thin = false;
  };

  SparseBlock(Nodes nodes, int dimension, LinearMethod method);

  NodeMatrix& matrix() { return matrix_; }
  const Multigrid* multigrid() const { return multigrid_.get(); }
  // The Hessian with its held unknowns isolated, and a new preconditioner, until the next call that
  // changes either. None if it is not positive definite.
  std::optional<PreparedMatrix> prepared();
  // Whether conjugate gradients with that preconditioner gain four digits in so many iterations.
  bool converges_within(int iterations);

  std::int64_t total_size() const override;
  void hold(std::vector<bool> held) override;
  void complete(VectorView shares) const override;
  void spread(VectorView x) const override;
  void clear_hessian(ConstVectorView x) override;
  bool solve(ConstVectorView gradient, double tolerance, VectorView d) override;
  bool solve_again(ConstVectorView gradient, double tolerance, VectorView d) override;

  bool find_negative_curvature(VectorView d) override;
  void add_hessian_times(ConstVectorView v, VectorView product) override;
  bool prepare(Renewal renewal) override;
  void precondition(ConstVectorView residual, VectorView result) override;
  bool keeps_preconditioner() const override {
    return among_others_ != Shortcut::diagonal && !renews_factor();
  }
  void collect(ConstVectorView residual) override;
  void expect_inertia(int home) override;
  void forget() override;
  bool fall_back() override;
  std::int64_t linear_iterations() const override { return iterations_; }

 private:
  enum class Shortcut { none, undecided, diagonal, small_factor };
  struct Run {
    KSPConvergedReason reason = KSP_CONVERGED_ITERATING;
    PetscInt iterations = 0;

    bool has_converged() const { return reason > 0; }
  };

  bool renews_factor() const { return nodes_.is_thin && factors_; }
  bool has_hardly_turned() const;
  bool uses_fronts() const;
  Index owned_size() const { return nodes_.layout.owned() * dimension(); }
  OwnedVec owned_part(const double* numbers) const;
  double set_up_cost() const;
  bool can_fall_back() const;
  OwnedKsp conjugate_gradients() const;
  PC preconditioner() const;
  bool build_preconditioner();
  bool keep_preconditioner();
  void apply_preconditioner(const double* load, double* answer) const;
  Run run(KSP ksp, const Vector& load, double tolerance, int most_iterations, double* answer) const;
  Vector random_load() const;
  bool solves_random_load(KSP ksp, double tolerance, int most_iterations) const;
  bool diagonal_is_enough();
  void apply_diagonal(const double* residual, double* result) const;
  void choose_shortcut(bool may_be_diagonal);
  Solved iterate(const Vector& load, double tolerance, bool is_fresh, Vector& step);

  Nodes nodes_;
  LinearMethod method_;
  bool factors_;
  NodeMatrix matrix_;
  std::vector<Vec3> positions_;  // of the nodes, at the Hessian's state
  OwnedMat product_;             // stands for the matrix in PETSc's solvers
  std::unique_ptr<Multigrid> multigrid_;
  bool has_followed_ = false;  // whether the multigrid has taken the present Hessian
  OwnedKsp ksp_;
  bool is_fresh_ = false;  // whether it was set up for the Hessian of the last solve
  Wear wear_;
  std::int64_t iterations_ = 0;
  // What stands in for the preconditioner while contact couples blocks.
  Shortcut among_others_ = Shortcut::none;
  int home_ = 0;
  std::vector<Mat3> inverse_diagonal_;
  std::optional<SmallFactor> small_factor_;
  std::vector<Vec3> factored_at_;  // the positions of a thin body
};

}  // namespace pliant
