#include "contact/broad_phase.hpp"

#include "base/sort_unique.hpp"

namespace pliant {
namespace {

constexpr double kMarginOfSpacing = 0.1;
constexpr int kCoverDepth = 4;

std::vector<Index> owned_vertices(const ContactSurface& surface) {
  std::vector<Index> owned;
  for (Index vertex = 0; vertex < surface.size(); ++vertex) {
    if (surface.owns(vertex)) owned.push_back(vertex);
  }
  return owned;
}

}  // namespace

BroadPhase::BroadPhase(const ContactSurface& surface, const ContactSettings& settings)
    : surface_(surface),
      settings_(settings),
      owned_(surface, owned_vertices(surface)),
      corners_(surface, {}),
      paired_(surface, {}),
      now_{std::vector(surface.size(), Vec3(0, 0, 0)), std::vector(surface.size(), Vec3(0, 0, 0))},
      boxes_(surface.size()) {
  std::vector<Index> corners;
  for (const Pair& pair : surface.plane_pairs())
    corners.insert(corners.end(), pair.vertices.begin(), pair.vertices.end());
  for (const ContactPart& part : surface.parts()) {
    std::vector<Index> mine;
    for (Index f = part.first_facet; f < part.first_facet + part.facet_count; ++f) {
      const Facet& facet = surface.facets()[f];
      if (!surface.owns(facet.corners[0])) continue;
      mine.push_back(f);
      corners.insert(corners.end(), facet.corners.begin(), facet.corners.end());
    }
    trees_.push_back(tree_over(mine, surface.rest()));
    margins_.push_back(part.is_rigid ? settings.distance
                                     : std::max(kMarginOfSpacing * part.spacing,
                                                part.facet_count == 0 ? 4 * settings.distance : 0));
  }
  corners_ = VertexSet(surface, corners);
}

MovingTree BroadPhase::tree_over(std::span<const Index> facets,
                                 std::span<const Vec3> positions) const {
  std::vector<Vec3> centres;
  centres.reserve(facets.size());
  for (const Index f : facets) {
    const auto& [a, b, c] = surface_.facets()[f].corners;
    centres.emplace_back(positions[a] + positions[b] + positions[c]);
  }
  return {facets, centres};
}

bool BroadPhase::can_touch(int part, int other) const {
  const ContactPart& a = surface_.parts()[part];
  const ContactPart& b = surface_.parts()[other];
  if (part == other) return settings_.within_bodies && a.touches_itself;
  return a.is_rigid != b.is_rigid || (!a.is_rigid && settings_.between_bodies);
}

void BroadPhase::cover(const Vector& x, const Vector& d) {
  owned_.get_positions(x, now_.start);
  owned_.get_displacements(d, now_.motion);
  if (covered_.start.empty() || !stays_covered()) return gather();
  paired_.fetch(now_.start);
  paired_.fetch(now_.motion);
}

// The pairs hold wherever all vertices are within their margins of one moment of the covered path.
// That set is convex, so the ends of a motion decide.
bool BroadPhase::stays_covered() const {
  Vec3 products = Vec3::Zero();
  for (const Index v : owned_.vertices()) {
    const Vec3& along = covered_.motion[v];
    products += Vec3(along.dot(now_.start[v] - covered_.start[v]), along.dot(now_.motion[v]),
                     along.squaredNorm());
  }
  surface_.comm().sum_each(products);
  const auto moment = [&](double product) {
    return products[2] > 0 ? std::clamp(product / products[2], 0.0, 1.0) : 0;
  };
  const double from = moment(products[0]);
  const double to = moment(products[0] + products[1]);
  const bool strays = std::ranges::any_of(owned_.vertices(), [&](Index v) {
    const Vec3 off = now_.start[v] - covered_.start[v];
    const double margin = margins_[surface_.vertices()[v].part];
    return std::max((off - from * covered_.motion[v]).squaredNorm(),
                    (off + now_.motion[v] - to * covered_.motion[v]).squaredNorm()) >
           margin * margin;
  });
  return !surface_.comm().any(strays);
}

void BroadPhase::fetch_path(const VertexSet& set) {
  set.fetch(now_.start);
  set.fetch(now_.motion);
  for (const Index v : set.vertices()) {
    const int part = surface_.vertices()[v].part;
    const Vec3& start = now_.start[v];
    boxes_[v] =
        MovingBox::around(start, start + now_.motion[v],
                          surface_.parts()[part].radius + margins_[part] + settings_.distance / 2);
  }
}

void BroadPhase::fit(MovingTree& tree) const {
  tree.fit([&](Index f) {
    const auto& [a, b, c] = surface_.facets()[f].corners;
    return boxes_[a] | boxes_[b] | boxes_[c];
  });
}

// Ranks show each other a few boxes, and send the facets that may meet those.
MovingTree BroadPhase::import_facets() {
  struct Shown {
    MovingBox box;
    int rank, part;
  };
  const Comm& comm = surface_.comm();
  const auto parts = static_cast<int>(trees_.size());
  std::vector<Shown> shown;
  for (int part = 0; part < parts && comm.size() > 1; ++part) {
    for (const MovingBox& box : trees_[part].cover(kCoverDepth))
      shown.push_back({box, comm.rank(), part});
  }
  std::vector<std::vector<Index>> exported(comm.size());
  for (const Shown& theirs : comm.concatenate(shown)) {
    for (int part = 0; part < parts && theirs.rank != comm.rank(); ++part) {
      if (can_touch(part, theirs.part))
        trees_[part].search(theirs.box, [&](Index f) { exported[theirs.rank].push_back(f); });
    }
  }
  for (std::vector<Index>& facets : exported) sort_unique(facets);
  std::vector<Index> imported;
  std::vector<Index> corners;
  for (const std::vector<Index>& facets : comm.exchange(exported)) {
    imported.insert(imported.end(), facets.begin(), facets.end());
    for (const Index f : facets)
      std::ranges::copy(surface_.facets()[f].corners, std::back_inserter(corners));
  }
  fetch_path(VertexSet(surface_, corners));
  MovingTree tree = tree_over(imported, now_.start);
  fit(tree);
  return tree;
}

void BroadPhase::gather() {
  covered_ = now_;
  fetch_path(corners_);
  for (MovingTree& tree : trees_) fit(tree);
  const MovingTree imported = import_facets();

  pairs_.clear();
  for (Pair pair : surface_.plane_pairs()) {
    pair.reach = settings_.distance;
    keep_if_near(pair);
  }
  const auto pair_up = [&](Index f, Index g) { pair_facets(f, g, false); };
  for (int part = 0; part < std::ssize(trees_); ++part) {
    if (can_touch(part, part)) trees_[part].search_itself(pair_up);
    for (int other = 0; other < part; ++other) {
      if (can_touch(part, other)) trees_[part].search(trees_[other], pair_up);
    }
    trees_[part].search(imported, [&](Index f, Index g) {
      if (can_touch(part, surface_.vertices()[surface_.facets()[g].corners[0]].part))
        pair_facets(f, g, true);
    });
  }
  const auto others = std::ranges::partition(pairs_, &Pair::counts_once);
  std::ranges::sort(pairs_.begin(), others.begin(), {}, &Pair::vertices);
  paired_ = VertexSet::of(surface_, pairs_);
}

// Both ranks see two facets that meet across their border. Each takes its own vertices, and the
// facets' numbers say which takes the edges.
void BroadPhase::pair_facets(Index mine, Index other, bool is_imported) {
  const Facet& a = surface_.facets()[mine];
  const Facet& b = surface_.facets()[other];
  if (a.vertices != 0) pair_vertices(a, b);
  if (b.vertices != 0 && !is_imported) pair_vertices(b, a);
  const bool takes_edges = !is_imported || ((mine + other) % 2 == 0) == (mine < other);
  if (takes_edges && a.edges != 0 && b.edges != 0) pair_edges(a, b);
}

void BroadPhase::pair_vertices(const Facet& from, const Facet& with) {
  if (with.size == 1) return;  // that centre meets the whole facet
  const auto& [a, b, c] = with.corners;
  for (int k = 0; k < from.size; ++k) {
    const Index v = from.corners[k];
    if ((from.vertices >> k & 1) == 0 || v == a || v == b || v == c ||
        !boxes_[v].may_meet(boxes_[a] | boxes_[b] | boxes_[c]))
      continue;
    const ContactPart& own = surface_.part_of(v);
    const ContactPart& other = surface_.part_of(a);
    const double area = surface_.vertices()[v].area;
    // Two bodies each press their vertices on the other. A round obstacle has none to speak of.
    keep_if_near({.vertices = {v, a, b, c},
                  .first = 1,
                  .second = with.size,
                  .counts_once = !own.is_round() && !other.is_round(),
                  .thickness = own.radius + other.radius,
                  .reach = settings_.distance,
                  .area = own.is_round()   ? with.area
                          : own.is_rigid   ? std::min(area, other.vertex_area)
                          : other.is_rigid ? area
                                           : area / 2},
                 &from, &with);
  }
}

void BroadPhase::pair_edges(const Facet& one, const Facet& other) {
  for (int e = 0; e < 3; ++e) {
    if ((one.edges >> e & 1) == 0) continue;
    const Index a = one.corners[ContactSurface::kEdges[e][0]];
    const Index b = one.corners[ContactSurface::kEdges[e][1]];
    for (int f = 0; f < 3; ++f) {
      const Index c = other.corners[ContactSurface::kEdges[f][0]];
      const Index d = other.corners[ContactSurface::kEdges[f][1]];
      if ((other.edges >> f & 1) == 0 || a == c || a == d || b == c || b == d ||
          !(boxes_[a] | boxes_[b]).may_meet(boxes_[c] | boxes_[d]))
        continue;
      const double thickness = surface_.part_of(a).radius + surface_.part_of(c).radius;
      keep_if_near({.vertices = std::min(std::array{a, b, c, d}, std::array{c, d, a, b}),
                    .first = 2,
                    .second = 2,
                    .thickness = thickness,
                    .reach = settings_.distance *
                             (one.size == 2 || other.size == 2 ? 1 : settings_.edge_reach),
                    .area = surface_.part_of(a).is_round()   ? other.area
                            : surface_.part_of(c).is_round() ? one.area
                                                             : std::min(one.area, other.area)},
                   &one, &other);
    }
  }
}

// Places that follow each other along a shell or a rod are within its thickness, and yet do not
// touch. They may close in to half their distance. Other places may keep the distance they have.
void BroadPhase::excuse_neighbours(Pair& pair, const Facet& one, const Facet& other) const {
  const Closest rest = closest(pair, corners_of(pair, surface_.rest()));
  const double distance = rest.gap + pair.thickness;
  const auto runs_along = [&](const Facet& facet) {
    const auto [a, b, c] = facet.corners;
    const Vec3 side = surface_.rest()[b] - surface_.rest()[a];
    if (facet.size == 2) return std::abs(rest.normal.dot(side.normalized())) > 0.6;
    const Vec3 normal = side.cross(surface_.rest()[c] - surface_.rest()[a]).normalized();
    return std::abs(rest.normal.dot(normal)) < 0.8;
  };
  const double allowed = runs_along(one) || runs_along(other)
                             ? distance / 2
                             : std::max(distance / 2, distance - 2 * pair.reach);
  if (allowed >= pair.thickness) return;
  pair.thickness = allowed;
  pair.counts_once = false;
}

void BroadPhase::keep_if_near(Pair pair, const Facet* one, const Facet* other) {
  const int first = surface_.vertices()[pair.vertices[0]].part;
  const int second = surface_.vertices()[pair.vertices[3]].part;
  if (first == second && pair.thickness > 0) excuse_neighbours(pair, *one, *other);
  const Corners at = corners_of(pair, now_.start);
  const Closest start = closest(pair, at);
  const auto comes_near = [&] {
    // A plane that turns within its margin moves further away from its corners.
    double lever = pair.is_plane ? 0 : 1;
    for (int k = 1; k < 4 && pair.is_plane; ++k) lever += 2 * std::abs(start.weights[k]);
    const double near = pair.reach + margins_[first] + lever * margins_[second];
    return time_to_close(pair, at, corners_of(pair, now_.motion), start, near, 1) < 1;
  };
  if (!comes_near()) return;
  if (first == second) {  // close neighbours must not push each other apart at rest
    const double at_rest = closest(pair, corners_of(pair, surface_.rest())).gap;
    if (at_rest < 1e-6 * std::min(pair.reach, surface_.parts()[first].spacing)) {
      closed_crack_ = surface_.rest()[pair.vertices[0]];
      return;
    }
    if (at_rest < 2 * pair.reach) {
      pair.reach = at_rest / 2;
      if (!comes_near()) return;
    }
  }
  pairs_.push_back(pair);
}

}  // namespace pliant
