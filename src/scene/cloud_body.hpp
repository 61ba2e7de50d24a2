#pragma once

#include "scene/body.hpp"
#include "scene/cloud_shape.hpp"
#include "space/kernels/kernel_fixes.hpp"

namespace pliant {

// A body of RKPM kernels. Its input stays on the ranks that read it. Their points are those that
// are shown, then others of the outline and of the collider, and on the root those of loads and
// probes.
class CloudBody : public Body {
 public:
  // Collective.
  CloudBody(const Comm& ranks, const Case& whole, const BodySpec& described, Source source);

  const Shapes& shapes() const override { return *kernels_; }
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
  BoundaryShare boundary_share() const override { return collider_; }
  std::vector<MarkedPoint> boundary_triangles() const override;

 private:
  // This rank's run of all input points, which is only kept while the body is built.
  struct Input {
    std::vector<Vec3> points;
    std::int64_t first = 0;
    std::vector<CellFinder::Found> places;
  };

  std::vector<Vec3> pickable_points() const override;
  void choose_shown(const Source& source, Index most);
  void choose_outline();
  void share_out(const Surface& collider);
  void place_sites(const Matrix& fix_distances);
  KernelFix select_fix(const FixSpec& fix, std::span<const Vec3> inner);  // eight points a cell
  void select_load(const LoadSpec& load);
  void add_probes();
  bool is_floater(Index input) const;

  std::optional<CloudShape> shape_;
  std::optional<CellFinder> finder_;
  Input input_;
  InputSlice slice_;
  std::vector<Vec3> points_;
  std::vector<Index> inputs_;  // of the points that are shown, or of the outline
  BoundaryShare collider_;
  std::vector<Site> sites_;
  std::vector<Vec3> site_positions_;
  std::vector<Index> kernel_pieces_;
  std::optional<Kernels> kernels_;
  struct Loaded {
    std::vector<bool> sites;  // by an acceleration
    Facets triangles;         // over points_
  };
  std::vector<Loaded> loaded_;
};

}  // namespace pliant
