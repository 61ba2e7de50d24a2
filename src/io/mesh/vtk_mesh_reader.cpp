#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/error.hpp"
#include "io/files.hpp"
#include "io/mesh/mesh_formats.hpp"
#include "io/mesh/vtk_formats.hpp"

namespace pliant {
namespace {

constexpr int kVtkPolygon = 7, kVtkPixel = 8, kVtkVoxel = 11;

// The dimension of each type that has no volume, or else 3.
int vtk_dimension(int type) {
  static const std::map<int, int> dimensions{{0, 0},  {1, 0},  {2, 0},  {3, 1},  {4, 1},  {21, 1},
                                             {35, 1}, {68, 1}, {5, 2},  {6, 2},  {7, 2},  {8, 2},
                                             {9, 2},  {22, 2}, {23, 2}, {28, 2}, {30, 2}, {34, 2},
                                             {36, 2}, {69, 2}, {70, 2}, {75, 1}, {76, 2}, {77, 2}};
  return dimensions.contains(type) ? dimensions.at(type) : 3;
}

std::optional<ElementShape> vtk_shape(int type, std::int64_t nodes) {
  using enum ElementShape;
  // A polygon, or a cell of Lagrange (68 to 73) or Bézier (75 to 80), may be one of several shapes.
  static const std::map<ElementShape, std::set<int>> types{
      {point, {1}},
      {segment, {3, 68, 75}},
      {segment3, {21, 68}},
      {triangle, {5, kVtkPolygon, 69, 76}},
      {triangle6, {22, 69}},
      {quadrilateral, {kVtkPolygon, kVtkPixel, 9, 70, 77}},
      {tetrahedron, {10, 71, 78}},
      {tetrahedron10, {24, 71}},
      {hexahedron, {kVtkVoxel, 12, 72, 79}},
      {wedge, {13, 73, 80}},
      {pyramid, {14}}};
  for (const auto& [shape, numbers] : types) {
    if (facts_of(shape).nodes == nodes && numbers.contains(type)) return shape;
  }
  return std::nullopt;
}

void check_vtk_sizes(const Grid& grid, const std::filesystem::path& path) {
  const auto& offsets = grid.offsets;
  const auto all_have = [](const std::vector<Field>& fields, size_t size) {
    return std::ranges::all_of(fields, [&](const Field& f) { return f.values.size() == size; });
  };
  if (offsets.size() != grid.cell_types.size() + 1 || !std::ranges::is_sorted(offsets) ||
      offsets.front() != 0 || offsets.back() != std::ssize(grid.connectivity) ||
      !all_have(grid.point_data, grid.points.size()) ||
      !all_have(grid.cell_data, grid.cell_types.size())) {
    throw InputError(path, "the sizes of its cells, their types and its arrays do not agree",
                     "it is cut off or damaged; export or copy it again");
  }
}

// An array with many values numbers things or measures them; it does not group them.
bool labels_groups(const Field& field) {
  constexpr size_t kMostGroups = 256;
  std::set<double> values;
  for (const double value : field.values) {
    values.insert(value);
    if (values.size() > kMostGroups || std::abs(value) > 0x1p53) return false;
  }
  return true;
}

MeshDraft::Set& set_for(MeshDraft& draft, const Field& field, size_t k, int dimension) {
  const auto value = static_cast<std::int64_t>(field.values[k]);
  return draft.numbered_sets[{dimension, value, field.name + "="}];
}

void add_vtk_points(const Grid& grid, const std::filesystem::path& path, MeshDraft& draft) {
  for (const Vec3& point : grid.points) {
    if (!point.allFinite()) {
      throw InputError(path,
                       fmt::format("point {} lies at {}", draft.nodes.size(), describe(point)),
                       "coordinates must be finite; mesh the body again");
    }
    static_cast<void>(draft.node_numbering.add(std::ssize(draft.nodes)));
    draft.nodes.push_back(point);
  }
  for (const Field& field : grid.point_data) {
    if (!labels_groups(field)) continue;
    for (Index k = 0; k < std::ssize(grid.points); ++k)
      set_for(draft, field, k, 0).nodes.push_back(k);
  }
}

// A copy of another piece's cell, or one that is blanked out.
bool is_ghost_cell(const Field& flags, Index cell) {
  constexpr int kDuplicate = 1, kHidden = 32;
  return (std::lround(std::clamp(flags.values[cell], 0.0, 255.0)) & (kDuplicate | kHidden)) != 0;
}

void add_vtk_cells(const Grid& grid, const std::filesystem::path& path, MeshDraft& draft) {
  int dimension = 0;
  for (const int type : grid.cell_types) dimension = std::max(dimension, vtk_dimension(type));
  const auto ghosts = std::ranges::find(grid.cell_data, "vtkGhostType", &Field::name);
  for (Index c = 0; c < std::ssize(grid.cell_types); ++c) {
    if (ghosts != grid.cell_data.end() && is_ghost_cell(*ghosts, c)) continue;
    const int type = grid.cell_types[c];
    std::vector nodes(grid.connectivity.begin() + grid.offsets[c],
                      grid.connectivity.begin() + grid.offsets[c + 1]);
    const auto shape = vtk_shape(type, std::ssize(nodes));
    if (!shape && vtk_dimension(type) < dimension) continue;
    if (!shape) {
      throw InputError(path,
                       fmt::format("cell {}, of VTK's type {} with {} points, is not supported", c,
                                   type, nodes.size()),
                       kSupportedShapes);
    }
    // These go row by row, not round each face.
    if (type == kVtkPixel || type == kVtkVoxel) std::swap(nodes[2], nodes[3]);
    if (type == kVtkVoxel) std::swap(nodes[6], nodes[7]);
    draft.add_element(*shape, c, nodes);
  }
  for (const Field& field : grid.cell_data) {
    if (!labels_groups(field)) continue;
    for (Index e = 0; e < std::ssize(draft.elements); ++e) {
      const MeshDraft::Element& element = draft.elements[e];
      set_for(draft, field, element.number, facts_of(element.shape).dimension)
          .elements.push_back(e);
    }
  }
}

}  // namespace

MeshDraft read_vtk(const std::filesystem::path& path) {
  const Grid grid = extension_of(path) == ".vtu" ? read_vtu(path) : read_legacy_vtk(path);
  check_vtk_sizes(grid, path);
  MeshDraft draft;
  add_vtk_points(grid, path, draft);
  add_vtk_cells(grid, path, draft);
  return draft;
}

}  // namespace pliant
