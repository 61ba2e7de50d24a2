// libFuzzer's entry to the reader that PLIANT_READER names. Whatever a file holds, its reader must
// give whole data, or refuse it in a message that names the file.

#include <fmt/format.h>
#include <zlib.h>

#include <cstdlib>
#include <fstream>
#include <map>

#include "base/error.hpp"
#include "case/case.hpp"
#include "case/earth_case.hpp"
#include "case/fit_case.hpp"
#include "case/material_file.hpp"
#include "case/sweep/sweep_file.hpp"
#include "io/geojson.hpp"
#include "io/measured/measured_table.hpp"
#include "io/mesh/mesh_file.hpp"
#include "io/poses.hpp"
#include "io/splats/splat_file.hpp"
#include "io/surface/material_file.hpp"
#include "io/surface/polyline_reader.hpp"
#include "io/surface/surface_file.hpp"
#include "material/recipe.hpp"

namespace pliant {
namespace {

using Path = std::filesystem::path;

void require(bool holds, std::string_view claim) {
  if (holds) return;
  fmt::print(stderr, "this does not hold: {}\n", claim);
  std::abort();
}

Path saved(const std::string& name, std::string_view bytes) {
  Path path = std::filesystem::temp_directory_path() / name;
  remove(path);  // overwriting would wait for the disk
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

// Whether it returns.
template <class Read>
bool accepts(Read read) {
  try {
    read();
    return true;
  } catch (const InputError& error) {
    const std::string_view message = error.what();
    require(message.starts_with(std::filesystem::temp_directory_path().string()), message);
    return false;
  }
}

template <class List>
bool all_below(const List& indices, size_t count) {
  return std::ranges::all_of(indices, [&](Index k) { return k >= 0 && k < count; });
}

bool all_finite(const std::vector<Vec3>& points) {
  return std::ranges::all_of(points, [](const Vec3& point) { return point.allFinite(); });
}

void check_mesh(const Path& path) {
  accepts([&] {
    const Mesh mesh = read_mesh(path);
    require(mesh.cell_count() > 0 && all_finite(mesh.nodes), "a mesh has cells and finite nodes");
    require(all_below(mesh.connectivity, mesh.nodes.size()), "its cells' nodes exist");
    for (Index c = 0; c < mesh.cell_count(); ++c)
      require(signed_volume(mesh, c) > 0, "its cells have a volume");
    for (const Group& group : mesh.groups) {
      require(all_below(group.nodes, mesh.nodes.size()) &&
                  all_below(group.facets, mesh.nodes.size()) &&
                  all_below(group.cells, mesh.cell_count()),
              "its groups' members exist");
    }
  });
}

void check_surface(const Path& path) {
  accepts([&] {
    const Surface surface = read_surface(path);
    require(all_finite(surface.vertices), "a surface has finite vertices");
    size_t triangles = 0;
    for (const Index size : surface.faces.sizes) triangles += size - 2;
    require(surface.triangles.size() == triangles, "its polygons are cut into triangles");
    for (const auto& corners : surface.triangles)
      require(all_below(corners, surface.vertices.size()), "its triangles' corners exist");
    for (const auto& ends : surface.segments)
      require(all_below(ends, surface.vertices.size()), "its segments' ends exist");
  });
}

// Ranks read parts of a file, and would hang if they disagreed on whether it is sound.
void check_splats(const Path& path) {
  SplatSlice whole, part;
  const bool is_sound = accepts([&] { whole = read_splats(path); });
  require(is_sound == accepts([&] { part = read_splats(path, 1, 3); }), "all parts agree");
  for (Index k = 0; is_sound && k < part.splats.size(); ++k) {
    const Splat& splat = part.splats.items[k];
    require(splat.centre.allFinite() && splat.scale.allFinite() &&
                splat.centre == whole.splats.items[part.first + k].centre,
            "a part has the finite splats of the whole");
  }
}

// Form feeds part the three files.
void fuzz_tetgen(std::string_view bytes) {
  Path path;
  for (const char* name : {"a.node", "a.ele", "a.face"}) {
    const std::string_view text = bytes.substr(0, bytes.find('\f'));
    bytes.remove_prefix(std::min(bytes.size(), text.size() + 1));
    path = saved(name, text);
    if (text.empty()) remove(path);
  }
  check_mesh(path.replace_extension(".node"));
}

// The older versions are zipped here, or hardly any change would get past gzip's checksum.
void fuzz_spz(std::string_view bytes) {
  const Path path = saved("a.spz", bytes);
  if (bytes.starts_with("NGSP") && !bytes.starts_with("NGSP\4")) {
    gzFile file = gzopen(path.c_str(), "wb0");
    gzwrite(file, bytes.data(), bytes.size());
    gzclose(file);
  }
  check_splats(path);
}

void fuzz_ply(std::string_view bytes) {
  const Path path = saved("a.ply", bytes);
  is_splat_file(path) ? check_splats(path) : check_surface(path);
}

void fuzz_csv(std::string_view bytes) {
  const Path path = saved("a.csv", bytes);
  accepts([&] { read_poses(path, 2 + bytes.size() % 2); });
  accepts([&] { require(all_finite(read_polyline(path).vertices), "a line is finite"); });
  accepts([&] { read_force_table(path); });
  accepts([&] { read_stress_table(path, bytes.size() % 2 == 0, std::nullopt); });
}

void fuzz_formula(std::string_view bytes) {
  const LawRecipe recipe{
      .name = "formula", .formula = std::string(bytes), .parameters = {{"mu", 1}, {"k", 3}}};
  accepts([&] { make_law(recipe, [](auto) { return std::filesystem::temp_directory_path(); }); });
}

// The first byte chooses the kind of file. Without slashes, it can name only the files here.
void fuzz_toml(std::string_view bytes) {
  if (bytes.size() < 2 || bytes.find('/') != bytes.npos) return;
  static const std::array named{saved("a.obj", "v"), saved("a.msh", "$"), saved("a.csv", "1")};
  const std::string text(bytes.substr(1));
  const Path path = saved("a.toml", text);
  accepts([&] {
    if (bytes[0] == 'c') parse_case(text, path);
    if (bytes[0] == 'e') read_earth_case(text, path, {});
    if (bytes[0] == 'f') read_fit_case(path, {});
    if (bytes[0] == 'm') named_material(path, {}, 1, 0.3);
    if (bytes[0] == 's') read_sweep(path);
  });
}

using Fuzz = std::function<void(std::string_view)>;

Fuzz as_file(const char* name, void (*check)(const Path&)) {
  return [=](std::string_view bytes) { check(saved(name, bytes)); };
}

Fuzz chosen_reader() {
  const std::map<std::string, Fuzz> readers{
      {"abaqus", as_file("a.inp", check_mesh)},
      {"csv", fuzz_csv},
      {"formula", fuzz_formula},
      {"geojson",
       as_file("a.json", [](const Path& path) { accepts([&] { read_geojson(path); }); })},
      {"gmsh", as_file("a.msh", check_mesh)},
      {"medit", as_file("a.mesh", check_mesh)},
      {"mtl",
       as_file("a.mtl", [](const Path& path) { accepts([&] { read_material_file(path); }); })},
      {"obj", as_file("a.obj", check_surface)},
      {"off", as_file("a.off", check_surface)},
      {"ply", fuzz_ply},
      {"splat", as_file("a.splat", check_splats)},
      {"spz", fuzz_spz},
      {"stl", as_file("a.stl", check_surface)},
      {"tetgen", fuzz_tetgen},
      {"toml", fuzz_toml},
      {"vtk", as_file("a.vtk", check_mesh)},
      {"vtu", as_file("a.vtu", check_mesh)},
      {"xyz", as_file("a.xyz", check_splats)}};
  const char* name = std::getenv("PLIANT_READER");
  require(name != nullptr && readers.contains(name), "PLIANT_READER names a reader");
  return readers.at(name);
}

}  // namespace
}  // namespace pliant

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, size_t size) {
  static const pliant::Fuzz fuzz = pliant::chosen_reader();
  fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
