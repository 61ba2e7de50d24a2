#pragma once

#include "geometry/maps/sheet.hpp"

namespace pliant {

// For each vertex of a closed sheet, its neighbours, anticlockwise.
std::vector<std::vector<Index>> rings_of(const Sheet& sheet);

// A closed sheet of genus 0, collapsed edge by edge to a tetrahedron, and the way back. Vertices
// keep their numbers and places. Collapses come in rounds, in which no two neighbours go.
class Collapses {
 public:
  // The sheet must outlive this, and have at most one edge between two vertices.
  explicit Collapses(const Sheet& sheet);

  bool is_whole() const { return rounds_.empty(); }
  const std::vector<Index>& vertices() const { return present_; }
  std::span<const Index> ring(Index v) const { return rings_[v]; }
  // The present vertices, in the order of vertices(), and their triangles.
  Sheet coarse_sheet() const;

  // The vertices of the last round, in the order in which they must be restored.
  std::vector<Index> take_round();
  // Afterwards its ring starts with the vertex that it had been merged into.
  void restore(Index v);

 private:
  struct Move {
    double cost;
    Index from, to;
    auto operator<=>(const Move&) const = default;
  };

  double cost_of(Index v, size_t target) const;
  bool keeps_topology(Index v, size_t target) const;
  std::vector<Move> cheapest_moves() const;
  void collapse_round();
  void collapse(Index v, size_t target);

  const std::vector<Vec3>& places_;
  std::vector<std::vector<Index>> rings_;  // a vertex that is gone keeps its last
  std::vector<Index> present_;
  std::vector<std::vector<Index>> rounds_;
};

}  // namespace pliant
