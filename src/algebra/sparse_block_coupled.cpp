// How a sparse block takes part in a solve with others.
#include "algebra/shell.hpp"
#include "algebra/sparse_block.hpp"

namespace pliant {

void SparseBlock::expect_inertia(int home) {
  forget();
  home_ = home;
  among_others_ = Shortcut::undecided;
}

// A soft body in a short step does best with the cheapest preconditioner: the inverses of its
// nodes' own blocks. But all blocks iterate for as long as the slowest, and a factor needs few.
void SparseBlock::choose_shortcut(bool may_be_diagonal) {
  const bool is_small = total_size() <= 20'000;
  among_others_ = is_small && method_ != LinearMethod::cg ? Shortcut::small_factor : Shortcut::none;
  if (may_be_diagonal && diagonal_is_enough()) among_others_ = Shortcut::diagonal;
}

bool SparseBlock::diagonal_is_enough() {
  const int most_iterations = among_others_ == Shortcut::small_factor ? 25 : 100;
  if (comm().any(!matrix_.invert_diagonal(inverse_diagonal_))) return false;
  const OwnedKsp ksp = conjugate_gradients();
  PC pc = nullptr;
  check(KSPGetPC(ksp.get(), &pc));
  use_function(pc, "diagonal blocks", std::bind_front(&SparseBlock::apply_diagonal, this));
  check(KSPSetNormType(ksp.get(), KSP_NORM_PRECONDITIONED));
  return solves_random_load(ksp.get(), 1e-3, most_iterations);
}

void SparseBlock::add_hessian_times(ConstVectorView v, VectorView product) {
  matrix_.add_times(v.data(), product.data());
}

bool SparseBlock::prepare(Renewal renewal) {
  if (std::ranges::find(held(), true) != held().end()) matrix_.isolate(held());
  if (renews_factor()) renewal = Renewal::all;
  if (among_others_ == Shortcut::undecided) choose_shortcut(method_ != LinearMethod::direct);
  if (among_others_ == Shortcut::diagonal) return matrix_.invert_diagonal(inverse_diagonal_);

  if (among_others_ == Shortcut::small_factor) {
    if (small_factor_ && renewal == Renewal::cheap) return true;
    if (!small_factor_) small_factor_.emplace(nodes_.layout, nodes_.graph, dimension(), home_);
    small_factor_->collect_matrix(matrix_);
    return true;
  }
  return ksp_.get() == nullptr || renewal == Renewal::all ? build_preconditioner()
                                                          : keep_preconditioner();
}

void SparseBlock::collect(ConstVectorView residual) {
  if (small_factor_) small_factor_->collect_load(residual);
}

void SparseBlock::precondition(ConstVectorView residual, VectorView result) {
  if (small_factor_) return small_factor_->solve();
  if (among_others_ != Shortcut::none) return apply_diagonal(residual.data(), result.data());
  apply_preconditioner(residual.data(), result.data());
}

void SparseBlock::apply_diagonal(const double* residual, double* result) const {
  for (Index i = 0; const Mat3& inverse : inverse_diagonal_) {
    if (dimension() == 3) {
      Vec3::Map(&result[i]) = inverse.lazyProduct(Vec3::Map(residual + i));
    } else {
      Eigen::Vector2d::Map(&result[i]) =
          inverse.topLeftCorner<2, 2>().lazyProduct(Eigen::Vector2d::Map(residual + i));
    }
    i += dimension();
  }
}

void SparseBlock::spread(VectorView x) const {
  if (small_factor_) return small_factor_->spread(x);
  nodes_.layout.update_ghosts(x.data(), dimension());
}

}  // namespace pliant
