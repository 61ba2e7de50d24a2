#pragma once

#include "algebra/sparse_block.hpp"
#include "geometry/simplex.hpp"
#include "space/space.hpp"

namespace pliant {

// A body of revolution about the y axis, of one material and whole on one rank. Its section is a
// mesh of quadratic triangles, and each node moves in that plane. The samples are in 3D: their
// third stretch is that of the hoop, r / R.
class AxisymmetricSpace : public Kinematics {
 public:
  explicit AxisymmetricSpace(Mesh section);

  const Mesh& section() const { return section_; }
  NodeMatrix& matrix() { return block_.matrix(); }

  Block& block() override { return block_; }
  std::span<const Patch> patches() const override { return patches_; }
  void get_slopes(Index patch, ConstVectorView x, Slopes* slopes) override;
  void add_forces(Index patch, const Forces* forces, VectorView gradient) override;
  void add_tangents(Index patch, const Tangents* tangents) override;

 private:
  // The slope [k][i] of a sample has `factor` times one of the cell's unknowns.
  struct Link {
    int sample, k, i, unknown;
    double factor;
  };

  void form_samples();

  int cells_in(Index patch) const;
  Index unknown_of(Index patch, int lane, int unknown) const;

  Mesh section_;
  std::vector<Index> node_numbers_;
  Layout layout_;
  Graph graph_;
  SparseBlock block_;
  std::vector<QuadraturePoint> rule_;
  std::vector<Link> links_;
  std::vector<Samples> samples_;
  std::vector<Patch> patches_;
};

}  // namespace pliant
