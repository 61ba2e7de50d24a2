#pragma once

#include <memory>

#include "base/progress.hpp"
#include "contact/contact_surface.hpp"
#include "energy/surface.hpp"
#include "io/result/result_writer.hpp"
#include "parallel/node_keys.hpp"
#include "scene/region.hpp"
#include "scene/source/footing.hpp"
#include "scene/source/original.hpp"
#include "space/kernels/kernels.hpp"
#include "space/reduced/skinning_basis.hpp"

namespace pliant {

// A probe reads the sum, over all ranks, of some weighted points.
struct Probe {
  std::string name;
  std::vector<std::pair<Index, double>> weights;
};

// A rank's share of the surface that a body collides with. Each vertex and facet is on one rank.
struct BoundaryShare {
  std::vector<Index> points;  // the vertices, among the body's points
  std::vector<Index> names;   // a number for each, the same on any number of ranks
  std::vector<Index> facets;  // the names of their corners: three each, or two of segments
  bool has_segments = false;  // in 3D, as a round rod has
};

struct Reduction;

// A body's geometry, spread over the ranks, with all that the case selects on it. It has no
// unknowns yet: `check` needs no more than this.
class Body {
 public:
  struct FullOrder {
    MassKind mass = MassKind::consistent;
    LinearMethod linear = LinearMethod::automatic;
    bool passes_patch_test = false;  // kernels need more work for that, which modes can do without
    bool is_linear = false;          // motions are small, so a shell or a rod need not follow turns
  };
  struct MarkedPoint {
    Vec3 position;
    bool is_fixed;
  };

  // One more unknown that a fix holds.
  struct Steadying {
    size_t fix;
    Index node;
    int axis;
  };

  // The parts of a shell whose cells hang together by edges. Empty unless some share a vertex.
  struct Flaps {
    struct Joint {
      Index flap;
      Vec3 position;
    };
    std::vector<Index> of_node;  // at a joint, any of them
    std::vector<Joint> joints;   // all, on every rank
  };

  Body(const Comm& ranks, const BodySpec& described, Original carried)
      : comm(ranks), spec(described), original(std::move(carried)) {}
  Body(const Body&) = delete;
  Body& operator=(const Body&) = delete;
  virtual ~Body() = default;

  Comm comm;
  const BodySpec& spec;
  Original original;
  PartHeader header;
  int skinning_modes = 0;  // 0 at full order
  Bounds bounds;
  Scope scope;
  std::vector<Material> materials;
  double volume = 0;
  double mass = 0;
  double radius = 0;  // by which a shell or a rod reaches beyond the points that it collides with
  std::int64_t input_count = 0, floaters = 0;  // of points, over all ranks
  Index kernels_asked = 0, kernel_count = 0;
  double basis_seconds = 0;  // of making it

  // A copy has the functions of an earlier body, which a similarity moves to its own place.
  Footing footing;  // its points are only kept if the body may be copied
  const Body* first = nullptr;
  Eigen::Affine3d from_first = Eigen::Affine3d::Identity();
  mutable std::shared_ptr<const Reduction> reduction;  // once it or a copy has asked for it

  // The points that this rank moves. It owns the first `owned_points`, and shows them in the
  // result.
  std::span<const Vec3> points;
  Index owned_points = 0;
  std::vector<Index> watched;  // the points among which each step seeks the largest displacement
  std::vector<std::vector<Index>> fixed_points, fixed_functions;  // for each fix, ghosts included
  std::vector<std::int64_t> fix_counts, load_counts;              // of points, over all ranks
  std::vector<Steadying> steadyings;
  Flaps flaps;
  std::vector<Probe> probes;
  std::vector<SurfacePoint> surface;  // owned

  // Stress is shown in a mesh's owned cells, and at a cloud's points.
  FieldOn sites = FieldOn::cells;
  std::vector<int> site_materials;

