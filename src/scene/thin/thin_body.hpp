#pragma once

#include "energy/moment.hpp"
#include "scene/body.hpp"
#include "scene/thin/thin_source.hpp"
#include "space/thin/thin_nodes.hpp"

namespace pliant {

// A shell or a rod. Its points are the nodes of this rank's piece, and then any outriggers.
class ThinBody : public Body {
 public:
  // Collective.
  ThinBody(const Comm& ranks, const Case& whole, const BodySpec& described,
           const ThinSource& source);

  std::vector<Mat3> site_gradients(const Points& moved, ConstVectorView x) const override;
  std::vector<Field> section_fields(const Points& moved, ConstVectorView x) const override;

  const NodeSet& nodes() const override { return *nodes_; }
  std::unique_ptr<Space> full_space(const FullOrder& options) const override;
  std::unique_ptr<Term> load(size_t number, const Space& space, const Points& moved,
                             Index unknowns) const override;
  const InputSlice& slice() const override { return piece().slice; }
  std::vector<double> to_slice(FieldOn on, std::vector<double> values, int width) const override;
  void store(ResultWriter& /*writer*/, const std::string& /*group*/,
             const SkinningBasis* /*basis*/) const override {}
  BoundaryShare boundary_share() const override { return boundary_; }
  std::vector<MarkedPoint> boundary_triangles() const override;

  const Shapes& shapes() const override { never_reduced(); }
  std::unique_ptr<Body> copy(const Case& /*whole*/, const BodySpec& /*described*/,
                             const Eigen::Affine3d& /*similarity*/) const override {
    never_reduced();
  }
  Skin skin(const Weights& /*weights*/, const AffineFrame& /*frame*/) const override {
    never_reduced();
  }

 private:
  // This rank's share of a load.
  struct Loaded {
    std::vector<std::pair<Index, double>> weights;  // of owned nodes, for a force
    Facets faces;                                   // for a pressure
    std::vector<Moment::Site> frames;               // for a moment
  };

  [[noreturn]] static void never_reduced() {
    throw std::logic_error("the case's reader lets no shell or rod be reduced");
  }
  const ThinPiece& piece() const { return nodes_->piece; }
  bool is_linear() const { return materials[0].law.kind.is_small_strain; }

  void check_section(const ThinMesh& whole, const CrossSection& section) const;
  void measure();
  void find_surface();
  void select_fix(const ThinSource& source, const FixSpec& fix);
  void steady_pinned_rods(const ThinSource& source);
  void find_flaps(const ThinMesh& whole);
  void select_load(const ThinSource& source, std::span<const int> material_of,
                   const LoadSpec& load);
  void locate_probes(const ThinMesh& whole);

  std::optional<ThinNodes> nodes_;
  std::vector<Index> local_;  // each node of the whole mesh in the piece, or −1
  std::vector<Vec3> points_;
  std::optional<StarForest> slice_nodes_, slice_cells_;
  BoundaryShare boundary_;
  std::vector<Loaded> loaded_;
};

}  // namespace pliant
