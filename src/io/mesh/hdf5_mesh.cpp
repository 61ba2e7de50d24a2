#include "io/mesh/hdf5_mesh.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cmath>
#include <limits>

#include "base/error.hpp"
#include "base/sort_unique.hpp"
#include "base/version.hpp"
#include "io/files.hpp"
#include "io/limits.hpp"
#include "io/mesh/edge_nodes.hpp"
#include "io/mesh/mesh_builder.hpp"
#include "io/result/hdf5.hpp"
#include "parallel/dealing.hpp"

namespace pliant {
namespace {

constexpr std::int64_t kMeshFormat = 1;
constexpr const char* kMeshAgain =
    "write it again with `pliant mesh`; docs/formats.md has its layout";

void put_mesh(Hdf5File& file, const Mesh& mesh) {
  const auto put_numbers = [&](const std::string& name, int width, const std::vector<Index>& list) {
    if (list.empty()) return;
    file.append(name, Hdf5File::Number::int32, width,
                std::vector<double>(list.begin(), list.end()));
  };
  file.set_integers("/Mesh", "format", std::array{kMeshFormat});
  file.set_text("/Mesh", "version", kVersion);
  std::vector<double> coordinates;
  for (const Vec3& node : mesh.nodes)
    std::copy_n(node.begin(), mesh.dimension, std::back_inserter(coordinates));
  file.append("/Mesh/nodes", Hdf5File::Number::float64, mesh.dimension, coordinates);
  put_numbers("/Mesh/cells", mesh.nodes_per_cell(), mesh.connectivity);
  for (int number = 0; const Group& group : mesh.groups) {
    const std::string folder = fmt::format("/Mesh/groups/{}", number++);
    file.set_text(folder, "name", group.name);
    put_numbers(folder + "/nodes", 1, group.nodes);
    put_numbers(folder + "/cells", 1, group.cells);
    put_numbers(folder + "/facets", mesh.dimension, group.facets);
  }
  file.secure();
}

// Reads a rank's run of each table, and refuses what is wrong in it. Sends nothing.
class MeshTables {
 public:
  MeshTables(const Comm& comm, const std::filesystem::path& path)
      : comm_(comm),
        path_(path),
        file_(readable("the file as HDF5", [&] { return Hdf5File::open(path); })) {}

  MeshSlice read() const {
    require_known_format();
    const auto [nodes, dimension] = shape_of("/Mesh/nodes", {2, 3});
    const auto [cells, width] = shape_of("/Mesh/cells", {dimension + 1, dimension == 2 ? 6 : 10});
    if (nodes == 0 || cells == 0) throw InputError(path_, "the file has no cells", kMeshAgain);
    MeshSlice slice{nodes, cells, {dimension, width == dimension + 1 ? 1 : 2}};
    slice.share.nodes = positions({comm_, nodes}, dimension);
    slice.share.connectivity = numbers("/Mesh/cells", width, nodes, "node");
    slice.share.groups = groups(slice);
    return slice;
  }

 private:
  // The file's own errors speak of results.
  template <class Read>
  std::invoke_result_t<Read> readable(const std::string& what, Read read) const {
    try {
      return read();
    } catch (const InputError&) {
      throw InputError(
          path_, "cannot read " + what,
          std::string("it is missing, cut off, damaged or of another type; ") + kMeshAgain);
    }
  }

  void require_known_format() const {
    if (!file_.contains("/Mesh")) {
      throw InputError(path_, "this HDF5 file is no mesh of Pliant's",
                       "make one with `pliant mesh SHAPE -o OUT.h5`");
    }
    const auto format = readable("the attribute `format` of /Mesh",
                                 [&] { return file_.integer("/Mesh", "format"); });
    if (format == kMeshFormat) return;
    throw InputError(
        path_, fmt::format("its format is {}, and this version reads {}", format, kMeshFormat),
        format > kMeshFormat ? "use a newer Pliant" : kMeshAgain);
  }

  // Rows and columns.
  std::pair<Index, int> shape_of(const std::string& table,
                                 std::initializer_list<int> widths) const {
    const auto [rows, width] =
        readable(table, [&] { return std::pair(file_.rows(table), file_.width(table)); });
    if (rows > 0 && std::ranges::count(widths, width) == 0) {
      throw InputError(path_,
                       fmt::format("{} has {} columns, not {}", table, width,
                                   fmt::join(widths.begin(), widths.end(), " or ")),
                       kMeshAgain);
    }
    if (rows > std::numeric_limits<Index>::max())
      throw InputError(path_, table + " has over 2 billion rows", "use a coarser mesh");
    require_unpackable(path_, static_cast<double>(rows) * width * sizeof(Index));
    return {static_cast<Index>(rows), width};
  }

  std::vector<double> run_of(const std::string& table, const EvenRuns& runs) const {
    return readable(table, [&] { return file_.read(table, runs.first(), runs.size()); });
  }

  std::vector<Vec3> positions(const EvenRuns& runs, int dimension) const {
    const std::vector<double> values = run_of("/Mesh/nodes", runs);
    std::vector<Vec3> nodes(runs.size(), Vec3::Zero());
    for (size_t k = 0; k < nodes.size(); ++k) {
      std::copy_n(&values[k * dimension], dimension, nodes[k].begin());
      if (nodes[k].allFinite()) continue;
      throw InputError(path_, fmt::format("node {} is not finite", runs.first() + k), kMeshAgain);
    }
    return nodes;
  }

