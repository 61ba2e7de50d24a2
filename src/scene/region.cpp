#include "scene/region.hpp"

#include <fmt/format.h>

#include <limits>
#include <set>

#include "base/error.hpp"
#include "base/hash.hpp"

namespace pliant {
namespace {

// Of all ranks' points whose score is within `slack` of the highest, the first by x, y and z.
Vec3 best_point(const Comm& comm, std::span<const Vec3> points, const Eigen::ArrayXd& scores,
                double slack = 0) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const double highest = comm.max(points.empty() ? -kInfinity : scores.maxCoeff());
  Vec3 first = Vec3::Constant(kInfinity);
  for (Index k = 0; k < scores.size(); ++k) {
    if (scores[k] >= highest - slack * std::abs(highest))
      first = std::min(first, points[k], std::ranges::lexicographical_compare);
  }
  return std::ranges::min(comm.concatenate(std::vector{first}),
                          std::ranges::lexicographical_compare);
}

// Found from the shape and not from node numbers, so that two meshes of it agree.
Vec3 surface_point(const Comm& comm, const Ball& ball, std::span<const Vec3> mine) {
  const Bounds bounds = comm.merge(bounds_of(mine));
  const auto squares_from = [&](const Vec3& centre) -> Eigen::ArrayXd {
    return Eigen::ArrayXd::NullaryExpr(std::ssize(mine),
                                       [&](auto k) { return (mine[k] - centre).squaredNorm(); });
  };
  if (ball.centre == Ball::Centre::farthest) {
    constexpr double kTie = 1e-6;  // on a lattice, round-off must not choose
    Vec3 chosen = best_point(comm, mine, squares_from(bounds.center()), kTie);
    Eigen::ArrayXd squares = squares_from(chosen);
    for (std::int64_t k = 0; k < ball.number && comm.any((squares > 0).any()); ++k) {
      chosen = best_point(comm, mine, squares, kTie);
      squares = squares.min(squares_from(chosen));
    }
    return chosen;
  }
  const Vec3 share = Vec3::NullaryExpr(
      [&](auto k) { return uniform_from(3 * static_cast<std::uint64_t>(ball.number) + k); });
  return best_point(comm, mine, -squares_from(bounds.min() + share.cwiseProduct(bounds.sizes())));
}

}  // namespace

Region::Region(const Comm& comm, const Selection& selection, const Scope& scope,
               std::span<const Group> groups, std::span<const Vec3> surface) {
  if (const auto& ball = selection.near) {
    centre_ = ball->centre == Ball::Centre::given ? scope.constant(ball->point)
                                                  : surface_point(comm, *ball, surface);
    // Nodes of a lattice may lie right on the sphere, and round-off must not drop them.
    radius_ = (1 + 1e-9) * scope.constant(ball->radius);
  }
  if (selection.text.empty()) return;
  if (const auto named = std::ranges::find(groups, selection.text, &Group::name);
      named != groups.end()) {
    group_ = &*named;
  } else if (selection.text.find_first_of("<>!") != std::string::npos ||
             selection.text.find("==") != std::string::npos) {
    predicate_ = std::make_shared<Expression>(selection.text, scope.constants(), selection.place);
    if (predicate_->uses_time()) {
      throw InputError(selection.place, "a selection cannot change with t",
                       "use `during` to let go");
    }
  } else {
    std::vector<std::string> names;
    for (const Group& group : groups) names.push_back(group.name);
    throw InputError(
        selection.place, fmt::format("unknown group '{}'", selection.text),
        (names.empty() ? "this body has no groups; give"
                       : fmt::format("the groups are '{}'; or give", fmt::join(names, "', '"))) +
            " a predicate such as \"x < xmin + 1e-9\"");
  }
}

Region Region::seen_through(const Eigen::Affine3d& map) const {
  Region seen = *this;
  seen.map_ = map;
  return seen;
}

bool Region::contains(const Vec3& position) const {
  const Vec3 point = map_ ? *map_ * position : position;
  return predicate_ ? (*predicate_)(point) != 0 : (point - centre_).norm() <= radius_;
}

bool Region::has_cell(const Mesh& mesh, Index cell) const {
  return group_ != nullptr ? std::ranges::binary_search(group_->cells, cell)
                           : contains(cell_centre(mesh, cell));
}

std::vector<bool> Region::nodes_in(const Mesh& mesh) const {
  std::vector<bool> inside(mesh.nodes.size());
  for (Index node = 0; node < std::ssize(inside); ++node)
    inside[node] = group_ != nullptr ? std::ranges::binary_search(group_->nodes, node)
                                     : contains(mesh.nodes[node]);
  return inside;
}

std::vector<Index> Region::facets_in(const Facets& boundary, int dimension,
                                     const std::vector<bool>& inside, bool by_list) const {
  const auto key = [dimension](std::span<const Index> nodes) {
    std::array<Index, 3> sorted{nodes[0], nodes[1], dimension == 3 ? nodes[2] : -1};
    std::ranges::sort(sorted);
    return sorted;
  };
  std::set<std::array<Index, 3>> listed;
  for (size_t k = 0; by_list && k < group_->facets.size(); k += dimension)
    listed.insert(key(std::span(group_->facets).subspan(k)));
  std::vector<Index> facets;
  for (Index f = 0; f < boundary.size(); ++f) {
    const auto nodes = boundary[f].first(dimension);
    if (by_list ? listed.contains(key(nodes))
                : std::ranges::all_of(nodes, [&](Index node) { return inside[node]; }))
      facets.push_back(f);
  }
  return facets;
}

}  // namespace pliant
