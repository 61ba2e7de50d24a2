#pragma once

#include "scene/body.hpp"

namespace pliant {

struct Reaction {
  std::string name;
  Vec3 force, moment;  // on the body; the moment is about the origin
};

// The displacement that a fix asks of a rest position at a time. It turns first, and then moves.
std::function<Vec3(const Vec3&, double)> motion_of(const FixSpec& fix, const Body& body);

bool fix_holds(const FixSpec& fix, int axis, double time);

// A body's fixes as prescribed unknowns. Calls are collective.
class Supports {
 public:
  // A node is three unknowns, or two, that move as the point `rest` does.
  struct Node {
    Index number;
    Vec3 rest;
    std::optional<int> only_axis;
  };

  // Each fix holds its points, on which they must agree.
  explicit Supports(const Body& body);
  // Each fix holds the given nodes, which need not lie on it. So where two disagree, the first
  // wins.
  Supports(const Body& body, std::vector<std::vector<Node>> nodes);

  // Which of `targets`' unknowns are held at this time, and where.
  std::vector<bool> hold(double time, VectorView targets);
  // As of the last `hold`.
  std::vector<Reaction> reactions(ConstVectorView x, ConstVectorView gradient) const;

  // Whether a fix strays far from the straight way between two times. Newton only sees where it
  // ends, and could not tell three quarters of a turn from a quarter back.
  bool bends(double from, double to) const;

 private:
  struct Fix {
    const FixSpec* spec;
    std::vector<Node> nodes;
    std::function<Vec3(const Vec3&, double)> displacement;
  };

  const Body& body_;
  std::vector<Fix> fixes_;
  bool must_agree_ = false;
  std::vector<int> holder_;  // of each unknown: the first fix that holds it, or −1
};

// Each fix holds its shape functions, as at full order.
Supports function_supports(const Body& body);

}  // namespace pliant
