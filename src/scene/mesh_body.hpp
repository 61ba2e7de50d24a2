#pragma once

#include "scene/body.hpp"

namespace pliant {

// A body of finite elements. Its points are the nodes of this rank's piece.
class MeshBody : public Body {
 public:
  // Collective. Nodes from `input_nodes` on were added to raise the order.
  MeshBody(const Comm& ranks, const Case& whole, const BodySpec& described, MeshPiece piece,
           Index input_nodes, Original carried);

  const Elements* elements() const override { return &*elements_; }

  const Shapes& shapes() const override { return *elements_; }
  std::unique_ptr<Body> copy(const Case& whole, const BodySpec& described,
                             const Eigen::Affine3d& similarity) const override;
  std::unique_ptr<Space> full_space(const FullOrder& options) const override;
  Skin skin(const Weights& weights, const AffineFrame& frame) const override;
  std::unique_ptr<Term> load(size_t number, const Space& space, const Points& moved,
                             Index unknowns) const override;
  const InputSlice& slice() const override { return piece().slice; }
  std::vector<double> to_slice(FieldOn on, std::vector<double> values, int width) const override;
  void store(ResultWriter& writer, const std::string& group,
             const SkinningBasis* basis) const override;
  BoundaryShare boundary_share() const override;
  std::vector<MarkedPoint> boundary_triangles() const override;

 private:
  const MeshPiece& piece() const { return elements_->piece(); }
  void measure();
  void find_surface();
  void select_fix(const FixSpec& fix);
  void select_load(const LoadSpec& load);
  void locate_probes();

  std::optional<Elements> elements_;
  Index input_nodes_;

  StarForest node_places_, cell_places_;    // in the slices
  std::vector<std::vector<Index>> loaded_;  // each load's facets, or cells
};

}  // namespace pliant
