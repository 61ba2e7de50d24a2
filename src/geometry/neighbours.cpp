#include "geometry/neighbours.hpp"

#include <nanoflann.hpp>

namespace pliant {

struct Neighbours::Tree {
  using Distance = nanoflann::L2_Simple_Adaptor<double, Tree>;

  // Some versions of nanoflann build the index on construction, so the points come after that.
  explicit Tree(std::vector<Vec3> set) : index(3, *this) {
    points = std::move(set);
    index.buildIndex();
  }
  size_t kdtree_get_point_count() const { return points.size(); }
  double kdtree_get_pt(size_t i, size_t axis) const { return points[i][axis]; }
  template <class Box>
  bool kdtree_get_bbox(Box& /*box*/) const {
    return false;
  }

  std::vector<Vec3> points;
  nanoflann::KDTreeSingleIndexAdaptor<Distance, Tree, 3, std::uint32_t> index;
};

Neighbours::Neighbours(std::vector<Vec3> points)
    : tree_(std::make_unique<Tree>(std::move(points))) {}
Neighbours::Neighbours(Neighbours&&) noexcept = default;
Neighbours& Neighbours::operator=(Neighbours&&) noexcept = default;
Neighbours::~Neighbours() = default;

const Vec3& Neighbours::point(Index i) const { return tree_->points[i]; }

Index Neighbours::nearest(const Vec3& position) const {
  std::uint32_t found = 0;
  double square = 0;
  tree_->index.knnSearch(position.data(), 1, &found, &square);
  return static_cast<Index>(found);
}

std::vector<Index> Neighbours::nearest(const Vec3& position, int count) const {
  std::vector<std::uint32_t> found(count);
  std::vector<double> squares(count);
  found.resize(tree_->index.knnSearch(position.data(), count, found.data(), squares.data()));
  return {found.begin(), found.end()};
}

}  // namespace pliant
