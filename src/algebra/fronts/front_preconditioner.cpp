#include "algebra/fronts/front_preconditioner.hpp"

#include <memory>
#include <optional>

#include "algebra/fronts/front_factor.hpp"
#include "parallel/comm.hpp"

namespace pliant {
namespace {

class FrontPreconditioner {
 public:
  FrontPreconditioner(MPI_Comm comm, int block) : comm_(comm), block_(block) {}
  FrontPreconditioner(const FrontPreconditioner&) = delete;
  FrontPreconditioner& operator=(const FrontPreconditioner&) = delete;
  ~FrontPreconditioner() { static_cast<void>(MatDestroySubMatrices(1, &copy_)); }

  static FrontPreconditioner& of(PC pc) {
    FrontPreconditioner* self = nullptr;
    check(PCShellGetContext(pc, &self));
    return *self;
  }

  // A failure is told to all ranks.
  void set_up(PC pc) {
    Mat matrix = nullptr;
    check(PCGetOperators(pc, nullptr, &matrix));
    if (comm_.size() > 1) matrix = copy_on_root(matrix);
    const bool has_failed = comm_.any(comm_.is_root() && !factor(matrix));
    check(PCSetFailedReason(pc, has_failed ? PC_FACTOR_NUMERIC_ZEROPIVOT : PC_NOERROR));
  }

  void apply(Vec load, Vec answer) {
    if (comm_.size() == 1) {
      check(VecCopy(load, answer));
      return solve_in_place(answer);
    }
    if (whole_.get() == nullptr) check(VecScatterCreateToZero(load, to_root_.put(), whole_.put()));
    check(VecScatterBegin(to_root_.get(), load, whole_.get(), INSERT_VALUES, SCATTER_FORWARD));
    check(VecScatterEnd(to_root_.get(), load, whole_.get(), INSERT_VALUES, SCATTER_FORWARD));
    if (comm_.is_root()) solve_in_place(whole_.get());
    check(VecScatterBegin(to_root_.get(), whole_.get(), answer, INSERT_VALUES, SCATTER_REVERSE));
    check(VecScatterEnd(to_root_.get(), whole_.get(), answer, INSERT_VALUES, SCATTER_REVERSE));
  }

 private:
  Mat copy_on_root(Mat matrix) {
    PetscInt size = 0;
    check(MatGetSize(matrix, &size, nullptr));
    Owned<IS, ISDestroy> rows;
    check(ISCreateStride(PETSC_COMM_SELF, comm_.is_root() ? size : 0, 0, 1, rows.put()));
    const IS all = rows.get();
    check(MatCreateSubMatrices(matrix, 1, &all, &all,
                               copy_ != nullptr ? MAT_REUSE_MATRIX : MAT_INITIAL_MATRIX, &copy_));
    return copy_[0];
  }

  bool factor(Mat matrix) {
    if (!factor_) {
      PetscInt size = 0;
      const PetscInt *starts = nullptr, *columns = nullptr;
      PetscBool is_done = PETSC_FALSE;
      check(MatGetRowIJ(matrix, 0, PETSC_FALSE, PETSC_FALSE, &size, &starts, &columns, &is_done));
      // A PetscInt may have 64 bits.
      factor_.emplace(SparsePattern{std::vector<int>(starts, starts + size + 1),
                                    std::vector<int>(columns, columns + starts[size]), block_});
      check(
          MatRestoreRowIJ(matrix, 0, PETSC_FALSE, PETSC_FALSE, &size, &starts, &columns, &is_done));
    }
    const double* entries = nullptr;
    check(MatSeqAIJGetArrayRead(matrix, &entries));
    const bool is_definite = factor_->factor(entries);
    check(MatSeqAIJRestoreArrayRead(matrix, &entries));
    return is_definite;
  }

  void solve_in_place(Vec vector) {
    double* numbers = nullptr;
    check(VecGetArray(vector, &numbers));
    factor_->solve(numbers, numbers);
    check(VecRestoreArray(vector, &numbers));
  }

  Comm comm_;
  int block_;
  std::optional<FrontFactor> factor_;
  Mat* copy_ = nullptr;
  Owned<VecScatter, VecScatterDestroy> to_root_;
  OwnedVec whole_;
};

}  // namespace

void use_front_factor(PC pc, int block) {
  check(PCSetType(pc, PCSHELL));
  check(PCShellSetName(pc, "multifrontal Cholesky"));
  check(PCShellSetContext(
      pc, new FrontPreconditioner(PetscObjectComm(reinterpret_cast<PetscObject>(pc)), block)));
  check(PCShellSetDestroy(
      pc, [](PC self) -> PetscErrorCode { return delete &FrontPreconditioner::of(self), 0; }));
  check(PCShellSetSetUp(
      pc, [](PC self) -> PetscErrorCode { return FrontPreconditioner::of(self).set_up(self), 0; }));
  check(PCShellSetApply(pc, [](PC self, Vec load, Vec answer) -> PetscErrorCode {
    return FrontPreconditioner::of(self).apply(load, answer), 0;
  }));
}

}  // namespace pliant
