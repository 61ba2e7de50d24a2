#pragma once

#include <algorithm>
#include <span>

#include "geometry/meshing/unions.hpp"
#include "geometry/surface.hpp"

namespace pliant::meshing {

using Edge = std::array<Index, 2>;
using Face = std::array<Index, 3>;

inline Edge sorted_edge(Index a, Index b) { return {std::min(a, b), std::max(a, b)}; }

// One triangle's side of an edge.
struct EdgeUse {
  Edge ends;  // sorted
  Index triangle;
  bool rising;  // the triangle runs along it from the lower end
};

// Sorted by their ends.
std::vector<EdgeUse> edge_uses(std::span<const Face> triangles);

// Calls visit(the uses of one edge) for each edge.
template <class Visit>
void for_each_edge(std::span<const EdgeUse> uses, Visit visit) {
  while (!uses.empty()) {
    size_t count = 1;
    while (count < uses.size() && uses[count].ends == uses[0].ends) ++count;
    visit(uses.first(count));
    uses = uses.subspan(count);
  }
}

// Triangle t has the sides 2t, as it is written, and 2t + 1. Sides that continue each other across
// an edge are joined into one set.
class TriangleSides {
 public:
  explicit TriangleSides(size_t triangles) : sides_(2 * triangles) {}
  Index front(Index triangle) { return sides_.find(2 * triangle); }
  Index back(Index triangle) { return sides_.find(2 * triangle + 1); }
  // Across the edge of these two uses. False, and nothing is joined, if it closes a Möbius strip.
  bool join(const EdgeUse& one, const EdgeUse& other);

 private:
  Unions sides_;
};

// The vertices, in sets that the triangles connect.
Unions connected_vertices(size_t vertices, std::span<const Face> triangles);

// The vertices at which the triangles form more than one fan, sorted.
std::vector<Index> pinched_vertices(std::span<const Face> triangles, std::span<const EdgeUse> uses);

}  // namespace pliant::meshing
