// How the fixes and the loads of a case act on a shell or a rod.
#include <numbers>
#include <numeric>

#include "base/error.hpp"
#include "geometry/meshing/surface_edges.hpp"
#include "scene/thin/thin_body.hpp"
#include "scene/thin/thin_selection.hpp"

namespace pliant {
namespace {

bool clamps(const FixSpec& fix) {
  return fix.clamp.value_or(std::string("xyz").find_first_not_of(fix.axes) == std::string::npos);
}

// Of an ellipse, by Ramanujan's formula.
double perimeter(double a, double b) {
  return std::numbers::pi * (3 * (a + b) - std::sqrt((3 * a + b) * (a + 3 * b)));
}

// An acceleration's, whose extents are masses.
Spread spread_by_mass(const ThinMesh& whole, const CrossSection& section,
                      std::span<const Material> materials, std::span<const int> material_of,
                      const Region& where) {
  Spread spread{.cells = selected_cells(whole, where),
                .extents = std::vector<double>(whole.nodes.size())};
  for (size_t c = 0; c < whole.cells.size(); ++c) {
    if (!spread.cells[c]) continue;
    const double cell_mass =
        materials[material_of[c]].density * section.size() * whole.extent(whole.cells[c]);
    for (const Index corner : whole.corners_of(whole.cells[c]))
      spread.extents[corner] += cell_mass / whole.corners;
  }
  return spread;
}

int least_dimension_of(LoadSpec::Kind kind, const ThinMesh& whole) {
  using enum LoadSpec::Kind;
  if (kind == pressure) return 2;
  return whole.is_shell() && (kind == moment || kind == traction) ? 1 : 0;
}

// From a node's extent to its share of the load's vector.
double weight_per_extent(LoadSpec::Kind kind, const ThinMesh& whole, const CrossSection& section,
                         const Spread& spread) {
  if (kind == LoadSpec::Kind::acceleration) return 1;
  if (kind == LoadSpec::Kind::force)
    return 1 / std::reduce(spread.extents.begin(), spread.extents.end());
  // A traction acts on the section where the body ends, and else on its outside.
  if (spread.dimension < whole.corners - 1) return section.size();
  return whole.is_shell() ? 1 : perimeter(section.reach.y(), section.reach.z());
}

}  // namespace

void ThinBody::select_fix(const ThinSource& source, const FixSpec& fix) {
  std::vector<bool> held = selected_vertices(source.mesh, region(fix.where, source.groups));
  fix_counts.push_back(std::ranges::count(held, true));
  require_selection(fix_counts.back(), fix.where,
                    fmt::format("fix '{}' selects no node", fix.name));
  if (clamps(fix)) add_tips(source.mesh, held);
  if (fix.clamp == true && std::ranges::count(held, true) == fix_counts.back()) {
    throw InputError(fix.place, fmt::format("fix '{}' selects no edge to clamp", fix.name),
                     "select both ends of an edge, or leave `clamp` out");
  }
  std::vector<Index>& list = fixed_points.emplace_back();
  for (Index node = 0; const Index in_whole : piece().whole_nodes) {
    if (held[in_whole]) list.push_back(node);
    ++node;
  }
}

// A straight rod between pins could spin about itself. Its first pin keeps it from that, which
// takes no force unless a load would spin it.
void ThinBody::steady_pinned_rods(const ThinSource& source) {
  const ThinMesh& whole = source.mesh;
  const std::vector<Index> components = components_of(whole);
  std::vector<const ThinCell*> firsts(std::ranges::max(components) + 1);
  std::vector<bool> spins(firsts.size(), true);
  for (const ThinCell& cell : whole.cells) {
    const Index rod = components[cell.nodes[0]];
    if (firsts[rod] == nullptr) firsts[rod] = &cell;
    if (cell.axes.col(0).cross(firsts[rod]->axes.col(0)).norm() > 1e-5) spins[rod] = false;
  }
  std::vector<std::vector<bool>> held;
  for (const FixSpec& fix : spec.fixes) {
    held.push_back(selected_vertices(whole, region(fix.where, source.groups)));
    for (Index v = 0; v < whole.vertex_count && clamps(fix); ++v) {
      if (held.back()[v]) spins[components[v]] = false;
    }
  }
  for (size_t f = 0; f < held.size(); ++f) {
    for (size_t k = 0; k < 2 * whole.cells.size() && spec.fixes[f].is_total(3); ++k) {
      const ThinCell& cell = whole.cells[k / 2];
      const Index vertex = cell.nodes[k % 2], tip = cell.nodes[2 + 2 * (k % 2)];
      if (!held[f][vertex] || !spins[components[vertex]]) continue;
      spins[components[vertex]] = false;
      int axis = 0;
      cell.axes.col(2).cwiseAbs().maxCoeff(&axis);
      if (local_[tip] >= 0) steadyings.push_back({f, local_[tip], axis});
    }
  }
}

// Cells that share an edge share its tip.
void ThinBody::find_flaps(const ThinMesh& whole) {
  meshing::Unions joined(whole.cells.size());
  std::vector<Index> cell_at(whole.nodes.size(), -1);  // the last that has the node
  for (Index c = 0; c < std::ssize(whole.cells); ++c) {
    for (const FrameNodes& frame : whole.frames()) {
      const Index other = cell_at[whole.cells[c].nodes[frame.tip]];
      if (other >= 0) joined.join(c, other);
    }
    for (const Index node : whole.cells[c].nodes) cell_at[node] = c;
  }
  const std::vector<Index> flap_of = joined.numbered();
  for (Index c = 0; c < std::ssize(whole.cells); ++c) {
    for (const Index corner : whole.corners_of(whole.cells[c])) {
      const Index other = flap_of[cell_at[corner]];
      if (other == flap_of[c]) continue;
      for (const Index flap : {flap_of[c], other})
        flaps.joints.push_back({flap, whole.nodes[corner]});
    }
  }
  if (flaps.joints.empty()) return;
  for (const Index node : piece().whole_nodes)
    flaps.of_node.push_back(cell_at[node] < 0 ? -1 : flap_of[cell_at[node]]);
}

void ThinBody::select_load(const ThinSource& source, std::span<const int> material_of,
                           const LoadSpec& load) {
  using enum LoadSpec::Kind;
  const ThinMesh& whole = source.mesh;
  const CrossSection& section = nodes_->section;
  const Region where = region(load.where, source.groups);
  const Spread spread = load.kind == acceleration
                            ? spread_by_mass(whole, section, materials, material_of, where)
                            : spread_over(whole, selected_vertices(whole, where));
  load_counts.push_back(std::ranges::count_if(spread.extents, [](double e) { return e > 0; }));
  const int least_dimension = least_dimension_of(load.kind, whole);
  require_selection(
      spread.dimension >= least_dimension ? load_counts.back() : 0, load.where,
      fmt::format("load '{}' selects no {}", load.name,
                  load.kind == acceleration ? "cell"
                                            : std::array{"node", "edge", "face"}[least_dimension]));

  const double factor = weight_per_extent(load.kind, whole, section, spread);
  Loaded& loaded = loaded_.emplace_back();
  for (const Index vertex : watched) {
    const double extent = spread.extents[piece().whole_nodes[vertex]];
    if (extent > 0) loaded.weights.emplace_back(vertex, factor * extent);
  }
  for (size_t c = 0; c < piece().whole_cells.size() && load.kind == pressure; ++c) {
    if (!spread.cells[piece().whole_cells[c]]) continue;
    std::ranges::copy(whole.corners_of(piece().mesh.cells[c]),
                      std::back_inserter(loaded.faces.connectivity));
  }
  for (const auto& [frame, share] : spread.frames) {
    const auto is_owned = [&](Index node) {
      return local_[node] >= 0 && local_[node] < owned_points;
    };
    if (load.kind != moment || std::ranges::none_of(frame, is_owned)) continue;
    const auto [from, to, tip] = frame;
    loaded.frames.push_back({{local_[from], local_[to], local_[tip]},
                             {whole.nodes[from], whole.nodes[to], whole.nodes[tip]},
                             share});
  }
}

std::unique_ptr<Term> ThinBody::load(size_t number, const Space& space, const Points& moved,
                                     Index unknowns) const {
  const LoadSpec& described = spec.loads[number];
  const Loaded& loaded = loaded_[number];
  if (described.kind == LoadSpec::Kind::pressure)
    return surface_load(described, SurfacePatch(3, points, owned_points, loaded.faces), moved,
                        unknowns);
  const TimeField field = scope.field(described.vector, described.during);
  if (described.kind == LoadSpec::Kind::moment)
    return std::make_unique<Moment>(moved, owned_points, loaded.frames, field, space.is_linear());
  const auto integral = [this, &loaded, unknowns](const VectorField& value) {
    Vector forces = Vector::Zero(unknowns);
    for (const auto& [node, weight] : loaded.weights)
      forces.segment<3>(3 * node) = weight * value(points[node]);
    return forces;
  };
  return std::make_unique<DeadLoad>(integral, field, unknowns);
}

}  // namespace pliant
