#include "space/shapes.hpp"

#include <algorithm>

#include "geometry/mesh.hpp"

namespace pliant {

Index NodeSet::piece_count() const {
  const Index last_here = pieces().empty() ? 0 : std::ranges::max(pieces());
  return static_cast<Index>(layout().comm().max(last_here)) + 1;
}

Bounds NodeSet::node_bounds() const { return layout().comm().merge(bounds_of(nodes())); }

}  // namespace pliant
