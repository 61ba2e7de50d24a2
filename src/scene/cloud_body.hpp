#pragma once

#include "scene/body.hpp"
#include "scene/cloud_outline.hpp"
#include "scene/cloud_shape.hpp"
#include "space/kernels/kernel_fixes.hpp"

namespace pliant {

// A body of RKPM kernels. Its input stays on the ranks that read it. Their points are those that
// are shown, then others of the outline and of the collider, and on the root those of loads and
// probes, its own and those of earlier copies.
class CloudBody : public Body {
 public:
  // Collective.
  CloudBody(const Comm& ranks, const Case& whole, const BodySpec& described, Source source);

  const Shapes& shapes() const override { return *kernels_; }
  std::unique_ptr<Body> copy(const Case& whole, const BodySpec& described,
                             const Eigen::Affine3d& similarity) const override;
  std::unique_ptr<Space> full_space(const FullOrder& options) const override;
  std::unique_ptr<Points> full_points(Space& space) const override;
  std::unique_ptr<Kernels> whole_kernels() const override;
  Skin skin(const Weights& weights, const AffineFrame& frame) const override;
  std::unique_ptr<Term> load(size_t number, const Space& space, const Points& moved,
                             Index unknowns) const override;
  const InputSlice& slice() const override { return slice_; }
  std::vector<double> to_slice(FieldOn /*on*/, std::vector<double> values,
                               int /*width*/) const override {
    return values;
  }
  void store(ResultWriter& writer, const std::string& group,
             const SkinningBasis* basis) const override;
  void store_state(ResultWriter& writer, const std::string& group,
                   ConstVectorView x) const override;
  std::vector<Field> constant_fields() const override;
  BoundaryShare boundary_share() const override { return shared_->collider; }
  std::vector<MarkedPoint> boundary_triangles() const override;

 private:
  // What a body and its copies have in common. All of it stands where the first one does.
  struct Shared {
    std::optional<CloudShape> shape;
    std::optional<CellFinder> finder;
    CloudInput input;           // only kept while bodies are built from it
    std::vector<Vec3> points;   // each body has those that were there once it was built
    std::vector<Index> inputs;  // of the points that are shown, or of the outline
    BoundaryShare collider;
    std::vector<Site> sites;
    std::vector<Vec3> site_positions;
    std::vector<Index> kernel_pieces;
    bool is_repeated = false;
    std::vector<KernelFix> fixes;   // only kept for copies
    std::vector<Matrix> gradients;  // that pass the patch test; likewise
  };

  CloudBody(const CloudBody& model, const Case& whole, const BodySpec& described,
            const Eigen::Affine3d& similarity);

  const CloudShape& shape() const { return *shared_->shape; }
  Region shared_region(const Region& where) const;
  std::vector<Vec3> pickable_points() const override;
  void choose_shown(const Source& source, Index most);
  void choose_outline();
  void share_out(const Surface& collider);
  void place_sites(const Matrix& fix_distances);
  std::vector<int> materials_at(std::span<const Vec3> places, bool is_physical) const;
  std::vector<Vec3> inner_points() const;  // eight a cell
  KernelFix select_fix(const FixSpec& fix, std::span<const Vec3> inner);
  bool selects_as_the_first();
  void select_load(const LoadSpec& load);
  void add_probes();
  void add_own_points();
  bool is_floater(Index input) const;

  std::shared_ptr<Shared> shared_;
  InputSlice slice_;
  std::vector<Vec3> points_;
  std::optional<Kernels> kernels_;
  struct Loaded {
    std::vector<bool> sites;  // by an acceleration
    Facets triangles;         // over the points
  };
  std::vector<Loaded> loaded_;
};

}  // namespace pliant
