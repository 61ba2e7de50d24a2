#include "contact/moving_tree.hpp"

#include <algorithm>

namespace pliant {

MovingBox MovingBox::around(const Vec3& start, const Vec3& end, double radius) {
  MovingBox box;
  for (int k = 0; const Vec3& point : {start, end}) {
    const Corner centre = Eigen::Array4d(point.x(), point.y(), point.z(), 0).cast<float>();
    const Corner reach =
        static_cast<float>(radius) * 1.000001F + 1e-6F * centre.abs();  // round-off
    box.low[k] = centre - reach;
    box.high[k++] = centre + reach;
  }
  return box;
}

MovingTree::MovingTree(std::span<const Index> items, std::span<const Vec3> places) {
  std::vector<Placed> placed;
  placed.reserve(items.size());
  for (size_t k = 0; k < items.size(); ++k) placed.push_back({places[k], items[k]});
  nodes_.reserve(2 * items.size());
  if (!placed.empty()) build(placed);
  boxes_.resize(nodes_.size());
}

void MovingTree::build(std::span<Placed> placed) {
  const size_t self = nodes_.size();
  nodes_.push_back({0, placed[0].item});
  if (placed.size() == 1) return;
  Bounds bounds;
  for (const Placed& one : placed) bounds.extend(one.place);
  int axis = 0;
  bounds.sizes().maxCoeff(&axis);
  const size_t half = placed.size() / 2;
  std::ranges::nth_element(placed, placed.begin() + half, {},
                           [axis](const Placed& one) { return one.place[axis]; });
  build(placed.first(half));
  nodes_[self].second = static_cast<Index>(nodes_.size());
  build(placed.subspan(half));
}

std::vector<MovingBox> MovingTree::cover(int depth) const {
  std::vector<Index> front(nodes_.empty() ? 0 : 1, 0);
  for (int level = 0; level < depth; ++level) {
    for (size_t k = front.size(); k-- > 0;) {
      if (!nodes_[front[k]].is_leaf()) front.push_back(nodes_[front[k]++].second);
    }
  }
  std::vector<MovingBox> boxes;
  for (const Index n : front) boxes.push_back(boxes_[n]);
  return boxes;
}

}  // namespace pliant
