#pragma once

#include <array>
#include <span>
#include <vector>

#include "base/types.hpp"

namespace pliant {

// A box at the start of a motion, and one at its end. Things that move together stay apart in this
// form, however far they go, where the boxes that they sweep would overlap.
struct MovingBox {
  using Corner = Eigen::Array4f;
  static constexpr float kFar = std::numeric_limits<float>::max() / 4;

  std::array<Corner, 2> low{Corner::Constant(kFar), Corner::Constant(kFar)};
  std::array<Corner, 2> high{Corner::Constant(-kFar), Corner::Constant(-kFar)};

  static MovingBox around(const Vec3& start, const Vec3& end, double radius);

  [[gnu::always_inline]] MovingBox operator|(const MovingBox& other) const {
    return {{low[0].min(other.low[0]), low[1].min(other.low[1])},
            {high[0].max(other.high[0]), high[1].max(other.high[1])}};
  }
  // False if, on some axis, one is on the same side of the other at both times.
  [[gnu::always_inline]] bool may_meet(const MovingBox& other) const {
    const Corner above = (low[0] - other.high[0]).min(low[1] - other.high[1]);
    const Corner below = (other.low[0] - high[0]).min(other.low[1] - high[1]);
    return above.max(below).maxCoeff() <= 0;
  }
};

// A hierarchy of moving boxes over some items, whose branches are chosen once.
class MovingTree {
 public:
  // `places` say where the items are, about.
  MovingTree(std::span<const Index> items, std::span<const Vec3> places);

  template <class BoxOf>
  void fit(BoxOf box_of) {
    for (auto n = static_cast<Index>(nodes_.size()) - 1; n >= 0; --n) {
      const Link link = nodes_[n];
      boxes_[n] = link.is_leaf() ? box_of(link.item) : boxes_[n + 1] | boxes_[link.second];
    }
  }

  // At most 2^depth boxes that hold all items.
  std::vector<MovingBox> cover(int depth) const;

  // Each calls `visit` with the items whose boxes may meet.
  template <class Visit>
  void search(const MovingBox& box, Visit&& visit, Index n = 0) const {
    if (nodes_.empty() || !boxes_[n].may_meet(box)) return;
    if (nodes_[n].is_leaf()) return visit(nodes_[n].item);
    search(box, visit, n + 1);
    search(box, visit, nodes_[n].second);
  }
  template <class Visit>
  void search(const MovingTree& other, Visit&& visit) const {
    if (!nodes_.empty() && !other.nodes_.empty()) descend(0, other, 0, visit);
  }
  template <class Visit>
  void search_itself(Visit&& visit) const {
    for (Index n = 0; n < std::ssize(nodes_); ++n) {
      if (!nodes_[n].is_leaf()) descend(n + 1, *this, nodes_[n].second, visit);
    }
  }

 private:
  struct Link {
    Index second;  // the first child is the next node; 0 in a leaf
    Index item;    // of a leaf
    bool is_leaf() const { return second == 0; }
  };
  struct Placed {
    Vec3 place;
    Index item;
  };

  void build(std::span<Placed> placed);

  template <class Visit>
  void descend(Index a, const MovingTree& other, Index b, Visit& visit) const {
    if (!boxes_[a].may_meet(other.boxes_[b])) return;
    const Link mine = nodes_[a];
    const Link theirs = other.nodes_[b];
    if (mine.is_leaf() && theirs.is_leaf()) return visit(mine.item, theirs.item);
    // The distance to the second child tells how many items a node has.
    if (theirs.is_leaf() || (!mine.is_leaf() && mine.second - a >= theirs.second - b)) {
      descend(a + 1, other, b, visit);
      descend(mine.second, other, b, visit);
    } else {
      descend(a, other, b + 1, visit);
      descend(a, other, theirs.second, visit);
    }
  }

  std::vector<Link> nodes_;
  std::vector<MovingBox> boxes_;
};

}  // namespace pliant
