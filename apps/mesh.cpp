#include "analysis/describe.hpp"
#include "command_set.hpp"
#include "geometry/fill.hpp"
#include "geometry/quadratic.hpp"
#include "io/files.hpp"
#include "io/mesh/gmsh_writer.hpp"
#include "io/mesh/hdf5_mesh.hpp"
#include "io/surface/surface_file.hpp"
#include "scene/source/source.hpp"

namespace pliant {
namespace {

Mesh filled_scan(const std::string& file, Index cells, Progress& progress) {
  const BodySpec body{
      .name = file, .place = file, .file = file, .method = Method::fem, .cells = cells};
  return read_source(Comm(MPI_COMM_SELF), {}, body, progress).volume;
}

struct MeshCommand {
  std::string shape, output;
  Index cells = 50'000;
  int order = 0;  // 0 keeps the input's

  Json run(Progress& progress) const {
    const SourceKind kind = kind_of_file(shape);
    if (extension_of(output) != ".msh" && !is_hdf5_mesh(output))
      throw InputError(output, "mesh writes Gmsh and HDF5 files only",
                       "end the name in .msh or .h5");
    require_distinct(output, shape);
    Mesh mesh = kind == SourceKind::mesh     ? read_mesh_noting(shape, progress)
                : kind == SourceKind::splats ? filled_scan(shape, cells, progress)
                                             : fill(read_surface(shape), cells, shape);
    if (order > 0) mesh = with_order(std::move(mesh), order);
    (is_hdf5_mesh(output) ? write_hdf5_mesh : write_gmsh)(output, mesh);
    return describe_mesh(mesh);
  }
};

}  // namespace

void add_mesh(CommandSet& commands) {
  const auto self = std::make_shared<MeshCommand>();
  CLI::App& command = commands.add_on_root(
      "mesh", "Fill a surface, splats or an outline with cells, or convert a mesh",
      [self](Context& context) { return self->run(context.progress); });
  command.add_option("SHAPE", self->shape)->required();
  command.add_option("-o,--output", self->output, "OUT.msh, or OUT.h5, which ranks read in slices")
      ->required();
  command.add_option("--cells", self->cells, "About how many cells; by default 50000")
      ->check(CLI::Range(10, 20'000'000));
  command.add_option("--order", self->order, "1 or 2; by default the input's")
      ->check(CLI::Range(1, 2));
}

}  // namespace pliant
