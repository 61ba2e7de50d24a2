#include "algebra/dense.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

namespace pliant {

Eigenpairs symmetric_eigenpairs(const Matrix& a) {
  if (a.size() == 0) return {};
  const Eigen::SelfAdjointEigenSolver<Matrix> solver(a);
  return {solver.eigenvalues(), solver.eigenvectors()};
}

bool factor_in_place(Matrix& a) {
  return Eigen::LLT<Eigen::Ref<Matrix>>(a).info() == Eigen::Success;
}

bool factor_columns_in_place(Eigen::Ref<Matrix> columns) {
  Eigen::Ref<Matrix> square = columns.topRows(columns.cols());
  const Eigen::LLT<Eigen::Ref<Matrix>> factor(square);
  if (factor.info() != Eigen::Success) return false;
  if (const auto below = columns.rows() - columns.cols(); below > 0)
    factor.matrixU().solveInPlace<Eigen::OnTheRight>(columns.bottomRows(below));
  return true;
}

void solve_factored(const Matrix& factor, Matrix& b) {
  const auto solve = [&](auto&& loads) {
    factor.triangularView<Eigen::Lower>().solveInPlace(loads);
    factor.triangularView<Eigen::Lower>().transpose().solveInPlace(loads);
  };
  b.cols() == 1 ? solve(b.col(0)) : solve(b);  // BLAS would copy the factor for one column
}

std::optional<Matrix> solve_positive_definite(Matrix a, Matrix b) {
  if (!factor_in_place(a)) return std::nullopt;
  solve_factored(a, b);
  if (!b.allFinite()) return std::nullopt;
  return b;
}

Matrix orthonormalizer(const Matrix& gram, double floor) {
  if (gram.size() == 0) return {};
  const Eigenpairs pairs = symmetric_eigenpairs(gram);
  const auto kept = (pairs.values.array() > floor * pairs.values.maxCoeff()).count();
  return pairs.vectors.rightCols(kept) *
         pairs.values.tail(kept).cwiseSqrt().cwiseInverse().asDiagonal();
}

Matrix gram_schmidt(Matrix gram, double floor) {
  for (double& square : gram.diagonal()) square = square > 0 ? square * (1 + floor) : 1;
  Matrix inverse = Matrix::Identity(gram.rows(), gram.cols());
  Eigen::LLT<Eigen::Ref<Matrix>>(gram).matrixL().solveInPlace(inverse);
  return inverse;
}

void add_gram(Matrix& gram, const Matrix& columns) {
  if (columns.cols() > 0) gram.selfadjointView<Eigen::Lower>().rankUpdate(columns);
}

}  // namespace pliant
