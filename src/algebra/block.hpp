#pragma once

#include <vector>

#include "material/hessian_kind.hpp"
#include "parallel/comm.hpp"

namespace pliant {

// One body's unknowns, `dimension` to a node, with their Hessian and its solver. A rank's vectors
// list the unknowns that it owns, then ghosts. Calls are collective unless they say otherwise.
class Block {
 public:
  Block(const Comm& comm, int dimension, Index nodes)
      : comm_(comm), dimension_(dimension), held_(static_cast<size_t>(dimension) * nodes) {}
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  virtual ~Block() = default;

  const Comm& comm() const { return comm_; }
  int dimension() const { return dimension_; }
  Index size() const { return static_cast<Index>(held_.size()); }
  virtual std::int64_t total_size() const = 0;

  // Marks the prescribed unknowns, ghosts included.
  virtual void hold(std::vector<bool> held) { held_ = std::move(held); }
  const std::vector<bool>& held() const { return held_; }

  // Turns the ranks' shares of a gradient into its entries on their owners, and zeros on ghosts.
  virtual void complete(VectorView shares) const = 0;

  // Not collective. Starts the Hessian at x from zero, for the terms to add to.
  virtual void clear_hessian(ConstVectorView x) = 0;

  // Not collective. A block whose Hessian is dear may keep that of each kind, and start from it at
  // any x within `reach` of the one that it was made for. False if the terms have to add theirs.
  virtual void keep_hessian(ConstVectorView /*x*/, Hessian /*kind*/) {}
  virtual bool recall_hessian(ConstVectorView /*x*/, Hessian /*kind*/, double /*reach*/) {
    return false;
  }
  virtual void drop_kept_hessians() {}

  // Solves H d = −g for the free unknowns, to a relative `tolerance` in the energy norm. On entry
  // d is the motion of the held unknowns, and zero elsewhere. False if H is not positive definite.
  [[nodiscard]] virtual bool solve(ConstVectorView gradient, double tolerance, VectorView d) = 0;

  // For another gradient, after a solve that succeeded: the Hessian is the same, and d is zero.
  [[nodiscard]] virtual bool solve_again(ConstVectorView gradient, double tolerance, VectorView d) {
    return solve(gradient, tolerance, d);
  }

  // Whether that costs next to nothing beside a new Hessian.
  virtual bool solves_again_cheaply() const { return false; }

  // After a solve, and for a Hessian near that one's: finds a d with dᵀ H d < 0, if there is one.
  [[nodiscard]] virtual bool find_negative_curvature(VectorView d) = 0;

  // To be solved for together with other blocks. Products and residuals are zero on ghosts.
  virtual void add_hessian_times(ConstVectorView v, VectorView product) = 0;
  enum class Renewal { cheap, all };
  // Readies the preconditioner; products then leave out the held unknowns. False, perhaps on one
  // rank alone, if the Hessian proves not to be positive definite.
  [[nodiscard]] virtual bool prepare(Renewal renewal) = 0;
  // Whether a cheap renewal keeps anything of an earlier Hessian.
  virtual bool keeps_preconditioner() const { return false; }
  // The preconditioner has three stages, so that ranks can work on different blocks in the second.
  virtual void collect(ConstVectorView /*residual*/) {}
  virtual void precondition(ConstVectorView residual, VectorView result) = 0;
  virtual void spread(VectorView result) const = 0;
  // Inertia is part of the Hessian, and may make a plain preconditioner enough. What one rank has
  // to do alone for this block is left to `home`.
  virtual void expect_inertia(int /*home*/) {}

  // The next Hessian will be unlike the last, so keep nothing that was made for it.
  virtual void forget() {}
  // After a solve failed on a Hessian that should be definite: switches to a sturdier method, if
  // any.
  virtual bool fall_back() { return false; }
  virtual std::int64_t linear_iterations() const = 0;

 private:
  Comm comm_;
  int dimension_;
  std::vector<bool> held_;
};

}  // namespace pliant
