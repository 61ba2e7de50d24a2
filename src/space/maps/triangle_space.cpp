#include "space/maps/triangle_space.hpp"

namespace pliant {
namespace {

Mesh mesh_of_sheet(const Sheet& sheet) {
  Mesh mesh{.dimension = 2, .nodes = sheet.vertices};
  mesh.connectivity.reserve(3 * sheet.triangles.size());
  for (const auto& corners : sheet.triangles)
    mesh.connectivity.insert(mesh.connectivity.end(), corners.begin(), corners.end());
  return mesh;
}

}  // namespace

TriangleSpace::TriangleSpace(const Comm& comm, const Sheet& sheet)
    : piece_(distribute(comm, comm.is_root() ? mesh_of_sheet(sheet) : Mesh{})),
      layout_(comm, piece_.owned_nodes, piece_.ghosts),
      owned_(comm, comm.is_root() ? layout_.total() : 0,
             std::span(piece_.input_nodes).first(layout_.owned())),
      all_(comm, comm.is_root() ? layout_.total() : 0, piece_.input_nodes),
      graph_(layout_.owned(), layout_.size(), piece_.mesh.cell_count(),
             [&](Index t) { return piece_.mesh.cell(t); }),
      block_({layout_, graph_, piece_.mesh.nodes, piece_.input_nodes}, 2, LinearMethod::direct),
      area_(comm.sum(comm.is_root() ? sheet.area() : 0)) {
  piece_.slice = {};
  const Index triangles = piece_.mesh.cell_count();
  for (Index t = 0; t < piece_.owned_cells; t += kLanes) firsts_.push_back(t);
  for (Index t = piece_.owned_cells; t < triangles; t += kLanes) firsts_.push_back(t);
  samples_.resize(firsts_.size());
  for (size_t p = 0; p < firsts_.size(); ++p)
    patches_.push_back({0, firsts_[p] < piece_.owned_cells, std::span(&samples_[p], 1)});
  firsts_.push_back(triangles);

  offsets_.reserve(6 * static_cast<size_t>(triangles));
  for (Index t = 0; t < triangles; ++t) {
    const auto nodes = piece_.mesh.cell(t);
    for (int a = 0; a < 3; ++a) {
      for (int b = a; b < 3; ++b) {
        const auto [row, column] = std::minmax(nodes[a], nodes[b]);
        offsets_.push_back(block_.matrix().offset(row, column));
      }
    }
  }
}

Vector TriangleSpace::scatter(const double* whole, int width) const {
  Vector local(width * layout_.size());
  all_.to_leaves(whole, local.data(), width);
  return local;
}

void TriangleSpace::gather(const double* local, int width, double* whole) const {
  owned_.to_roots(local, whole, width);
}

}  // namespace pliant