  int dimension() const { return header.dimension; }
  double size() const { return bounds.sizes().norm(); }
  double softest_modulus() const;
  // The thickness of a shell or a rod over its size.
  double thinness() const { return radius > 0 ? std::min(2 * radius / size(), 1.0) : 1; }
  virtual std::vector<Mat3> site_gradients(const Points& moved, ConstVectorView x) const;  // ∇u
  // Collective. Fields in the slice's cells that tell a section's shape.
  virtual std::vector<Field> section_fields(const Points& /*moved*/, ConstVectorView /*x*/) const {
    return {};
  }
  virtual const Elements* elements() const { return nullptr; }

  virtual const NodeSet& nodes() const { return shapes(); }
  // This, `copy` and `skin` are for bodies that can be reduced, which shells and rods cannot.
  virtual const Shapes& shapes() const = 0;
  // Of the nodes of its unknowns at full order. A checkpoint stores the state by them.
  virtual NodeKeys node_keys() const {
    const auto keys = nodes().function_keys();
    return {{keys.begin(), keys.end()}, nodes().layout().owned()};
  }

  // Collective. Its `first` is this body, unless its fixes or materials select something else. Then
  // only a mesh is of any use.
  virtual std::unique_ptr<Body> copy(const Case& whole, const BodySpec& described,
                                     const Eigen::Affine3d& similarity) const = 0;

  // Collective.
  virtual std::unique_ptr<Space> full_space(const FullOrder& options) const = 0;
  // Null but for kernels, which are few: all of them on this rank alone. Not collective.
  virtual std::unique_ptr<Kernels> whole_kernels() const { return nullptr; }
  // Null if `points` are that space's own nodes.
  virtual std::unique_ptr<Points> full_points(Space& /*space*/) const { return nullptr; }
  // Of `points`. A copy's frame stands at its first.
  virtual Skin skin(const Weights& weights, const AffineFrame& frame) const = 0;
  virtual std::unique_ptr<Term> load(size_t number, const Space& space, const Points& moved,
                                     Index unknowns) const = 0;

  virtual const InputSlice& slice() const = 0;
  // Collective. From owned points or sites to the order of the input.
  virtual std::vector<double> to_slice(FieldOn on, std::vector<double> values, int width) const = 0;
  // Collective. What the result needs beside the frames; `basis` is null at full order.
  virtual void store(ResultWriter& writer, const std::string& group,
                     const SkinningBasis* basis) const = 0;
  // Collective. What it needs of each frame at full order.
  virtual void store_state(ResultWriter& /*writer*/, const std::string& /*group*/,
                           ConstVectorView /*x*/) const {}
  virtual std::vector<Field> constant_fields() const { return {}; }
  // Of a mesh-free body it is empty, unless the case needs a collider.
  virtual BoundaryShare boundary_share() const = 0;
  // This rank's share of what is taken for the body, three corners a triangle.
  virtual std::vector<MarkedPoint> boundary_triangles() const = 0;

 protected:
  void describe_as(const Case& whole, const Bounds& box, PartHeader part);
  // Collective. `select` says which items a region holds. Later materials win.
  std::vector<int> assign_materials(std::span<const Group> groups, Index items,
                                    const std::function<std::vector<bool>(const Region&)>& select,
                                    bool every_entry_must_select) const;
  void require_selection(std::int64_t count, const Selection& where,
                         const std::string& fault) const;
  void require_probe_inside(const ProbeSpec& probe, double distance, double allowed) const;
  Region region(const Selection& selection, std::span<const Group> groups) const;

  bool has_fixes_like(const Body& other) const;  // but for what they select
  std::vector<bool> fixed_at_any_time() const;   // of each point

  // Collective. A traction, a force or a pressure.
  std::unique_ptr<Term> surface_load(const LoadSpec& load, SurfacePatch patch, const Points& moved,
                                     Index unknowns) const;

 private:
  virtual std::vector<Vec3> pickable_points() const;  // by `near`
};

}  // namespace pliant
