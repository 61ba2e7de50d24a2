#pragma once

#include "algebra/block.hpp"
#include "algebra/bridge.hpp"
#include "algebra/wear.hpp"

namespace pliant {

// Conjugate gradients on all blocks and the bridge between them. Each block preconditions its own
// unknowns, and keeps that preconditioner for as long as it pays. Calls are collective.
class CoupledSolver {
 public:
  void add(Block& block, Index offset) { parts_.push_back({&block, offset}); }

  // As Block::solve.
  [[nodiscard]] bool solve(Bridge& bridge, const Vector& gradient, double tolerance, Vector& d);
  std::int64_t iterations() const { return iterations_; }

 private:
  struct Part {
    Block* block;
    Index offset;

    template <class Numbers>
    auto of(Numbers& all) const {
      return all.segment(offset, block->size());
    }
  };

  const Comm& comm() const { return parts_[0].block->comm(); }
  bool prepare(Block::Renewal renewal);
  void multiply(Bridge& bridge, const Vector& v, Vector& product) const;
  void precondition(Bridge& bridge, Vector residual, Vector& result) const;
  Solved iterate(Bridge& bridge, const Vector& load, double tolerance, double limit, Vector& step);
  Solved iterate_as_before(Bridge& bridge, const Vector& load, double tolerance, Vector& step);
  Solved iterate_afresh(Bridge& bridge, const Vector& load, double tolerance, Vector& step);

  std::vector<Part> parts_;
  Vector is_free_;  // 1 or 0
  Wear wear_;
  std::int64_t iterations_ = 0;
};

}  // namespace pliant
