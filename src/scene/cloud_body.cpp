#include "scene/cloud_body.hpp"

#include <numeric>

#include "base/error.hpp"
#include "base/sort_unique.hpp"
#include "geometry/partition.hpp"
#include "scene/cloud_collider.hpp"
#include "scene/cloud_outline.hpp"
#include "scene/stored/stored_kernels.hpp"
#include "scene/stored/stored_original.hpp"
#include "space/kernels/corrected_gradients.hpp"
#include "space/kernels/kernel_space.hpp"
#include "space/kernels/placement.hpp"

namespace pliant {

CloudBody::CloudBody(const Comm& ranks, const Case& whole, const BodySpec& described, Source source)
    : Body(ranks, described, std::move(source.original)) {
  if (comm.any(source.volume.dimension == 2)) {
    throw InputError(spec.place,
                     fmt::format("body '{}' is in 2D, and rkpm needs a solid", spec.name),
                     "set method = \"fem\"");
  }
  const Timed timed(basis_seconds);
  finder_.emplace(shape_.emplace(comm, source, spec.kernels).cut());
  choose_shown(source, whole.output.max_points);
  const Mesh& cells = source.kind == SourceKind::surface ? source.triangles : source.volume;
  CellKind shown = kVertexCell;
  if (source.kind == SourceKind::mesh || source.kind == SourceKind::surface)
    shown = simplex_cell(cells.dimension, cells.order);
  comm.broadcast_value(shown);
  describe_as(whole, comm.merge(original.splats ? bounds_of(original.points) : used_bounds(cells)),
              {spec.name, "rkpm", 3, shown});
  choose_outline();
  if (whole.needs_collider)
    share_out(cloud_collider(comm, source, *shape_, input_.points, input_.places, input_.first));

  std::vector<Vec3> inner;
  for (Index cell = 0; cell < shape_->cut().size(); ++cell) {
    for (const CutBody::Point& point : shape_->body().quadrature(cell, 2, false))
      inner.push_back(point.position);
  }
  std::vector<KernelFix> fixes;
  fixes.reserve(spec.fixes.size());
  for (const FixSpec& fix : spec.fixes) fixes.push_back(select_fix(fix, inner));
  const CornerGraph corners(shape_->cut());
  Rkpm::Definition definition = place_kernels(shape_->cut(), corners);
  add_fixes(comm, corners, inner, fixes, definition);
  place_sites(definition.fix_distances);
  for (const LoadSpec& load : spec.loads) select_load(load);
  add_probes();
  points = points_;
  input_ = {};

  kernel_pieces_ = kernel_pieces(definition, corners);
  kernels_asked = shape_->kernels();
  kernel_count = static_cast<Index>(kernel_pieces_.size());
  kernels_.emplace(comm, std::move(definition), sites_, kernel_pieces_);
  for (size_t fix = 0; fix < fixes.size(); ++fix) fixed_functions.push_back(kernels_->held_by(fix));
}

// A file's cells are kept for the result. A box is shown as the cloud of its nodes.
void CloudBody::choose_shown(const Source& source, Index most) {
  if (source.kind == SourceKind::box)
    slice_ = distribute_slices(comm, {.nodes = source.volume.nodes});
  if (source.kind == SourceKind::mesh) slice_ = distribute_slices(comm, source.volume);
  if (source.kind == SourceKind::surface) slice_ = distribute_slices(comm, source.triangles);
  input_.points = original.splats ? original.points : slice_.points;
  const auto counts = comm.concatenate(std::vector{std::ssize(input_.points)});
  input_.first = std::reduce(counts.begin(), counts.begin() + comm.rank());
  input_count = std::reduce(counts.begin(), counts.end());

  const std::int64_t shown =
      original.splats ? std::min<std::int64_t>(input_count, most) : input_count;
  const bool has_cells = slice_.total_cells > 0;
  for (Index i = 0; i < std::ssize(input_.points); ++i) {
    const std::int64_t number = (input_.first + i) * shown / input_count;
    if (number == (input_.first + i + 1) * shown / input_count) continue;
    points_.push_back(input_.points[inputs_.emplace_back(i)]);
    if (!has_cells) slice_.connectivity.push_back(static_cast<Index>(number));
  }
  slice_.points = points_;
  slice_.total_points = static_cast<Index>(shown);
  if (!has_cells) slice_.total_cells = slice_.total_points;
  owned_points = static_cast<Index>(points_.size());
}

bool CloudBody::is_floater(Index input) const {
  return input_.places[input].distance > floater_distance(shape_->cut());
}

void CloudBody::choose_outline() {
  input_.places.reserve(input_.points.size());
  for (const Vec3& point : input_.points) {
    input_.places.push_back(finder_->find(point));
    floaters += is_floater(static_cast<Index>(input_.places.size()) - 1) ? 1 : 0;
  }
  floaters = comm.count(floaters);
  const double area = std::pow(shape_->cut().grid.spacing.maxCoeff() / 2, 2);
  for (const Index input :
       outline_points(comm, shape_->cut(), input_.points, input_.places, input_.first)) {
    const auto shown = std::span(inputs_).first(owned_points);
    auto point = static_cast<Index>(std::ranges::lower_bound(shown, input) - shown.begin());
    if (point == owned_points || shown[point] != input) {
      point = static_cast<Index>(points_.size());
      points_.push_back(input_.points[inputs_.emplace_back(input)]);
    }
    watched.push_back(point);
    if (!is_floater(input)) surface.push_back({point, points_[point], area});
  }
}

void CloudBody::share_out(const Surface& collider) {
  std::vector<Index> order(collider.vertices.size());
  std::iota(order.begin(), order.end(), 0);
  sort_by_bisection(order, collider.vertices, comm.size());
  collider_.names.assign(
      order.begin() + part_start(std::ssize(order), comm.rank(), comm.size()),
      order.begin() + part_start(std::ssize(order), comm.rank() + 1, comm.size()));
  std::ranges::sort(collider_.names);
  for (const Index name : collider_.names) {
    collider_.points.push_back(static_cast<Index>(points_.size()));
    points_.push_back(collider.vertices[name]);
  }
  for (const auto& corners : collider.triangles) {
    if (std::ranges::binary_search(collider_.names, corners[0]))
      std::ranges::copy(corners, std::back_inserter(collider_.facets));
  }
}

std::vector<Vec3> CloudBody::pickable_points() const {
  std::vector<Vec3> pickable;
  for (Index i = 0; i < std::ssize(input_.points); ++i) {
    if (!is_floater(i)) pickable.push_back(input_.points[i]);
  }
  return pickable;
}

// A ramp is steep at its foot, and a fix's border runs through cells, so those get more sites.
void CloudBody::place_sites(const Matrix& fix_distances) {
  const CutBody& body = shape_->body();
  for (Index cell = 0; cell < body.cut.size(); ++cell) {
    const Eigen::ArrayXXd distances = fix_distances(Eigen::all, body.cut.cells[cell].corners);
    const bool is_on_ramp =
        (distances.rowwise().minCoeff() < 0.5 && distances.rowwise().maxCoeff() > 0).any();
    std::int64_t key = std::int64_t{Kernels::kKeysPerCell} * cell;
    for (const auto& [position, share] :
         body.quadrature(cell, is_on_ramp ? 3 : 2, spec.samples_at_random)) {
      sites_.push_back({position, share, 0, key++});
      site_positions_.push_back(position);
    }
  }
  const auto materials_at = [&](std::span<const Vec3> places, bool is_physical) {
    return assign_materials(
        shape_->groups(), static_cast<Index>(places.size()),
        [&](const Region& where) { return shape_->covers(where, places); }, is_physical);
  };
  for (size_t s = 0; const int material : materials_at(site_positions_, true)) {
    sites_[s].material = material;
    volume += sites_[s].volume;
    mass += sites_[s++].volume * materials[material].density;
  }
  sites = FieldOn::points;
  site_materials = materials_at(slice_.points, false);
}

KernelFix CloudBody::select_fix(const FixSpec& fix, std::span<const Vec3> inner) {
  const Region where = region(fix.where, shape_->groups());
  KernelFix held{.is_total = fix.is_total(3)};
  if (where.group() == nullptr)
    held.contains = [where](const Vec3& p) { return where.contains(p); };
  std::vector<bool> is_held(input_.points.size());
  comm.together([&] {
    for (Index i = 0; i < std::ssize(is_held); ++i) {
      is_held[i] = !is_floater(i) && (held.contains ? held.contains(input_.points[i])
                                                    : std::ranges::binary_search(
                                                          where.group()->nodes, input_.first + i));
      if (!is_held[i]) continue;
      const Anchor& anchor = input_.places[i].anchor;
      held.anchors.push_back(anchor);
      if (anchor.position != input_.points[i]) held.carriers.push_back(anchor);
    }
    if (!comm.is_root()) return;
    for (const Vec3& point : shape_->boundary_points_in(where))
      held.anchors.push_back(finder_->find(point).anchor);

    for (Index k = 0; const bool is_covered : shape_->covers(where, inner)) {
      if (is_covered) held.anchors.push_back({inner[k], k / 8});
      ++k;
    }
    for (const auto& [position, normal, cell] : shape_->cut().marks) {
      if (held.contains && held.contains(position)) held.anchors.push_back({position, cell});
    }
  });
  require_selection(comm.count(std::ssize(held.anchors)), fix.where,
                    fmt::format("fix '{}' selects no point", fix.name));
  fix_counts.push_back(comm.count(std::ranges::count(is_held, true)));
  std::vector<Index>& selected = fixed_points.emplace_back();
  for (Index point = 0; point < std::ssize(inputs_); ++point) {
    if (is_held[inputs_[point]]) selected.push_back(point);
  }
  return held;
}

void CloudBody::select_load(const LoadSpec& load) {
  const Region where = region(load.where, shape_->groups());
  const bool on_volume = load.kind == LoadSpec::Kind::acceleration;
  Loaded& loaded = loaded_.emplace_back();
  std::int64_t count = 0;
  comm.together([&] {
    if (on_volume) {
      loaded.sites = shape_->covers(where, site_positions_);
      count = std::ranges::count(shape_->covers(where, input_.points), true);
    } else if (comm.is_root()) {
      loaded.triangles = shape_->triangles_in(where);
      std::vector<Index> numbers = loaded.triangles.connectivity;
      sort_unique(numbers);
      for (Index& corner : loaded.triangles.connectivity)
        corner = static_cast<Index>(std::ssize(points_) +
                                    (std::ranges::lower_bound(numbers, corner) - numbers.begin()));
      for (const Index number : numbers) points_.push_back(shape_->hull().points[number]);
      count = std::ssize(numbers);
    }
  });
  load_counts.push_back(comm.count(count));
  require_selection(on_volume ? std::ranges::count(loaded.sites, true) : load_counts.back(),
                    load.where,
                    fmt::format("load '{}' selects {}", load.name,
                                on_volume ? "nothing" : "no boundary facet with all its corners"));
}

void CloudBody::add_probes() {
  for (const ProbeSpec& described : spec.probes) {
    const Vec3 position = scope.constant(described.at);
    require_probe_inside(described, finder_->find(position).distance,
                         floater_distance(shape_->cut()));
    Probe& probe = probes.emplace_back(Probe{described.name});
    if (!comm.is_root()) continue;
    probe.weights.emplace_back(points_.size(), 1.0);
    points_.push_back(position);
  }
}

std::unique_ptr<Space> CloudBody::full_space(const FullOrder& options) const {
  return std::make_unique<KernelSpace>(*kernels_,
                                       options.passes_patch_test
                                           ? corrected_gradients(*kernels_, shape_->hull())
                                           : std::vector<Matrix>(),
                                       materials, options.mass, options.linear);
}

std::unique_ptr<Points> CloudBody::full_points(Space& space) const {
  return std::make_unique<KernelPoints>(dynamic_cast<KernelSpace&>(space), points);
}

std::unique_ptr<Kernels> CloudBody::whole_kernels() const {
  return std::make_unique<Kernels>(Comm(MPI_COMM_SELF), kernels_->rkpm().definition(), sites_,
                                   kernel_pieces_);
}

Skin CloudBody::skin(const Weights& weights, const AffineFrame& frame) const {
  return skin_of(kernels_->rkpm(), points, kernels_->in_kernel_order(weights.coefficients), frame);
}

std::unique_ptr<Term> CloudBody::load(size_t number, const Space& space, const Points& moved,
                                      Index unknowns) const {
  const LoadSpec& described = spec.loads[number];
  if (described.kind != LoadSpec::Kind::acceleration) {
    return surface_load(
        described,
        SurfacePatch(3, points, static_cast<Index>(points.size()), loaded_[number].triangles),
        moved, unknowns);
  }
  const auto integral =
      [&space, &is_loaded = loaded_[number].sites,
       places = std::make_shared<Neighbours>(site_positions_)](const VectorField& field) {
        return space.weigh([&](const Vec3& rest) -> Vec3 {
          return is_loaded[places->nearest(rest)] ? field(rest) : Vec3::Zero();
        });
      };
  return std::make_unique<DeadLoad>(integral, scope.field(described.vector, described.during),
                                    unknowns);
}

void CloudBody::store(ResultWriter& writer, const std::string& group,
                      const SkinningBasis* basis) const {
  store_original(writer, group, original, input_count == slice_.total_points);
  store_kernels(writer, group, kernels_->rkpm().definition());
  if (basis != nullptr)
    store_shared(writer, group + "/weights",
                 kernels_->in_kernel_order(basis->weights().coefficients).transpose());
}

void CloudBody::store_state(ResultWriter& writer, const std::string& group,
                            ConstVectorView x) const {
  store_shared(writer, group + "/coefficients",
               kernels_->in_kernel_order(by_function(x, 3).transpose()).transpose());
}

std::vector<Field> CloudBody::constant_fields() const {
  if (!original.splats) return {};
  Field color{"color", 3};
  Field radius{"radius", 1};
  for (const Index input : std::span(inputs_).first(owned_points)) {
    const Splat& splat = original.splats->items[input];
    for (const float channel : splat.color)
      color.values.push_back(std::round(255 * std::clamp(channel, 0.0F, 1.0F)));
    radius.values.push_back(splat.scale.sum() - splat.scale.maxCoeff() - splat.scale.minCoeff());
  }
  return {color, radius};
}

std::vector<Body::MarkedPoint> CloudBody::boundary_triangles() const {
  if (!comm.is_root()) return {};
  std::vector<MarkedPoint> marked;
  for (const Vec3& point : shape_->hull().points) {
    const Vector distances =
        fix_distances_at(kernels_->rkpm().definition(), finder_->find(point).anchor);
    marked.push_back({point, (distances.array() < kOnFix).any()});
  }
  std::vector<MarkedPoint> corners;
  for (const Index number : shape_->hull().triangles.connectivity)
    corners.push_back(marked[number]);
  return corners;
}

}  // namespace pliant