  std::vector<Index> numbers(const std::string& table, int width, Index count,
                             const char* thing) const {
    if (!file_.contains(table)) return {};
    const EvenRuns runs(comm_, shape_of(table, {width}).first);
    const std::vector<double> values = run_of(table, runs);
    const auto exists = [&](double n) { return n >= 0 && n < count && n == std::floor(n); };
    const auto bad = std::ranges::find_if_not(values, exists);
    if (bad == values.end()) return {values.begin(), values.end()};
    throw InputError(path_,
                     fmt::format("row {} of {} names {} {}, which does not exist",
                                 runs.first() + (bad - values.begin()) / width, table, thing, *bad),
                     fmt::format("the file has {} {}s, which count from 0", count, thing));
  }

  std::vector<Group> groups(const MeshSlice& slice) const {
    std::vector<Group> all;
    for (const std::string& child :
         readable("/Mesh/groups", [&] { return file_.children("/Mesh/groups"); })) {
      const std::string folder = "/Mesh/groups/" + child;
      all.push_back(
          {readable("the attribute `name` of " + folder,
                    [&] { return file_.text(folder, "name"); }),
           numbers(folder + "/nodes", 1, slice.total_nodes, "node"),
           numbers(folder + "/cells", 1, slice.total_cells, "cell"),
           numbers(folder + "/facets", slice.share.dimension, slice.total_nodes, "node")});
    }
    std::ranges::sort(all, {}, &Group::name);
    const auto twice = std::ranges::adjacent_find(all, {}, &Group::name);
    if (twice == all.end()) return all;
    throw InputError(path_, fmt::format("two groups are named '{}'", twice->name), "rename one");
  }

  const Comm& comm_;
  const std::filesystem::path& path_;
  Hdf5File file_;
};

void refuse_flat_cells(const Mesh& mesh, Index first_cell, const std::filesystem::path& path) {
  for (Index c = 0; c < mesh.cell_count(); ++c) {
    if (!is_flat_cell(mesh, c)) continue;
    throw InputError(
        path, fmt::format("cell {} at {} is flat", first_cell + c, describe(cell_centre(mesh, c))),
        "remove it, or mesh the body again");
  }
}

// Cells meet at the rank whose run holds their last corner.
void refuse_repeated_cells(const Comm& comm, const MeshSlice& slice,
                           const std::filesystem::path& path) {
  struct Listed {
    std::array<Index, 4> corners{-1, -1, -1, -1};
    Index number = 0;
    auto operator<=>(const Listed&) const = default;
  };
  std::vector<Listed> cells(slice.share.cell_count());
  const Index first = EvenRuns(comm, slice.total_cells).first();
  for (Index c = 0; c < std::ssize(cells); ++c) {
    std::ranges::copy(slice.share.corners(c), cells[c].corners.begin());
    std::ranges::sort(cells[c].corners, std::greater());
    cells[c].number = first + c;
  }
  cells = deliver(comm, {comm, slice.total_nodes}, std::move(cells),
                  [](const Listed& cell) { return cell.corners[0]; });
  std::ranges::sort(cells);
  comm.together([&] {
    const auto twice = std::ranges::adjacent_find(cells, {}, &Listed::corners);
    if (twice == cells.end()) return;
    throw InputError(path, fmt::format("cell {} repeats cell {}", twice[1].number, twice->number),
                     "remove one of the two");
  });
}

// A file need not list the nodes of a group's cells and facets.
void complete_groups(const SliceCells& cells, std::vector<Group>& shares) {
  const Mesh& mesh = cells.mesh;
  if (shares.empty()) return;
  const EdgeNodes edge_nodes(mesh);
  for (size_t g = 0; const Group& group : mesh.groups) {
    Group& share = shares[g++];
    std::vector<bool> is_listed(mesh.nodes.size());
    for (const Index node : group.nodes) is_listed[node] = true;
    const auto add = [&](std::span<const Index> nodes) {
      for (const Index node : nodes) {
        if (!is_listed[node]) share.nodes.push_back(cells.input_nodes[node]);
        is_listed[node] = true;
      }
    };
    for (const Index c : group.cells) add(mesh.cell(c));
    for (size_t k = 0; k < group.facets.size(); k += mesh.dimension)
      add(edge_nodes.nodes_of_facet(std::span(group.facets).subspan(k, mesh.dimension)));
    sort_unique(share.nodes);
    sort_unique(share.cells);
  }
}

}  // namespace

bool is_hdf5_mesh(const std::filesystem::path& path) { return extension_of(path) == ".h5"; }

void write_hdf5_mesh(const std::filesystem::path& path, const Mesh& mesh) {
  const std::filesystem::path partial = path.string() + ".partial";
  try {
    {
      Hdf5File file = Hdf5File::create(Comm(MPI_COMM_SELF), partial);
      put_mesh(file, mesh);
    }
    rename_durably(partial, path);
  } catch (const Error&) {
    std::error_code ignored;
    remove(partial, ignored);
    throw InputError(path, "cannot be written",
                     "check that its folder exists, is writable and has room");
  }
}

MeshSlice read_mesh_slice(const Comm& comm, const std::filesystem::path& path) {
  MeshSlice slice;
  comm.together([&] { slice = MeshTables(comm, path).read(); });
  SliceCells cells = cells_of(comm, slice);
  const Index first_cell = EvenRuns(comm, slice.total_cells).first();
  comm.together([&] { refuse_flat_cells(cells.mesh, first_cell, path); });
  refuse_repeated_cells(comm, slice, path);
  complete_groups(cells, slice.share.groups);
  orient_cells(cells.mesh);
  std::ranges::transform(cells.mesh.connectivity, slice.share.connectivity.begin(),
                         [&](Index node) { return cells.input_nodes[node]; });
  return slice;
}

}  // namespace pliant
