#include "scene/cloud_body.hpp"

#include <numeric>

#include "base/error.hpp"
#include "geometry/partition.hpp"
#include "scene/cloud_collider.hpp"
#include "scene/copies.hpp"
#include "scene/stored/stored_copy.hpp"
#include "scene/stored/stored_kernels.hpp"
#include "scene/stored/stored_original.hpp"
#include "space/kernels/corrected_gradients.hpp"
#include "space/kernels/kernel_space.hpp"
#include "space/kernels/placement.hpp"
#include "space/moved_table.hpp"

namespace pliant {

CloudBody::CloudBody(const Comm& ranks, const Case& whole, const BodySpec& described, Source source)
    : Body(ranks, described, std::move(source.original)), shared_(std::make_shared<Shared>()) {
  if (comm.any(source.volume.dimension == 2)) {
    throw InputError(spec.place,
                     fmt::format("body '{}' is in 2D, and rkpm needs a solid", spec.name),
                     "set method = \"fem\"");
  }
  const Timed timed(basis_seconds);
  shared_->finder.emplace(shared_->shape.emplace(comm, source, spec.kernels).cut());
  choose_shown(source, whole.output.max_points);
  const Mesh& cells = source.kind == SourceKind::surface ? source.triangles : source.volume;
  CellKind shown = kVertexCell;
  if (source.kind == SourceKind::mesh || source.kind == SourceKind::surface)
    shown = simplex_cell(cells.dimension, cells.order);
  comm.broadcast_value(shown);
  describe_as(whole, comm.merge(original.splats ? bounds_of(original.points) : used_bounds(cells)),
              {spec.name, "rkpm", 3, shown});
  choose_outline();
  if (whole.needs_collider) share_out(cloud_collider(comm, source, shape(), shared_->input));

  const std::vector<Vec3> inner = inner_points();
  std::vector<KernelFix> fixes;
  fixes.reserve(spec.fixes.size());
  for (const FixSpec& fix : spec.fixes) fixes.push_back(select_fix(fix, inner));
  const CornerGraph corners(shape().cut());
  Rkpm::Definition definition = place_kernels(shape().cut(), corners);
  add_fixes(comm, corners, inner, fixes, definition);
  place_sites(definition.fix_distances);
  add_own_points();
  shared_->is_repeated = is_repeated(whole, spec);
  if (shared_->is_repeated) {
    shared_->fixes = std::move(fixes);
  } else {
    shared_->input = {};
  }

  shared_->kernel_pieces = kernel_pieces(definition, corners);
  kernels_asked = shape().kernels();
  kernel_count = static_cast<Index>(shared_->kernel_pieces.size());
  kernels_.emplace(comm, std::move(definition), shared_->sites, shared_->kernel_pieces);
  for (size_t fix = 0; fix < spec.fixes.size(); ++fix)
    fixed_functions.push_back(kernels_->held_by(fix));
}

CloudBody::CloudBody(const CloudBody& model, const Case& whole, const BodySpec& described,
                     const Eigen::Affine3d& similarity)
    : Body(model.comm, described, model.original.moved(similarity)),
      shared_(model.shared_),
      slice_(model.slice_) {
  const Timed timed(basis_seconds);
  from_first = similarity;
  Bounds box;
  for (const Vec3& point : *model.footing.points)
    box.extend(similarity * (model.footing.placement * point));
  describe_as(whole, comm.merge(box), {spec.name, "rkpm", 3, model.header.cell});
  if (!has_fixes_like(model) || !selects_as_the_first()) return;
  first = &model;

  const double scale = scale_of(similarity);
  volume = std::pow(scale, 3) * model.volume;
  mass = std::pow(scale, 3) * model.mass;
  input_count = model.input_count;
  floaters = model.floaters;
  kernels_asked = model.kernels_asked;
  kernel_count = model.kernel_count;
  owned_points = model.owned_points;
  watched = model.watched;
  fixed_functions = model.fixed_functions;
  sites = model.sites;
  site_materials = model.site_materials;
  for (Vec3& point : slice_.points) point = similarity * point;
  for (const auto& [point, rest, area] : model.surface)
    surface.push_back({point, similarity * rest, scale * scale * area});
  add_own_points();
  kernels_.emplace(*model.kernels_, similarity);
}

std::unique_ptr<Body> CloudBody::copy(const Case& whole, const BodySpec& described,
                                      const Eigen::Affine3d& similarity) const {
  return std::unique_ptr<Body>(new CloudBody(*this, whole, described, similarity));
}

bool CloudBody::selects_as_the_first() {
  bool is_same = std::ranges::equal(materials_at(shared_->site_positions, true), shared_->sites, {},
                                    {}, &Site::material);
  const std::vector<Vec3> inner = spec.fixes.empty() ? std::vector<Vec3>() : inner_points();
  for (size_t f = 0; const FixSpec& fix : spec.fixes) {
    is_same &= std::ranges::equal(
        select_fix(fix, inner).anchors, shared_->fixes[f++].anchors,
        [](const Anchor& a, const Anchor& b) { return a.position == b.position; });
  }
  return !comm.any(!is_same);
}

void CloudBody::add_own_points() {
  for (const LoadSpec& load : spec.loads) select_load(load);
  add_probes();
  points_.reserve(shared_->points.size());
  for (const Vec3& point : shared_->points) points_.emplace_back(from_first * point);
  points = points_;
}

// A file's cells are kept for the result. A box is shown as the cloud of its nodes.
void CloudBody::choose_shown(const Source& source, Index most) {
  if (source.kind == SourceKind::box)
    slice_ = distribute_slices(comm, {.nodes = source.volume.nodes});
  if (source.kind == SourceKind::mesh) slice_ = distribute_slices(comm, source.volume);
  if (source.kind == SourceKind::surface) slice_ = distribute_slices(comm, source.triangles);
  shared_->input.points = original.splats ? original.points : slice_.points;
  shared_->input.first = comm.count_before(std::ssize(shared_->input.points));
  input_count = comm.count(std::ssize(shared_->input.points));

  const std::int64_t shown =
      original.splats ? std::min<std::int64_t>(input_count, most) : input_count;
  const bool has_cells = slice_.total_cells > 0;
  for (Index i = 0; i < std::ssize(shared_->input.points); ++i) {
    const std::int64_t number = (shared_->input.first + i) * shown / input_count;
    if (number == (shared_->input.first + i + 1) * shown / input_count) continue;
    shared_->points.push_back(shared_->input.points[shared_->inputs.emplace_back(i)]);
    if (!has_cells) slice_.connectivity.push_back(static_cast<Index>(number));
  }
  slice_.points = shared_->points;
  slice_.total_points = static_cast<Index>(shown);
  if (!has_cells) slice_.total_cells = slice_.total_points;
  owned_points = static_cast<Index>(shared_->points.size());
}

bool CloudBody::is_floater(Index input) const {
  return shared_->input.places[input].distance > floater_distance(shape().cut());
}

void CloudBody::choose_outline() {
  shared_->input.places.reserve(shared_->input.points.size());
  for (const Vec3& point : shared_->input.points) {
    shared_->input.places.push_back(shared_->finder->find(point));
    floaters += is_floater(static_cast<Index>(shared_->input.places.size()) - 1) ? 1 : 0;
  }
  floaters = comm.count(floaters);
  const double area = std::pow(shape().cut().grid.spacing.maxCoeff() / 2, 2);
  for (const Index input : outline_points(comm, shape().cut(), shared_->input)) {
    const auto shown = std::span(shared_->inputs).first(owned_points);
    auto point = static_cast<Index>(std::ranges::lower_bound(shown, input) - shown.begin());
    if (point == owned_points || shown[point] != input) {
      point = static_cast<Index>(shared_->points.size());
      shared_->points.push_back(shared_->input.points[shared_->inputs.emplace_back(input)]);
    }
    watched.push_back(point);
    if (!is_floater(input)) surface.push_back({point, shared_->points[point], area});
  }
}

void CloudBody::share_out(const Surface& collider) {
  std::vector<Index> order(collider.vertices.size());
  std::iota(order.begin(), order.end(), 0);
  sort_by_bisection(order, collider.vertices, comm.size());
  shared_->collider.names.assign(
      order.begin() + part_start(std::ssize(order), comm.rank(), comm.size()),
      order.begin() + part_start(std::ssize(order), comm.rank() + 1, comm.size()));
  std::ranges::sort(shared_->collider.names);
  for (const Index name : shared_->collider.names) {
    shared_->collider.points.push_back(static_cast<Index>(shared_->points.size()));
    shared_->points.push_back(collider.vertices[name]);
  }
  for (const auto& corners : collider.triangles) {
    if (std::ranges::binary_search(shared_->collider.names, corners[0]))
      std::ranges::copy(corners, std::back_inserter(shared_->collider.facets));
  }
}

// A ramp is steep at its foot, and a fix's border runs through cells, so those get more sites.
void CloudBody::place_sites(const Matrix& fix_distances) {
  const CutBody& body = shape().body();
  for (Index cell = 0; cell < body.cut.size(); ++cell) {
    const Eigen::ArrayXXd distances = fix_distances(Eigen::all, body.cut.cells[cell].corners);
    const bool is_on_ramp =
        (distances.rowwise().minCoeff() < 0.5 && distances.rowwise().maxCoeff() > 0).any();
    std::int64_t key = std::int64_t{Kernels::kKeysPerCell} * cell;
    for (const auto& [position, share] :
         body.quadrature(cell, is_on_ramp ? 3 : 2, spec.samples_at_random)) {
      shared_->sites.push_back({position, share, 0, key++});
      shared_->site_positions.push_back(position);
    }
  }
  for (size_t s = 0; const int material : materials_at(shared_->site_positions, true)) {
    shared_->sites[s].material = material;
    volume += shared_->sites[s].volume;
    mass += shared_->sites[s++].volume * materials[material].density;
  }
  sites = FieldOn::points;
  site_materials = materials_at(slice_.points, false);
}

std::vector<int> CloudBody::materials_at(std::span<const Vec3> places, bool is_physical) const {
  return assign_materials(
      shape().groups(), static_cast<Index>(places.size()),
      [&](const Region& where) { return shape().covers(shared_region(where), places); },
      is_physical);
}

std::vector<Vec3> CloudBody::inner_points() const {
  std::vector<Vec3> inner;
  for (Index cell = 0; cell < shape().cut().size(); ++cell) {
    for (const CutBody::Point& point : shape().body().quadrature(cell, 2, false))
      inner.push_back(point.position);
  }
  return inner;
}

std::unique_ptr<Space> CloudBody::full_space(const FullOrder& options) const {
  std::vector<Matrix> gradients;
  if (options.passes_patch_test) {
    if (!comm.any(!shared_->gradients.empty())) {
      const auto& kernels =
          dynamic_cast<const Kernels&>(first != nullptr ? first->shapes() : shapes());
      shared_->gradients = corrected_gradients(kernels, shape().hull());
    }
    gradients = shared_->is_repeated ? shared_->gradients : std::exchange(shared_->gradients, {});
  }
  return std::make_unique<KernelSpace>(*kernels_, std::move(gradients), materials, options.mass,
                                       options.linear);
}

std::unique_ptr<Points> CloudBody::full_points(Space& space) const {
  return std::make_unique<KernelPoints>(dynamic_cast<KernelSpace&>(space),
                                        std::span(shared_->points).first(points.size()));
}

std::unique_ptr<Kernels> CloudBody::whole_kernels() const {
  return std::make_unique<Kernels>(Comm(MPI_COMM_SELF), kernels_->rkpm().definition(),
                                   shared_->sites, shared_->kernel_pieces);
}

Skin CloudBody::skin(const Weights& weights, const AffineFrame& frame) const {
  return skin_of(kernels_->rkpm(), shared_->points, kernels_->in_kernel_order(weights.coefficients),
                 frame)
      .moved(from_first, static_cast<Index>(points.size()));
}

void CloudBody::store(ResultWriter& writer, const std::string& group,
                      const SkinningBasis* basis) const {
  store_original(writer, group, original, input_count == slice_.total_points);
  store_kernels(writer, group, kernels_->rkpm().definition());
  if (first != nullptr) store_copy_map(writer, group, from_first);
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
  Field sizes{"radius", 1};
  for (const Index input : std::span(shared_->inputs).first(owned_points)) {
    const Splat& splat = original.splats->items[input];
    for (const float channel : splat.color)
      color.values.push_back(std::round(255 * std::clamp(channel, 0.0F, 1.0F)));
    sizes.values.push_back(splat.scale.sum() - splat.scale.maxCoeff() - splat.scale.minCoeff());
  }
  return {color, sizes};
}

std::vector<Body::MarkedPoint> CloudBody::boundary_triangles() const {
  if (!comm.is_root()) return {};
  std::vector<MarkedPoint> marked;
  for (const Vec3& point : shape().hull().points) {
    const Vector distances =
        fix_distances_at(kernels_->rkpm().definition(), shared_->finder->find(point).anchor);
    marked.push_back({from_first * point, (distances.array() < kOnFix).any()});
  }
  std::vector<MarkedPoint> corners;
  for (const Index number : shape().hull().triangles.connectivity)
    corners.push_back(marked[number]);
  return corners;
}

}  // namespace pliant
