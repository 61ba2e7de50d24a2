#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "base/types.hpp"

namespace pliant::meshing {

// Sets of numbers that can be joined. Each is named by its smallest member.
class Unions {
 public:
  explicit Unions(size_t size) : parent_(size) { std::iota(parent_.begin(), parent_.end(), 0); }
  Index find(Index a) {
    while (parent_[a] != a) a = parent_[a] = parent_[parent_[a]];
    return a;
  }
  // False if they were one set already.
  bool join(Index a, Index b) {
    const Index one = find(a), other = find(b);
    parent_[std::max(one, other)] = std::min(one, other);
    return one != other;
  }
  // For each member the number of its set, counted from 0.
  std::vector<Index> numbered() {
    std::vector<Index> numbers(parent_.size());
    for (Index a = 0, count = 0; a < std::ssize(numbers); ++a)
      numbers[a] = find(a) == a ? count++ : numbers[find(a)];
    return numbers;
  }

 private:
  std::vector<Index> parent_;
};

}  // namespace pliant::meshing
