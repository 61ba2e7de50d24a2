#include "contact/vertex_set.hpp"

namespace pliant {
namespace {

using ByRank = std::vector<std::vector<Index>>;

// Sends the entries `out`, and calls take(entry, value) for what comes for the entries `in`.
template <class T, class Take>
void trade_entries(const Comm& comm, std::span<T> values, const ByRank& out, const ByRank& in,
                   Take take) {
  if (comm.size() == 1) return;
  std::vector<std::vector<T>> sent(comm.size());
  std::vector<std::vector<T>> received(comm.size());
  for (int rank = 0; rank < comm.size(); ++rank) {
    sent[rank].reserve(out[rank].size());
    for (const Index vertex : out[rank]) sent[rank].push_back(values[vertex]);
    received[rank].resize(in[rank].size());
  }
  comm.trade(sent, received);
  for (int rank = 0; rank < comm.size(); ++rank) {
    for (size_t k = 0; const Index vertex : in[rank]) take(values[vertex], received[rank][k++]);
  }
}

}  // namespace

VertexSet::VertexSet(const ContactSurface& surface, std::span<const Index> wanted)
    : surface_(&surface), borrowed_(surface.comm().size()), owned_(surface.parts().size()) {
  std::vector<bool> is_listed(surface.size());
  const auto list = [&](Index vertex) {
    if (is_listed[vertex]) return;
    is_listed[vertex] = true;
    vertices_.push_back(vertex);
    const ContactSurface::Vertex& known = surface.vertices()[vertex];
    (surface.owns(vertex) ? owned_[known.part].vertices : borrowed_[known.owner]).push_back(vertex);
    if (surface.owns(vertex)) owned_[known.part].points.push_back(known.point);
  };
  std::ranges::for_each(wanted, list);
  lent_ = surface.comm().exchange(borrowed_);
  for (const std::vector<Index>& asked : lent_) std::ranges::for_each(asked, list);
}

void VertexSet::fetch(std::span<Vec3> values) const {
  trade_entries(surface_->comm(), values, lent_, borrowed_,
                [](Vec3& entry, const Vec3& value) { entry = value; });
}

template <class T>
void VertexSet::sum_onto_owners(std::span<T> values) const {
  trade_entries(surface_->comm(), values, borrowed_, lent_,
                [](T& entry, const T& value) { entry += value; });
  for (const std::vector<Index>& sent : borrowed_) {
    for (const Index vertex : sent) values[vertex].setZero();
  }
}
template void VertexSet::sum_onto_owners(std::span<Vec3>) const;
template void VertexSet::sum_onto_owners(std::span<Mat3>) const;

void VertexSet::get_displacements(const Vector& x, std::span<Vec3> u) const {
  for (size_t p = 0; const ContactPart& part : surface_->parts()) {
    const auto& [vertices, points] = owned_[p++];
    if (points.empty()) continue;
    for (size_t k = 0; const Vec3& moved :
                       part.points->displacements(x.segment(part.offset, part.unknowns), points))
      u[vertices[k++]] = moved;
  }
  fetch(u);
}

void VertexSet::get_positions(const Vector& x, std::span<Vec3> positions) const {
  get_displacements(x, positions);
  for (const Index vertex : vertices_)
    positions[vertex] += surface_->rest()[vertex] - surface_->origin();
}

void VertexSet::add_forces(std::span<Vec3> forces, Vector& gradient) const {
  sum_onto_owners(forces);
  std::vector<Index> loaded;
  std::vector<Vec3> loads;
  for (size_t p = 0; const ContactPart& part : surface_->parts()) {
    const auto& [vertices, points] = owned_[p++];
    loaded.clear();
    loads.clear();
    for (size_t k = 0; k < points.size(); ++k) {
      if (forces[vertices[k]].isZero(0)) continue;
      loaded.push_back(points[k]);
      loads.push_back(std::exchange(forces[vertices[k]], Vec3::Zero()));
    }
    if (!loaded.empty())
      part.points->add_forces(loaded, loads, gradient.segment(part.offset, part.unknowns));
  }
}

void VertexSet::add_stiffness(std::span<Mat3> diagonal) const {
  for (size_t p = 0; const ContactPart& part : surface_->parts()) {
    const auto& [vertices, points] = owned_[p++];
    std::vector<Coupling> couplings;
    for (size_t k = 0; k < points.size(); ++k) {
      const Mat3 block = std::exchange(diagonal[vertices[k]], Mat3::Zero());
      if (!block.isZero(0)) couplings.push_back({points[k], points[k], block});
    }
    if (!part.is_rigid) part.points->add_stiffness(couplings);
  }
}

}  // namespace pliant
