#include "scene/mesh_body.hpp"

#include <numeric>

#include "base/error.hpp"
#include "base/heap.hpp"
#include "base/sort_unique.hpp"
#include "geometry/locate.hpp"
#include "scene/stored/stored_copy.hpp"
#include "scene/stored/stored_original.hpp"
#include "scene/straight_facets.hpp"
#include "space/lagrange.hpp"

namespace pliant {

MeshBody::MeshBody(const Comm& ranks, const Case& whole, const BodySpec& described, MeshPiece piece,
                   Index input_nodes, Original carried)
    : Body(ranks, described, std::move(carried)),
      input_nodes_(input_nodes),
      node_places_(comm, static_cast<Index>(piece.slice.points.size()),
                   std::span(piece.input_nodes).first(piece.owned_nodes)),
      cell_places_(
          comm, static_cast<Index>(piece.slice.connectivity.size() / piece.mesh.nodes_per_cell()),
          std::span(piece.input_cells).first(piece.owned_cells)) {
  const Mesh& mesh = piece.mesh;
  // A scan's bounds are its own, so that a case means the same for either method.
  describe_as(whole, comm.merge(bounds_of(original.splats ? original.points : mesh.nodes)),
              {spec.name, "fem", mesh.dimension, simplex_cell(mesh.dimension, mesh.order)});
  std::vector<int> material_of = assign_materials(
      mesh.groups, mesh.cell_count(),
      [&](const Region& where) {
        std::vector<bool> inside(mesh.cell_count());
        for (Index cell = 0; cell < mesh.cell_count(); ++cell)
          inside[cell] = where.has_cell(mesh, cell);
        return inside;
      },
      true);
  site_materials.assign(material_of.begin(), material_of.begin() + piece.owned_cells);
  owned_points = piece.owned_nodes;
  input_count = original.splats ? comm.count(original.splats->size()) : input_nodes;
  for (Index node = 0; node < owned_points; ++node) {
    if (piece.input_nodes[node] < input_nodes) watched.push_back(node);
  }
  points = elements_.emplace(comm, std::move(piece), std::move(material_of)).nodes();
  measure();
  find_surface();
  for (const FixSpec& fix : spec.fixes) select_fix(fix);
  fixed_functions = fixed_points;
  for (const LoadSpec& load : spec.loads) select_load(load);
  locate_probes();
}

// The ranks keep their pieces, so the functions keep their numbers.
std::unique_ptr<Body> MeshBody::copy(const Case& whole, const BodySpec& described,
                                     const Eigen::Affine3d& similarity) const {
  MeshPiece moved = piece();
  for (auto* nodes : {&moved.mesh.nodes, &moved.slice.points}) {
    for (Vec3& node : *nodes) node = similarity * node;
  }
  auto body = std::make_unique<MeshBody>(comm, whole, described, std::move(moved), input_nodes_,
                                         original.moved(similarity));
  if (comm.any(!body->has_fixes_like(*this) || body->fixed_functions != fixed_functions ||
               body->site_materials != site_materials))
    return body;
  body->first = this;
  body->from_first = similarity;
  return body;
}

void MeshBody::measure() {
  comm.together([&] {
    const Index cell = elements_->tangled_cell();
    if (cell < 0) return;
    throw InputError(spec.file,
                     fmt::format("the curved edges of the cell at {} turn it inside out",
                                 describe(cell_centre(piece().mesh, cell))),
                     "untangle the mesh (Gmsh: Mesh.HighOrderOptimize), or set order = 1");
  });
  for (Index c = 0; c < piece().owned_cells; ++c) {
    const double cell_volume = elements_->volume(c);
    volume += cell_volume;
    mass += cell_volume * materials[site_materials[c]].density;
  }
  volume = comm.sum(volume);
  mass = comm.sum(mass);
}

void MeshBody::find_surface() {
  std::vector<Index> all(piece().boundary.size());
  std::iota(all.begin(), all.end(), 0);
  const SurfacePatch patch(*elements_, all);
  for (Index k = 0; const double area : patch.nodal_areas()) {
    surface.push_back({patch.nodes[k], patch.rest[k], area});
    ++k;
  }
}

void MeshBody::select_fix(const FixSpec& fix) {
  const Region where = region(fix.where, piece().mesh.groups);
  std::vector<bool> inside;
  comm.together([&] { inside = where.nodes_in(piece().mesh); });
  std::vector<double> held(inside.begin(), inside.end());
  if (where.group() == nullptr) {  // on a curved facet, the edge nodes may fail the predicate
    for (const Index f : where.facets_in(piece().boundary, dimension(), inside, false)) {
      for (const Index node : piece().boundary[f]) held[node] = 1;
    }
  }
  elements_->layout().update_ghosts(held.data(), 1);
  std::vector<Index>& nodes = fixed_points.emplace_back();
  for (Index node = 0; node < std::ssize(held); ++node) {
    if (held[node] != 0) nodes.push_back(node);
  }
  fix_counts.push_back(comm.count(std::ranges::lower_bound(nodes, owned_points) - nodes.begin()));
  require_selection(fix_counts.back(), fix.where,
                    fmt::format("fix '{}' selects no node", fix.name));
}

void MeshBody::select_load(const LoadSpec& load) {
  const Mesh& mesh = piece().mesh;
  const Region where = region(load.where, mesh.groups);
  const bool on_cells = load.kind == LoadSpec::Kind::acceleration;
  const bool by_list = comm.any(where.group() != nullptr && !where.group()->facets.empty());
  std::vector<Index>& items = loaded_.emplace_back();
  comm.together([&] {
    if (!on_cells)
      items = where.facets_in(piece().boundary, dimension(), where.nodes_in(mesh), by_list);
    for (Index c = 0; on_cells && c < mesh.cell_count(); ++c) {
      if (where.has_cell(mesh, c)) items.push_back(c);
    }
  });
  std::vector<bool> is_loaded(mesh.nodes.size());
  for (const Index item : items) {
    for (const Index node : on_cells ? mesh.cell(item) : piece().boundary[item])
      is_loaded[node] = true;
  }
  load_counts.push_back(
      comm.count(std::count(is_loaded.begin(), is_loaded.begin() + owned_points, true)));
  require_selection(load_counts.back(), load.where,
                    fmt::format("load '{}' selects no {}", load.name,
                                on_cells ? "cell" : "boundary facet with all its corners"));
}

void MeshBody::locate_probes() {
  std::vector<Vec3> positions;
  for (const ProbeSpec& probe : spec.probes) positions.push_back(scope.constant(probe.at));
  // A point of a curved surface may lie a little outside its mesh.
  const double cell_size = std::pow(volume / slice().total_cells, 1.0 / dimension());
  for (size_t k = 0; const Location& at : locate(piece().mesh, piece().owned_cells, positions)) {
    const double distance = comm.min(at.distance);
    require_probe_inside(spec.probes[k], distance, std::min(cell_size, 0.02 * size()));
    Probe& probe = probes.emplace_back(Probe{spec.probes[k++].name});
    if (comm.min(at.distance == distance ? comm.rank() : comm.size()) != comm.rank()) continue;
    for (int a = 0; const Index node : piece().mesh.cell(at.cell))
      probe.weights.emplace_back(node, at.weights[a++]);
  }
}

std::unique_ptr<Space> MeshBody::full_space(const FullOrder& options) const {
  return std::make_unique<LagrangeSpace>(*elements_, materials,
                                         LagrangeSpace::Options{options.mass, options.linear});
}

Skin MeshBody::skin(const Weights& weights, const AffineFrame& frame) const {
  if (first != nullptr) return first->skin(weights, frame);
  return {frame, points, {points.begin(), points.end()}, weights.coefficients.transpose()};
}

std::unique_ptr<Term> MeshBody::load(size_t number, const Space& space, const Points& moved,
                                     Index unknowns) const {
  const LoadSpec& described = spec.loads[number];
  const std::vector<Index>& items = loaded_[number];
  if (described.kind != LoadSpec::Kind::acceleration)
    return surface_load(described, SurfacePatch(*elements_, items), moved, unknowns);
  DeadLoad::Integral integral = [&space](const VectorField& field) { return space.weigh(field); };
  if (!described.where.is_everything()) {
    integral = [this, &items, &moved, unknowns](const VectorField& field) {
      std::vector<Index> owned(owned_points);
      std::iota(owned.begin(), owned.end(), 0);
      Vector load = Vector::Zero(unknowns);
      moved.add_forces(owned, nodal_weights(*elements_, materials, items, field), load);
      return load;
    };
  }
  return std::make_unique<DeadLoad>(integral, scope.field(described.vector, described.during),
                                    unknowns);
}

std::vector<double> MeshBody::to_slice(FieldOn on, std::vector<double> values, int width) const {
  const size_t rows = on == FieldOn::points ? slice().points.size()
                                            : slice().connectivity.size() / header.cell.nodes;
  if (values.size() > 500'000) release_heap();  // a frame's fields are the peak of a large run
  const size_t owned = values.size() / width;
  values.resize(std::max(owned, rows) * width);
  // A column at a time: PETSc keeps its buffers, and most values go to another rank.
  for (int k = 0; k < width; ++k) {
    const Vector from = Matrix::Map(values.data(), width, owned).row(k);
    Vector to = Vector::Zero(rows);
    (on == FieldOn::points ? node_places_ : cell_places_).to_roots(from.data(), to.data(), 1);
    Matrix::Map(values.data(), width, rows).row(k) = to;
  }
  values.resize(rows * width);
  return values;
}

void MeshBody::store(ResultWriter& writer, const std::string& group,
                     const SkinningBasis* basis) const {
  store_original(writer, group, original, false);
  if (basis == nullptr) return;
  if (first != nullptr) store_copy_map(writer, group, from_first);
  const Matrix by_node = basis->weights().coefficients.topRows(owned_points).transpose();
  const int width = static_cast<int>(by_node.rows());
  writer.append_rows(
      group + "/weights", width,
      to_slice(FieldOn::points, {by_node.data(), by_node.data() + by_node.size()}, width));
}

BoundaryShare MeshBody::boundary_share() const {
  BoundaryShare share;
  const Facets& boundary = piece().boundary;
  std::ranges::copy_if(boundary.connectivity, std::back_inserter(share.points),
                       [&](Index node) { return node < owned_points; });
  sort_unique(share.points);
  for (const Index node : share.points) share.names.push_back(piece().input_nodes[node]);
  for (Index f = 0; f < boundary.size(); ++f) {
    if (boundary[f][0] >= owned_points) continue;
    for (const Index node : straight_facets(boundary[f], dimension()))
      share.facets.push_back(piece().input_nodes[node]);
  }
  return share;
}

std::vector<Body::MarkedPoint> MeshBody::boundary_triangles() const {
  const std::vector<bool> is_held = fixed_at_any_time();
  std::vector<MarkedPoint> corners;
  const bool is_flat = dimension() == 2;
  for (Index f = 0; f < (is_flat ? piece().mesh.cell_count() : piece().boundary.size()); ++f) {
    const auto nodes = (is_flat ? piece().mesh.cell(f) : piece().boundary[f]).first(3);
    for (size_t k = 0; k < 3 && nodes[0] < owned_points; ++k)
      corners.push_back({points[nodes[k]], is_held[nodes[k]]});
  }
  return corners;
}

}  // namespace pliant
