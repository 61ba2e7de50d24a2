#pragma once

#include <optional>
#include <vector>

#include "algebra/coupled_solver.hpp"
#include "algebra/term.hpp"
#include "base/timings.hpp"

namespace pliant {

// The sum of all terms at one state.
struct Evaluation {
  double value = 0;
  double magnitude = 0;  // the sum of the terms' absolute values, which sets the value's round-off
  double imbalance = 0;  // the residual against the forces at work, in the body where it is largest
  Vector gradient;       // on held unknowns, the reactions
  double first_terms = 0;  // the part of the value that each block's first term gives
};

// Minimize a sum of terms over the unknowns of some blocks, which one vector lists in turn.
// Calls are collective. It owns neither blocks nor terms.
class Problem {
 public:
  Problem(const Comm& comm, Timings& timings) : comm_(comm), timings_(timings) {}

  // Terms belong to the block added last.
  void add(Block& block, double length);
  void add(Term& term);
  // After all blocks.
  void add(Bridge& bridge) { bridge_ = &bridge; }

  // Even while the bridge does not couple them, so that the blocks need one kind of preconditioner.
  void solve_together() { solves_together_ = true; }

  const Comm& comm() const { return comm_; }
  Index size() const { return static_cast<Index>(targets_.size()); }
  template <class Numbers>
  auto of_block(Numbers& x, size_t block) const {
    return x.segment(parts_[block].offset, parts_[block].block->size());
  }
  Index offset(size_t block) const { return parts_[block].offset; }
  double dot(const Vector& gradient, const Vector& d) const { return comm_.sum(gradient.dot(d)); }
  double largest(const Vector& d) const {
    return comm_.max(d.size() > 0 ? d.cwiseAbs().maxCoeff() : 0);
  }
  double length() const { return length_; }  // of the smallest body

  // Where the held unknowns must arrive. Its other entries are not read.
  Vector& targets() { return targets_; }
  Vector remaining_motion(const Vector& x) const;
  Vector advanced(const Vector& x, double step, const Vector& d) const;

  void begin_solve();  // the terms have changed
  Evaluation evaluate(const Vector& x) const;
  double safe_step(const Vector& x, const Vector& d);
  bool refresh(const Vector& x);
  bool is_bridged() const { return bridge_ != nullptr && bridge_->couples(); }
  bool is_provisional() const { return bridge_ != nullptr && bridge_->is_provisional(); }
  void assemble(const Vector& x, Hessian kind);

  // The Newton step, which includes the held unknowns' remaining motion. None if the Hessian is not
  // positive definite.
  std::optional<Vector> direction(const Vector& x, const Vector& gradient, Hessian kind,
                                  double tolerance);
  // The step by the last direction's Hessian, once the held unknowns have arrived. None for blocks
  // that are solved together.
  std::optional<Vector> direction_again(const Vector& gradient, double tolerance);
  // Whether that is much cheaper than a new Hessian.
  bool solves_again_cheaply() const;
  // A direction in which the energy curves down, if there is one.
  std::optional<Vector> negative_curvature(const Vector& x);

  std::int64_t linear_iterations() const;

 private:
  struct Part {
    Block* block;
    Index offset;
    double length;
    std::vector<Term*> terms;
  };

  bool is_coupled() const { return bridge_ != nullptr && (solves_together_ || bridge_->couples()); }
  bool solve_apart(const Vector& gradient, double tolerance, Vector& d);
  bool fall_back();

  Comm comm_;
  Timings& timings_;
  std::vector<Part> parts_;
  Bridge* bridge_ = nullptr;
  CoupledSolver coupled_;
  bool solves_together_ = false;
  double last_stride_ = 0;  // the size of the last direction
  Vector targets_;
  double length_ = std::numeric_limits<double>::infinity();
};

}  // namespace pliant
