#pragma once

#include "algebra/sparse_block.hpp"
#include "geometry/maps/sheet.hpp"
#include "parallel/mesh_piece.hpp"
#include "space/space.hpp"

namespace pliant {

// What the spaces of maps share: a sheet spread over the ranks, with two unknowns for each vertex.
// A patch is one batch of triangles, a lane each.
class TriangleSpace : public Kinematics {
 public:
  // Collective. Only the root's sheet is read.
  TriangleSpace(const Comm& comm, const Sheet& sheet);

  Block& block() override { return block_; }
  SparseBlock& sparse_block() { return block_; }
  std::span<const Patch> patches() const override { return patches_; }
  const MeshPiece& piece() const { return piece_; }
  double area() const { return area_; }

  virtual int image_dimension() const = 0;  // the size of F
  // Collective, between Newton's steps. May measure x from elsewhere, or change the rest shapes,
  // and then returns true.
  virtual bool renew(VectorView /*x*/) { return false; }
  // Where F is not linear in the unknowns, adds stress : ∂²F to the Hessian, from the forces on
  // each patch. Its negative part is left out by the share `clamping`.
  virtual void add_curvature(ConstVectorView /*x*/, std::span<const Forces> /*forces*/,
                             double /*clamping*/) {}

  // Collective. Between the root's `width` numbers for each vertex of the sheet, and this rank's.
  Index vertices_here() const { return layout_.comm().is_root() ? layout_.total() : 0; }
  Vector scatter(const double* whole, int width) const;
  void gather(const double* local, int width, double* whole) const;

 protected:
  using Block2 = Eigen::Matrix2d;

  // Calls visit(lane, the triangle's three nodes) for each triangle of the patch.
  template <class Visit>
  void for_each_lane(Index patch, Visit&& visit) const {
    const Index* nodes = piece_.mesh.cell(firsts_[patch]).data();
    for (int lane = 0; lane < firsts_[patch + 1] - firsts_[patch]; ++lane)
      visit(lane, nodes + 3 * lane);
  }
  std::array<Vec3, 3> rest_corners(const Index* nodes) const {
    return {piece_.mesh.nodes[nodes[0]], piece_.mesh.nodes[nodes[1]], piece_.mesh.nodes[nodes[2]]};
  }
  Samples& samples(Index patch) { return samples_[patch]; }

  // `block_of(a, b)` is the stiffness of the triangle's corner a against its corner b ≥ a.
  template <class BlockOf>
  void add_triangle(Index patch, int lane, const Index* nodes, BlockOf&& block_of) {
    NodeMatrix& matrix = block_.matrix();
    const std::uint32_t* offset = &offsets_[6 * static_cast<size_t>(firsts_[patch] + lane)];
    for (int a = 0; a < 3; ++a) {
      for (int b = a; b < 3; ++b) {
        Block2 stiffness = block_of(a, b);
        if (nodes[a] > nodes[b]) stiffness.transposeInPlace();
        double* entries = matrix.upper_values() + *offset++;
        SmallBlock<double, 2, 2>::Map(entries) += stiffness;
      }
    }
  }

 private:
  MeshPiece piece_;
  Layout layout_;
  StarForest owned_, all_;  // tie nodes to the root's vertices
  Graph graph_;
  SparseBlock block_;
  double area_;
  std::vector<Index> firsts_;  // the first triangle of each patch, and then the end
  std::vector<Samples> samples_;
  std::vector<Patch> patches_;
  std::vector<std::uint32_t> offsets_;  // [triangle][pair a ≤ b], into the matrix
};

}  // namespace pliant
