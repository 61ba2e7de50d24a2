#pragma once

#include <memory>

#include "algebra/graph.hpp"
#include "algebra/linear_method.hpp"
#include "parallel/layout.hpp"

namespace pliant {

// A symmetric matrix over scalar unknowns, of which each rank gives a share. Every call is
// collective. Vectors have an entry for each of the layout's things; those of ghosts are not read.
class SummedMatrix {
 public:
  // The graph has every local row.
  SummedMatrix(const Layout& layout, const Graph& graph, std::span<const double> entries);
  ~SummedMatrix();

  Vector times(ConstVectorView x) const;        // zero on ghosts
  Vector summed(ConstVectorView shares) const;  // over the ranks, ghosts' too; zero on ghosts

  // Puts the identity in the rows and columns that are held. What is left must be definite.
  // With `cg` it sets up multigrid in place of a factor.
  void factor(const std::vector<bool>& held, LinearMethod method = LinearMethod::direct);
  Vector solve(ConstVectorView load) const;  // ghosts included

 private:
  struct Handles;
  std::unique_ptr<Handles> handles_;
  const Layout& layout_;
};

}  // namespace pliant
