#include "algebra/summed_matrix.hpp"

#include "algebra/preconditioner.hpp"

namespace pliant {

struct SummedMatrix::Handles {
  OwnedMat matrix, factored;
  OwnedKsp ksp;
  double unit = 1;  // the factored matrix is scaled to entries near 1
  std::vector<Index> held;
};

SummedMatrix::SummedMatrix(const Layout& layout, const Graph& graph,
                           std::span<const double> entries)
    : handles_(std::make_unique<Handles>()), layout_(layout) {
  std::vector<PetscInt> rows;
  std::vector<PetscInt> columns;
  for (Index row = 0; row < graph.rows(); ++row) {
    for (const Index column : graph.columns(row)) {
      rows.push_back(layout.global(row));
      columns.push_back(layout.global(column));
    }
  }
  check(MatCreate(layout.comm().raw(), handles_->matrix.put()));
  Mat matrix = handles_->matrix.get();
  check(MatSetSizes(matrix, layout.owned(), layout.owned(), layout.total(), layout.total()));
  check(MatSetType(matrix, MATAIJ));
  check(MatSetPreallocationCOO(matrix, std::ssize(rows), rows.data(), columns.data()));
  check(MatSetValuesCOO(matrix, entries.data(), ADD_VALUES));
}

SummedMatrix::~SummedMatrix() = default;

Vector SummedMatrix::times(ConstVectorView x) const {
  MPI_Comm comm = layout_.comm().raw();
  Vector product = Vector::Zero(x.size());
  check(MatMult(handles_->matrix.get(), wrap(comm, x.data(), layout_.owned()).get(),
                wrap(comm, product.data(), layout_.owned()).get()));
  return product;
}

Vector SummedMatrix::summed(ConstVectorView shares) const {
  Vector sums = Vector::Zero(shares.size());
  sums.head(layout_.owned()) = shares.head(layout_.owned());
  const OwnedVec vec = wrap(layout_.comm().raw(), sums.data(), layout_.owned());
  for (Index i = layout_.owned(); i < layout_.size(); ++i)
    check(VecSetValue(vec.get(), layout_.global(i), shares[i], ADD_VALUES));
  check(VecAssemblyBegin(vec.get()));
  check(VecAssemblyEnd(vec.get()));
  return sums;
}

void SummedMatrix::factor(const std::vector<bool>& held, LinearMethod method) {
  Handles& h = *handles_;
  h.held.clear();
  std::vector<PetscInt> rows;
  for (Index i = 0; i < layout_.owned(); ++i) {
    if (held[i]) rows.push_back(layout_.global(h.held.emplace_back(i)));
  }
  check(MatDuplicate(h.matrix.get(), MAT_COPY_VALUES, h.factored.put()));
  check(MatNorm(h.factored.get(), NORM_INFINITY, &h.unit));
  check(MatScale(h.factored.get(), 1 / h.unit));
  check(MatShift(h.factored.get(), 1e-16));  // for an unknown that nothing feels
  check(MatZeroRowsColumns(h.factored.get(), std::ssize(rows), rows.data(), 1, nullptr, nullptr));
  check(MatSetOption(h.factored.get(), MAT_SYMMETRIC, PETSC_TRUE));
  PC pc = nullptr;
  check(KSPCreate(layout_.comm().raw(), h.ksp.put()));
  check(KSPSetOperators(h.ksp.get(), h.factored.get(), h.factored.get()));
  check(KSPGetPC(h.ksp.get(), &pc));
  if (method == LinearMethod::cg) {
    check(MatSetOption(h.factored.get(), MAT_SPD, PETSC_TRUE));
    check(KSPSetType(h.ksp.get(), KSPCG));
    check(KSPSetTolerances(h.ksp.get(), 1e-10, 0, 1e30, PETSC_DEFAULT));
    use_aggregation(pc);
    check(PCSetFromOptions(pc));
  } else {
    check(KSPSetType(h.ksp.get(), KSPPREONLY));
    use_cholesky(pc);
  }
  check(KSPSetErrorIfNotConverged(h.ksp.get(), PETSC_TRUE));
}

Vector SummedMatrix::solve(ConstVectorView load) const {
  MPI_Comm comm = layout_.comm().raw();
  Vector scaled = load / handles_->unit;
  scaled(handles_->held).setZero();
  Vector solution(load.size());
  check(KSPSolve(handles_->ksp.get(), wrap(comm, scaled.data(), layout_.owned()).get(),
                 wrap(comm, solution.data(), layout_.owned()).get()));
  layout_.update_ghosts(solution.data(), 1);
  return solution;
}

}  // namespace pliant
