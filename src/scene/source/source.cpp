#include "scene/source/source.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "geometry/refine.hpp"
#include "geometry/surface_splats.hpp"
#include "io/mesh/hdf5_mesh.hpp"
#include "io/mesh/mesh_file.hpp"
#include "io/splats/splat_file.hpp"
#include "io/surface/surface_file.hpp"
#include "scene/source/placing.hpp"
#include "scene/source/scan.hpp"
#include "scene/stored/cache.hpp"

namespace pliant {
namespace {

// A surface is placed by its own bounds, so that every resolution of it lands in the same place.
void place_meshes(const BodySpec& body, Source& source) {
  const int dimension = source.volume.dimension;
  const Mesh& measured =
      source.kind == SourceKind::surface && dimension == 3 ? source.triangles : source.volume;
  Footing& footing = source.footing;
  footing.points = std::make_shared<std::vector<Vec3>>(used_nodes(measured));
  footing.placement = place_again(Comm(MPI_COMM_SELF), footing, body, dimension);
  for (Mesh* part : {&source.volume, &source.triangles}) {
    for (Vec3& node : part->nodes) node = footing.placement * node;
  }
}

// Collective.
MeshSlice read_placed_slice(const Comm& comm, const BodySpec& body, Footing& footing) {
  MeshSlice slice = read_mesh_slice(comm, body.file);
  footing.points = std::make_shared<std::vector<Vec3>>(cells_of(comm, slice).mesh.nodes);
  footing.placement = place_again(comm, footing, body, slice.share.dimension);
  for (Vec3& node : slice.share.nodes) node = footing.placement * node;
  return slice;
}

// Returns the splats that stand for it, if it is to be a crust and not filled.
std::optional<Splats> read_surface_source(const Case& whole, const BodySpec& body, Source& source,
                                          Progress& progress) {
  Surface surface = selected_part(read_surface(body.file), whole, body);
  const bool may_be_sheet = source.method == Method::rkpm && !surface.triangles.empty();
  bool is_crust = body.is_hollow && !surface.triangles.empty();
  try {
    if (!is_crust) source.volume = fill_once(surface, body.cells, body.file, progress);
    is_crust |= may_be_sheet && source.volume.dimension == 2;
  } catch (const InputError&) {
    if (!may_be_sheet) throw;
    is_crust = true;
  }
  if (is_crust) source.volume = {};
  if (is_crust && !body.is_hollow) {
    progress.warn(fmt::format(
        "{}: it encloses nothing, so the body is a thin sheet along it; `check` gives its volume",
        body.file.string()));
  }
  source.triangles = {.dimension = 2, .nodes = surface.vertices};
  for (const auto& triangle : surface.triangles)
    std::ranges::copy(triangle, std::back_inserter(source.triangles.connectivity));
  place_meshes(body, source);
  // In 2D the cells are the shape, and the file only matters for its texture.
  if (source.volume.dimension == 2 && surface.faces.texture_points.empty()) return std::nullopt;
  source.original = {surface.vertices = source.triangles.nodes, std::move(surface.faces)};
  return is_crust ? std::optional(splats_on(surface)) : std::nullopt;
}

void refuse_keys_of_scans(const BodySpec& body) {
  if (body.select.is_everything() && !body.is_hollow) return;
  throw InputError(body.place,
                   fmt::format("body '{}' is made of cells, and `{}` is for scans and surfaces",
                               body.name, body.is_hollow ? "hollow" : "select"),
                   "leave that key out");
}

}  // namespace

Eigen::Affine3d place_again(const Comm& comm, const Footing& footing, const BodySpec& body,
                            int dimension) {
  const auto bounds_after = [&](const Mat3& linear) {
    Bounds bounds;
    for (const Vec3& point : *footing.points) bounds.extend(linear * point);
    return comm.merge(bounds);
  };
  Eigen::Affine3d map = placing(body.placement, bounds_after);
  const Vec3 normal = map.linear().col(2).normalized();
  if (dimension == 2 && (normal.z() < 1 - 1e-12 || map.translation().z() != 0)) {
    throw InputError(
        body.place,
        fmt::format("body '{}' is in 2D, and its placement takes it out of the plane", body.name),
        "rotate it about z only, and move it in x and y");
  }
  check_size(body, bounds_after(map.linear()).translate(map.translation()));
  return map;
}

std::vector<Vec3> used_nodes(const Mesh& mesh) {
  std::vector<bool> is_used(mesh.nodes.size());
  for (const Index node : mesh.connectivity) is_used[node] = true;
  std::vector<Vec3> nodes;
  for (size_t node = 0; node < mesh.nodes.size(); ++node) {
    if (is_used[node]) nodes.push_back(mesh.nodes[node]);
  }
  return nodes;
}

Bounds used_bounds(const Mesh& mesh) { return bounds_of(used_nodes(mesh)); }

SourceKind kind_of_file(const std::filesystem::path& file) {
  if (std::error_code ignored; !exists(file, ignored))
    throw InputError(file, "there is no such file", "check the path");
  if (is_mesh_file(file)) return SourceKind::mesh;
  if (is_splat_file(file)) return SourceKind::splats;
  if (is_surface_file(file)) return SourceKind::surface;
  throw InputError(
      file, "this is no kind of file that Pliant reads",
      "meshes are .msh, .vtu, .vtk, .mesh, .node, .ele, .inp or .h5; surfaces .obj, .ply, "
      ".stl or .off; splats .ply, .splat or .spz; clouds .ply or .xyz");
}

Mesh read_mesh_noting(const std::filesystem::path& file, Progress& progress) {
  std::vector<std::string> notices;
  Mesh mesh = read_mesh(file, &notices);
  for (const std::string& notice : notices) progress.say(notice);
  return mesh;
}

Source read_source(const Comm& comm, const Case& whole, const BodySpec& body, Progress& progress) {
  Source source;
  comm.on_root([&] { source.kind = body.box ? SourceKind::box : kind_of_file(body.file); });
  comm.broadcast_value(source.kind);
  const bool has_cells = source.kind == SourceKind::box || source.kind == SourceKind::mesh;
  source.method = body.method.value_or(has_cells ? Method::fem : Method::rkpm);
  source.footing = {.points = std::make_shared<std::vector<Vec3>>(), .had_cells = has_cells};

  if (has_cells) refuse_keys_of_scans(body);
  if (!body.box && is_hdf5_mesh(body.file) && source.method == Method::fem &&
      whole.refinements == 0) {
    source.slice = read_placed_slice(comm, body, source.footing);
  } else if (has_cells) {
    comm.on_root([&] {
      source.volume = body.box
                          ? box_mesh(body.box->bounds, body.box->cells * (1 << whole.refinements),
                                     body.box->dimension)
                          : read_mesh_noting(body.file, progress);
      place_meshes(body, source);
    });
  } else if (source.kind == SourceKind::splats) {
    source.original = read_scan(comm, whole, body, source.footing, progress);
    source.solid = solid_of_scan(comm, *source.original.splats, body, progress);
  } else {
    std::optional<Splats> crust;
    comm.on_root([&] { crust = read_surface_source(whole, body, source, progress); });
    if (comm.any(crust.has_value()))
      source.solid = solid_of_scan(comm, std::move(crust).value_or(Splats()), body, progress);
  }
  comm.broadcast_value(source.footing.placement);
  comm.on_root([&] {
    if (source.solid && source.method == Method::fem)
      source.volume = fill_once(*source.solid, body.cells, body.file, progress);
    for (int level = 0; level < whole.refinements && !body.box; ++level)
      source.volume = refine(source.volume);
  });
  return source;
}

}  // namespace pliant
