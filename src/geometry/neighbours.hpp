#pragma once

#include <memory>
#include <vector>

#include "base/types.hpp"

namespace pliant {

// Finds the points of a set that are nearest to a position.
class Neighbours {
 public:
  explicit Neighbours(std::vector<Vec3> points);
  Neighbours(Neighbours&&) noexcept;
  Neighbours& operator=(Neighbours&&) noexcept;
  ~Neighbours();

  const Vec3& point(Index i) const;
  Index nearest(const Vec3& position) const;                          // the set must not be empty
  std::vector<Index> nearest(const Vec3& position, int count) const;  // the nearest first

 private:
  struct Tree;
  std::unique_ptr<Tree> tree_;
};

}  // namespace pliant
