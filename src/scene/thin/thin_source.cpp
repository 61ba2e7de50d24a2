#include "scene/thin/thin_source.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "io/files.hpp"
#include "io/mesh/mesh_file.hpp"
#include "io/surface/polyline_reader.hpp"
#include "io/surface/surface_file.hpp"
#include "scene/source/placing.hpp"
#include "scene/source/scan.hpp"

namespace pliant {
namespace {

constexpr double kMostThinCells = 2e6;

void limit_cells(const BodySpec& body, double cells) {
  if (cells <= kMostThinCells) return;
  throw InputError(body.place, fmt::format("body '{}' has {:.3g} cells", body.name, cells),
                   fmt::format("a shell or a rod may have {:g}; coarsen it", kMostThinCells));
}

class PointFormula {
 public:
  PointFormula(const Quantities& formula, const Constants& parameters) {
    for (const auto& [number, text, place] : formula.components)
      components_.emplace_back(text.empty() ? fmt::format("{}", number) : text, parameters, place);
  }

  bool uses(bool (Expression::*variable)() const) const {
    return std::ranges::any_of(components_, variable);
  }
  Vec3 operator()(const Vec3& position, double t) const {
    return Vec3::NullaryExpr([&](auto k) { return components_[k](position, t); });
  }

 private:
  std::vector<Expression> components_;
};

Surface surface_of_cells(Mesh mesh, const BodySpec& body, std::vector<Group>& groups) {
  if (mesh.dimension == 3) {
    throw InputError(body.file, "it has tetrahedra, and a shell is made of triangles",
                     "save only the surface, or use method = \"fem\"");
  }
  Surface surface{.faces = {std::vector<Index>(mesh.cell_count(), 3)}};
  for (Index c = 0; c < mesh.cell_count(); ++c) {
    const auto corners = mesh.corners(c);
    surface.triangles.push_back({corners[0], corners[1], corners[2]});
    std::ranges::copy(corners, std::back_inserter(surface.faces.vertices));
  }
  surface.vertices = std::move(mesh.nodes);
  groups = std::move(mesh.groups);
  return surface;
}

Surface read_sheet(const Case& whole, const BodySpec& body, std::vector<Group>& groups,
                   Progress& progress) {
  if (!body.select.is_everything() && (body.box || is_mesh_file(body.file)))
    throw InputError(body.select.place, "`select` is for scans and surface files", "leave it out");
  if (body.box) {
    limit_cells(body, 2.0 * body.box->cells.prod() * std::exp2(2 * whole.refinements));
    return surface_of_cells(
        box_mesh(body.box->bounds, body.box->cells * (1 << whole.refinements), 2), body, groups);
  }
  if (is_mesh_file(body.file)) {
    std::vector<std::string> notices;
    Mesh mesh = read_mesh(body.file, &notices, Triangles::in_space);
    for (const std::string& notice : notices) progress.say(notice);
    return surface_of_cells(std::move(mesh), body, groups);
  }
  Surface surface = is_surface_file(body.file) ? read_surface(body.file) : Surface();
  if (surface.triangles.empty()) {
    throw InputError(body.file, "it has no faces to make a shell of",
                     "give a surface as .obj, .ply, .stl or .off, or a mesh file of triangles");
  }
  return selected_part(surface, whole, body);
}

void apply_map(const Case& whole, const Quantities& map, Surface& surface) {
  if (map.components.empty()) return;
  const PointFormula formula(map, whole.parameters);
  if (formula.uses(&Expression::uses_time))
    throw InputError(map.place, "the rest shape cannot change with t", "use x, y and z in `map`");
  for (Vec3& vertex : surface.vertices) vertex = formula(vertex, 0);
}

Surface sample_curve(const Case& whole, const BodySpec& body) {
  const auto& [point, from, to, asked] = *body.thin->curve;
  const PointFormula formula(point, whole.parameters);
  if (formula.uses(&Expression::uses_position))
    throw InputError(point.place, "the curve uses x, y or z", "write its point in t alone");
  limit_cells(body, asked * std::exp2(whole.refinements));
  const Index segments = asked << whole.refinements;
  Surface line;
  for (Index k = 0; k <= segments; ++k) {
    line.vertices.push_back(
        formula(Vec3::Zero(), std::lerp(from, to, static_cast<double>(k) / segments)));
    if (k > 0) line.segments.push_back({k - 1, k});
  }
  return line;
}

Surface read_lines(const Case& whole, const BodySpec& body) {
  if (body.thin->curve) return sample_curve(whole, body);
  if (is_polyline_file(body.file)) return read_polyline(body.file);
  Surface lines = extension_of(body.file) == ".obj" ? read_surface(body.file) : Surface();
  if (lines.segments.empty()) {
    throw InputError(body.file, "it has no lines to make a rod of",
                     "give an .obj with `l` lines, a .csv of points, or a `curve`");
  }
  lines.triangles.clear();
  return lines;
}

// Returns the placement.
Eigen::Affine3d place_used(const BodySpec& body, Surface& surface) {
  const auto bounds_after = [&](const Mat3& linear) {
    Bounds bounds;
    const auto extend = [&](const auto& cells) {
      for (const auto& cell : cells) {
        for (const Index vertex : cell) bounds.extend(linear * surface.vertices[vertex]);
      }
    };
    surface.triangles.empty() ? extend(surface.segments) : extend(surface.triangles);
    return bounds;
  };
  if (bounds_after(Mat3::Identity()).sizes().isZero(0)) return Eigen::Affine3d::Identity();
  Eigen::Affine3d map = placing(body.placement, bounds_after);
  check_size(body, bounds_after(map.linear()).translate(map.translation()));
  for (Vec3& vertex : surface.vertices) vertex = map * vertex;
  return map;
}

}  // namespace

ThinSource read_thin_source(const Comm& comm, const Case& whole, const BodySpec& body,
                            Progress& progress) {
  ThinSource source;
  comm.together([&] {
    const std::string place = body.file.empty() ? body.place : body.file.string();
    const bool is_shell = body.method == Method::shell;
    Surface shape =
        is_shell ? read_sheet(whole, body, source.groups, progress) : read_lines(whole, body);
    limit_cells(body, static_cast<double>(shape.triangles.size() + shape.segments.size()));
    apply_map(whole, body.thin->map, shape);
    const Mat3 turn = place_used(body, shape).linear();
    source.mesh =
        is_shell ? shell_mesh(shape, place) : rod_mesh(shape, turn * body.thin->up, place);
  });
  return source;
}

}  // namespace pliant
