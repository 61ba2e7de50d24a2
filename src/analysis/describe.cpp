#include "analysis/describe.hpp"

#include <nlohmann/json.hpp>

#include "analysis/memory.hpp"
#include "geometry/quality.hpp"
#include "io/result/result_reader.hpp"
#include "io/splats/splat_file.hpp"
#include "io/surface/polyline_reader.hpp"
#include "io/surface/surface_file.hpp"
#include "scene/source/source.hpp"

namespace pliant {
namespace {

Json describe_shape(const char* kind, size_t points, size_t cells, const Bounds& bounds) {
  Json json;
  json["kind"] = kind;
  json["points"] = points;
  json["cells"] = cells;
  json["min"] = to_json(bounds.min());
  json["max"] = to_json(bounds.max());
  return json;
}

std::int64_t unknowns_of(const Body& body, const Case& spec) {
  const std::int64_t functions = body.nodes().layout().total();
  const int d = body.dimension();
  if (spec.modes.is_linear) return d * functions;
  if (spec.analysis == Analysis::modes) return functions;
  if (body.skinning_modes == 0) return d * functions;
  return d * (d + 1) *
         (body.skinning_modes + std::max<std::int64_t>(std::ssize(body.spec.fixes), 1));
}

Json describe_body(const Body& body, const Case& spec) {
  Json json = describe_shape(body.header.kind.c_str(), body.slice().total_points,
                             body.slice().total_cells, body.bounds);
  if (body.elements() != nullptr) json["order"] = body.header.cell.order;
  if (body.sites == FieldOn::points) json["kernels"] = body.kernel_count;
  if (body.original.splats) json["input_points"] = body.input_count;
  if (body.sites == FieldOn::points) {
    json["floaters"] = body.floaters;
    json["pieces"] = std::ranges::max(body.shapes().pieces()) + 1;
  }
  if (const Elements* elements = body.elements()) {
    const Layout& layout = elements->layout();
    const auto most = [&](Index count) { return std::llround(body.comm.max(count)); };
    json["busiest_rank"]["cells"] = most(elements->mesh().cell_count());
    json["busiest_rank"]["nodes"] = most(layout.owned());
    json["busiest_rank"]["ghosts"] = most(layout.size() - layout.owned());
  }
  json["skinning_modes"] = body.skinning_modes;
  json["unknowns"] = unknowns_of(body, spec);
  json["volume"] = body.volume;
  json["mass"] = body.mass;
  for (size_t k = 0; const FixSpec& fix : body.spec.fixes)
    json["fixes"][fix.name]["nodes"] = body.fix_counts[k++];
  for (size_t k = 0; const LoadSpec& load : body.spec.loads)
    json["loads"][load.name]["nodes"] = body.load_counts[k++];
  return json;
}

Json describe_surface(const Surface& surface) {
  Json json = describe_shape("surface", surface.vertices.size(),
                             surface.triangles.size() + surface.segments.size(),
                             bounds_of(surface.vertices));
  const SurfaceFacts facts = surface_facts(surface);
  if (facts.volume) json["volume"] = *facts.volume;
  json["area"] = facts.area;
  if (facts.genus) json["genus"] = *facts.genus;
  json["boundary_loops"] = facts.boundary_loops;
  return json;
}

Json describe_splats(const SplatSlice& file, Progress& progress) {
  const Splats& splats = file.splats;
  for (const std::string& notice : file.notices) progress.warn(notice);
  Bounds bounds;
  for (Index i = 0; i < splats.size(); ++i) {
    if (!std::ranges::binary_search(file.broken, i)) bounds.extend(splats.items[i].centre);
  }
  Json json = describe_shape(splats.is_plain ? "cloud" : "splats", splats.size(), 0,
                             bounds.isEmpty() ? Bounds(Vec3::Zero()) : bounds);
  if (!file.broken.empty()) json["not_finite_points"] = file.broken.size();
  if (splats.is_plain) return json;
  json["sh_degree"] = splats.degree;
  json["opaque_points"] =
      std::ranges::count_if(splats.items, [](const Splat& splat) { return splat.opacity > 0.5F; });
  return json;
}

Json describe_result(const ResultReader& result) {
  Bounds bounds;
  for (size_t b = 0; b < result.body_count(); ++b) bounds.extend(bounds_of(result.mesh(b).nodes));
  const PartHeader& last = result.parts().back();
  Json json = describe_shape("result", last.first_point + last.points, last.first_cell + last.cells,
                             bounds);
  json["frames"] = result.times().size();
  json["time"] = result.times().back();
  for (const PartHeader& part : result.parts())
    json[part.kind == "obstacle" ? "obstacles" : "bodies"].push_back(part.name);
  json["point_data"] = result.field_names(FieldOn::points);
  json["cell_data"] = result.field_names(FieldOn::cells);
  return json;
}

}  // namespace

Json describe_scene(const Scene& scene) {
  Json bodies;
  std::int64_t unknowns = 0;
  for (const auto& body : scene.bodies()) {
    bodies[body->spec.name] = describe_body(*body, scene.spec());
    unknowns += unknowns_of(*body, scene.spec());
  }
  const double bytes = expected_peak_bytes(scene);
  Json json;
  json["unknowns"] = unknowns;
  json["memory_bytes"] = std::llround(scene.comm().sum(bytes));
  json["largest_rank_memory_bytes"] = std::llround(scene.comm().max(bytes));
  json["bodies"] = bodies;
  return json;
}

Json describe_mesh(const Mesh& mesh) {
  Json json = describe_shape("volume", mesh.nodes.size(), mesh.cell_count(), bounds_of(mesh.nodes));
  json["dimension"] = mesh.dimension;
  json["order"] = mesh.order;
  double volume = 0;
  for (Index c = 0; c < mesh.cell_count(); ++c) volume += signed_volume(mesh, c);
  json["volume"] = volume;
  if (mesh.dimension == 3) {
    Surface boundary{mesh.nodes};
    const Facets facets = boundary_facets(mesh);
    for (Index f = 0; f < facets.size(); ++f)
      boundary.triangles.push_back({facets[f][0], facets[f][1], facets[f][2]});
    const SurfaceFacts facts = surface_facts(boundary);
    json["area"] = facts.area;
    if (facts.genus) json["genus"] = *facts.genus;
  } else {
    json["area"] = volume;
  }
  json["pieces"] = std::ranges::max(node_components(mesh)) + 1;
  json["min_dihedral_degrees"] = min_dihedral_degrees(mesh);
  json["groups"] = Json::array();
  for (const Group& group : mesh.groups) json["groups"].push_back(group.name);
  return json;
}

Json describe_file(const std::filesystem::path& path, Progress& progress) {
  if (is_result(path)) return describe_result(ResultReader(path));
  if (is_polyline_file(path)) return describe_surface(read_polyline(path));
  const SourceKind kind = kind_of_file(path);
  if (kind == SourceKind::splats) return describe_splats(read_splats(path), progress);
  if (kind == SourceKind::surface) return describe_surface(read_surface(path));
  return describe_mesh(read_mesh_noting(path, progress));
}

}  // namespace pliant
