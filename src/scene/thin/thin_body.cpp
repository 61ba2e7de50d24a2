#include "scene/thin/thin_body.hpp"

#include "base/error.hpp"
#include "geometry/thin/nearest_cell.hpp"
#include "scene/thin/thin_selection.hpp"
#include "space/thin/thin_space.hpp"

namespace pliant {
namespace {

CrossSection section_of(const BodySpec& body) {
  const ThinSpec& thin = *body.thin;
  const bool keeps_volume = std::ranges::any_of(
      body.materials, [](const auto& entry) { return entry.material.law.poisson() > 0.455; });
  CrossSection section = thin.thickness > 0 ? CrossSection::of_shell(thin.thickness, keeps_volume)
                                            : CrossSection::of_rod(thin.radii[0], thin.radii[1]);
  section.is_rigid = thin.is_section_rigid;
  return section;
}

}  // namespace

ThinBody::ThinBody(const Comm& ranks, const Case& whole, const BodySpec& described,
                   const ThinSource& source)
    : Body(ranks, described, {}), local_(source.mesh.nodes.size(), -1) {
  const ThinMesh& mesh = source.mesh;
  Bounds used;
  for (Index v = 0; v < mesh.vertex_count; ++v) {
    if (mesh.anchors[v] >= 0) used.extend(mesh.nodes[v]);
  }
  describe_as(whole, used,
              mesh.is_shell() ? PartHeader{spec.name, "shell", 3, simplex_cell(2, 1)}
                              : PartHeader{spec.name, "rod", 3, kLineCell});
  const CrossSection section = section_of(spec);
  check_section(mesh, section);
  const std::vector<int> material_of = assign_materials(
      source.groups, static_cast<Index>(mesh.cells.size()),
      [&](const Region& where) { return selected_cells(mesh, where); }, true);

  ThinPiece cut = cut_piece(mesh, comm.rank(), comm.size());
  for (const Index cell : cut.whole_cells) site_materials.push_back(material_of[cell]);
  nodes_.emplace(comm, std::move(cut), section, site_materials);
  site_materials.resize(piece().owned_cells);
  owned_points = piece().owned_nodes;
  input_count = mesh.vertex_count;
  for (Index node = 0; const Index in_whole : piece().whole_nodes) {
    if (node < owned_points && in_whole < mesh.vertex_count) watched.push_back(node);
    local_[in_whole] = node++;
  }
  std::vector<Index> sources = piece().slice_nodes;
  std::ranges::replace(sources, -1, 0);
  slice_nodes_.emplace(comm, owned_points, sources);
  slice_cells_.emplace(comm, piece().owned_cells, piece().slice_cells);

  measure();
  find_surface();
  for (const FixSpec& fix : spec.fixes) select_fix(source, fix);
  fixed_functions = fixed_points;
  if (whole.analysis == Analysis::statics)
    mesh.is_shell() ? find_flaps(mesh) : steady_pinned_rods(source);
  for (const LoadSpec& load : spec.loads) select_load(source, material_of, load);
  locate_probes(mesh);
}

void ThinBody::check_section(const ThinMesh& whole, const CrossSection& section) const {
  for (const auto& [material, in] : spec.materials) {
    if (material.law.kind.is_small_strain == is_linear()) continue;
    throw InputError(
        in.place, fmt::format("{} '{}' has the linear law beside another", header.kind, spec.name),
        "its motions are all small or all finite; use \"corotated\" in its place");
  }
  const double thickness = 2 * section.reach.maxCoeff();
  if (thickness < 1e-7 * size() || thickness > size()) {
    throw InputError(spec.thin->place,
                     fmt::format("{} '{}' is {:g} thick, and spans {}", header.kind, spec.name,
                                 thickness, describe(bounds)),
                     "that must lie from 1e-7 of its size to its size, in the units of the placed "
                     "body");
  }
  // A rod's inner fibre, and a shell's at twice its depth, must have a length.
  const auto crowding = [&](const ThinCell& cell) {
    const Mat3& turn = cell.curvature;
    if (!whole.is_shell())
      return std::hypot(section.reach.y() * turn(2, 0), section.reach.z() * turn(1, 0));
    const double mean = (turn(0, 1) - turn(1, 0)) / 2, gap = (turn(0, 1) + turn(1, 0)) / 2;
    return thickness * (std::abs(mean) + std::hypot(gap, turn(0, 0)));
  };
  const ThinCell& worst = *std::ranges::max_element(whole.cells, {}, crowding);
  if (crowding(worst) < 1) return;
  const double given = whole.is_shell() ? thickness : thickness / 2;
  const char* key = whole.is_shell() ? "thickness" : "radius";
  throw InputError(
      spec.thin->place,
      fmt::format(
          "the {} of {} '{}', {:g}, is above its radius of curvature, {:.3g}, at {} ({} {})", key,
          header.kind, spec.name, given, given / crowding(worst),
          describe(whole.nodes[worst.nodes[0]]), whole.is_shell() ? "face" : "segment",
          worst.source + 1),
      fmt::format("lower the {}, smooth the shape there, or simulate it as a solid", key));
}

void ThinBody::measure() {
  for (Index c = 0; c < piece().owned_cells; ++c) {
    const double cell_volume = piece().mesh.extent(piece().mesh.cells[c]) * nodes_->section.size();
    volume += cell_volume;
    mass += cell_volume * materials[site_materials[c]].density;
  }
  volume = comm.sum(volume);
  mass = comm.sum(mass);
}

// An ellipse collides as a ribbon with round edges, which has its two diameters. The ribbon's
// vertices are outriggers on the arms of the longer axis.
void ThinBody::find_surface() {
  const ThinMesh& mesh = piece().mesh;
  const Vec3& reach = nodes_->section.reach;
  const double overhang = mesh.is_shell() ? 0 : std::abs(reach.y() - reach.z());
  const bool is_ribbon = overhang > 0.01 * reach.maxCoeff();
  radius = reach.maxCoeff() - (is_ribbon ? overhang : 0);
  boundary_.has_segments = !mesh.is_shell() && !is_ribbon;

  std::vector<double> areas(mesh.nodes.size());
  std::vector<Index> long_arms(mesh.nodes.size());
  for (Index c = 0; const ThinCell& cell : mesh.cells) {
    std::vector<Index> names;
    for (int k = 0; const Index corner : mesh.corners_of(cell)) {
      areas[corner] += mesh.extent(cell) / mesh.corners * (mesh.is_shell() ? 1 : 2 * radius);
      if (is_ribbon) long_arms[corner] = cell.nodes[2 + 2 * k++ + (reach.z() > reach.y() ? 1 : 0)];
      names.push_back(2 * piece().whole_nodes[corner]);
    }
    if (is_ribbon) names = {names[0], names[0] + 1, names[1] + 1, names[0], names[1] + 1, names[1]};
    if (c++ < piece().owned_cells) std::ranges::copy(names, std::back_inserter(boundary_.facets));
  }

  points_ = mesh.nodes;
  const auto add_vertex = [&](Index point, Index name, double area) {
    boundary_.points.push_back(point);
    boundary_.names.push_back(name);
    surface.push_back({point, points_[point], area});
  };
  for (const Index vertex : watched) {
    if (!is_ribbon) add_vertex(vertex, 2 * piece().whole_nodes[vertex], areas[vertex]);
    for (int side = 0; side < 2 && is_ribbon; ++side) {
      const Vec3 arm = mesh.nodes[long_arms[vertex]] - mesh.nodes[vertex];
      const double share = (2 * side - 1) * overhang / arm.norm();
      nodes_->outriggers.push_back({vertex, long_arms[vertex], share});
      points_.emplace_back(mesh.nodes[vertex] + share * arm);
      add_vertex(static_cast<Index>(points_.size()) - 1, 2 * piece().whole_nodes[vertex] + side,
                 areas[vertex] / 2);
    }
  }
  points = points_;
}

void ThinBody::locate_probes(const ThinMesh& whole) {
  if (spec.probes.empty()) return;
  std::vector<Index> connectivity;
  for (const ThinCell& cell : whole.cells)
    std::ranges::copy(whole.corners_of(cell), std::back_inserter(connectivity));
  const NearestCell nearest(whole.nodes, connectivity, whole.corners);
  for (const ProbeSpec& described : spec.probes) {
    const auto [corners, weights, distance] = nearest(scope.constant(described.at));
    require_probe_inside(described, distance, nodes_->section.reach.maxCoeff() + 0.02 * size());
    Probe& probe = probes.emplace_back(Probe{described.name});
    for (int k = 0; k < 3; ++k) {
      const Index node = local_[corners[k]];
      if (node >= 0 && node < owned_points) probe.weights.emplace_back(node, weights[k]);
    }
  }
}

std::unique_ptr<Space> ThinBody::full_space(const FullOrder& options) const {
  return ThinSpace::make(*nodes_, materials,
                         {options.mass, options.linear, options.is_linear || is_linear()});
}

std::vector<Mat3> ThinBody::site_gradients(const Points& moved, ConstVectorView x) const {
  return dynamic_cast<const ThinSpace&>(moved).worst_gradients(x);
}

std::vector<Field> ThinBody::section_fields(const Points& moved, ConstVectorView x) const {
  const bool is_shell = piece().mesh.is_shell();
  std::vector<Field> fields = is_shell ? std::vector<Field>{{"thickness", 1}, {"face_offset", 1}}
                                       : std::vector<Field>{{"radii", 2}, {"section_axis", 3}};
  const Vec3& reach = nodes_->section.reach;
  for (const auto& [axes, modes] : dynamic_cast<const ThinSpace&>(moved).cell_states(x)) {
    const Vec3 now = (1 + modes[0]) * reach;
    if (is_shell) {
      fields[0].values.push_back(2 * now.z());
      fields[1].values.push_back(modes[1] * reach.z() / 3);
    } else {
      fields[0].values.insert(fields[0].values.end(), {now.y(), now.z()});
      std::ranges::copy(axes.col(1), std::back_inserter(fields[1].values));
    }
  }
  for (auto& [name, width, values] : fields)
    values = to_slice(FieldOn::cells, std::move(values), width);
  return fields;
}

std::vector<double> ThinBody::to_slice(FieldOn on, std::vector<double> values, int width) const {
  const auto& sources = on == FieldOn::points ? piece().slice_nodes : piece().slice_cells;
  std::vector<double> ordered(sources.size() * width);
  (on == FieldOn::points ? slice_nodes_ : slice_cells_)
      ->to_leaves(values.data(), ordered.data(), width);
  for (size_t k = 0; k < ordered.size(); ++k) {
    if (sources[k / width] < 0) ordered[k] = 0;
  }
  return ordered;
}

// A rod is shown as two strips that cross along it.
std::vector<Body::MarkedPoint> ThinBody::boundary_triangles() const {
  const std::vector<bool> is_held = fixed_at_any_time();
  std::vector<MarkedPoint> corners;
  for (const ThinCell& cell : std::span(piece().mesh.cells).first(piece().owned_cells)) {
    const auto mark = [&](int corner, const Vec3& offset) {
      corners.push_back({points[cell.nodes[corner]] + offset, is_held[cell.nodes[corner]]});
    };
    for (int k = 0; k < 3 && piece().mesh.is_shell(); ++k) mark(k, Vec3::Zero());
    for (int axis = 1; axis < 3 && !piece().mesh.is_shell(); ++axis) {
      const Vec3 side = nodes_->section.reach[axis] * cell.axes.col(axis);
      for (const int k : {0, 1, 3, 0, 3, 2}) mark(k / 2, k % 2 == 0 ? side : Vec3(-side));
    }
  }
  return corners;
}

}  // namespace pliant
