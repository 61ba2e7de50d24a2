#pragma once

#include "contact/contact_surface.hpp"

namespace pliant {

// The vertices that a rank works on for a while, whoever owns them. It ties them to the unknowns:
// u = S x, and back by Sᵀ. Arrays have an entry for every vertex of the surface, of which only the
// set's are used. Calls are collective.
class VertexSet {
 public:
  // A vertex may be listed many times.
  VertexSet(const ContactSurface& surface, std::span<const Index> wanted);
  template <class Items>
  static VertexSet of(const ContactSurface& surface, const Items& items) {
    std::vector<Index> wanted;
    wanted.reserve(4 * items.size());
    for (const auto& item : items)
      wanted.insert(wanted.end(), item.vertices.begin(), item.vertices.end());
    return {surface, wanted};
  }

  // Those that this rank wants, or that others want of it.
  std::span<const Index> vertices() const { return vertices_; }

  void get_displacements(const Vector& x, std::span<Vec3> u) const;
  // From the surface's origin.
  void get_positions(const Vector& x, std::span<Vec3> positions) const;
  // Copies the owners' entries to the ranks that want them.
  void fetch(std::span<Vec3> values) const;

  // Each leaves zeros.
  void add_forces(std::span<Vec3> forces, Vector& gradient) const;
  void add_stiffness(std::span<Mat3> diagonal) const;
  // Adds the others' entries to the owners', and leaves zeros in their place.
  template <class T>
  void sum_onto_owners(std::span<T> values) const;

 private:
  struct Owned {
    std::vector<Index> vertices, points;
  };

  const ContactSurface* surface_;
  std::vector<Index> vertices_;
  std::vector<std::vector<Index>> borrowed_, lent_;  // by rank
  std::vector<Owned> owned_;                         // by part
};

}  // namespace pliant
