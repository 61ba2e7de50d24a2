#pragma once

#include "contact/contact_settings.hpp"
#include "contact/moving_tree.hpp"
#include "contact/vertex_set.hpp"

namespace pliant {

// Finds the pairs that may come within reach during a motion, each on one rank. They are gathered
// with a margin, and kept for as long as the motions stay within it. Calls are collective.
class BroadPhase {
 public:
  BroadPhase(const ContactSurface& surface, const ContactSettings& settings);

  // Makes the pairs hold for the motion from x to x + d.
  void cover(const Vector& x, const Vector& d);

  // Those of one vertex that count it once follow each other.
  std::span<const Pair> pairs() const { return pairs_; }
  const VertexSet& vertices() const { return paired_; }
  // Of those vertices, in the last motion.
  std::span<const Vec3> positions() const { return now_.start; }
  std::span<const Vec3> motions() const { return now_.motion; }

  const std::optional<Vec3>& closed_crack() const { return closed_crack_; }

 private:
  struct Path {
    std::vector<Vec3> start, motion;
  };
  using Facet = ContactSurface::Facet;

  bool can_touch(int part, int other) const;
  bool stays_covered() const;
  void gather();
  void fetch_path(const VertexSet& set);
  void fit(MovingTree& tree) const;
  MovingTree tree_over(std::span<const Index> facets, std::span<const Vec3> positions) const;
  MovingTree import_facets();
  void pair_facets(Index mine, Index other, bool is_imported);
  void pair_vertices(const Facet& from, const Facet& with);
  void pair_edges(const Facet& one, const Facet& other);
  void excuse_neighbours(Pair& pair, const Facet& one, const Facet& other) const;
  // Its sides are of these facets, unless one is a plane.
  void keep_if_near(Pair pair, const Facet* one = nullptr, const Facet* other = nullptr);

  const ContactSurface& surface_;
  ContactSettings settings_;
  std::vector<double> margins_;    // by part
  std::vector<MovingTree> trees_;  // by part, of this rank's facets
  VertexSet owned_, corners_, paired_;
  Path now_, covered_;            // the latter only on owned vertices, and empty at first
  std::vector<MovingBox> boxes_;  // by vertex
  std::vector<Pair> pairs_;
  std::optional<Vec3> closed_crack_;
};

}  // namespace pliant
