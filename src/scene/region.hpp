#pragma once

#include <memory>

#include "geometry/boundary.hpp"
#include "parallel/comm.hpp"
#include "scene/scope.hpp"

namespace pliant {

// What a selection means on one body: a group, or a test on rest positions.
class Region {
 public:
  // Collective. `surface` has this rank's share of the points that `near` may pick.
  Region(const Comm& comm, const Selection& selection, const Scope& scope,
         std::span<const Group> groups, std::span<const Vec3> surface);

  // The same, for positions that this map takes to the body.
  Region seen_through(const Eigen::Affine3d& map) const;

  const Group* group() const { return group_; }
  // Unless it is a group. May throw an InputError on one rank alone.
  bool contains(const Vec3& position) const;

  bool has_cell(const Mesh& mesh, Index cell) const;
  std::vector<bool> nodes_in(const Mesh& mesh) const;
  // `by_list`, the group's own facets; else those whose corners are all `inside`. Ascending.
  std::vector<Index> facets_in(const Facets& boundary, int dimension,
                               const std::vector<bool>& inside, bool by_list) const;

 private:
  const Group* group_ = nullptr;
  std::shared_ptr<const Expression> predicate_;
  std::optional<Eigen::Affine3d> map_;
  Vec3 centre_ = Vec3::Zero();
  double radius_ = std::numeric_limits<double>::infinity();
};

}  // namespace pliant
