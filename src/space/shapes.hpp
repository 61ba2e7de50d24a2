#pragma once

#include <vector>

#include "parallel/layout.hpp"

namespace pliant {

// A quadrature point of a body.
struct Site {
  Vec3 position;
  double volume;
  int material;
  std::int64_t key;  // the same on any number of ranks
};

// Some scalar functions, a row each, at some sites.
struct Table {
  std::vector<Site> sites;
  Matrix values;     // a column a site
  Matrix gradients;  // three columns a site
};

// The nodes of a body's unknowns at full order, each of which moves as a point does.
class NodeSet {
 public:
  NodeSet() = default;
  NodeSet(const NodeSet&) = delete;
  NodeSet& operator=(const NodeSet&) = delete;
  virtual ~NodeSet() = default;

  virtual const Layout& layout() const = 0;
  virtual std::span<const Index> function_keys() const = 0;  // the same on any number of ranks
  virtual std::span<const Vec3> nodes() const = 0;
  virtual std::span<const Index> pieces() const = 0;  // the separate piece that each lives on

  // Collective. Of the whole body.
  Index piece_count() const;
  Bounds node_bounds() const;
};

// Scalar shape functions that sum to one, from which skinning weights are made. With their nodes
// as coefficients they give X.
class Shapes : public NodeSet {
 public:
  enum class Rule { mass, stiffness };  // what the sites must integrate

  // The patches of all ranks cover the body once.
  virtual Index patch_count() const = 0;
  virtual std::span<const Index> functions(Index patch) const = 0;
  virtual void tabulate(Index patch, Rule rule, Table& table) const = 0;

  // Whether each function is 1 at its node. A skinned body then stays within their span.
  virtual bool interpolates() const = 0;
  // The share by which to stiffen the diagonal, if the sites may not tell the functions apart.
  virtual double regularization() const { return 0; }
  // What `tabulate` gives, without a copy if they keep it. Else it is made in `room`.
  virtual const Table& tabulated(Index patch, Rule rule, Table& room) const {
    tabulate(patch, rule, room);
    return room;
  }
};

}  // namespace pliant
