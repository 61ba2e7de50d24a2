#pragma once

#include <optional>

#include "contact/pair.hpp"
#include "geometry/collider.hpp"
#include "space/space.hpp"

namespace pliant {

// A point of a body's surface, with the rest area that it stands for.
struct SurfacePoint {
  Index point;
  Vec3 rest;
  double area;
};

class Layout;
class SparseBlock;

// A mesh whose nodes are a part's points.
struct ContactMesh {
  SparseBlock* block;
  const Layout* layout;
};

// A body or an obstacle, as contact sees it.
struct ContactPart {
  const Points* points;
  Index offset, unknowns;  // its run of the problem's unknowns
  bool is_rigid = false;
  bool is_pushed = false;  // rigid, and yet with a free unknown
  bool touches_itself = false;
  double modulus = std::numeric_limits<double>::infinity();
  std::optional<double> friction;   // which overrides the scene's
  std::optional<ContactMesh> mesh;  // if inertia keeps it in place without contact
  double radius = 0;
  Index first_vertex = 0, first_facet = 0, facet_count = 0;
  double vertex_area = 0;  // the mean
  double spacing = 0;      // about the mean length of an edge

  // A sphere or a capsule. A shell or a rod has a radius too.
  bool is_round() const { return is_rigid && radius > 0; }
};

// The surfaces of all parts, in one numbering. Every rank knows them at rest. Where a vertex is
// now, only its owner can say; a facet belongs to the owner of its first corner.
class ContactSurface {
 public:
  struct Vertex {
    int part;
    int owner;
    Index point = -1;  // among its part's points, on the owner
    int valence = 0;   // facets
    double area = 0;
  };
  // A triangle, a segment, or the centre of a sphere. Each vertex and each edge is represented by
  // one of its facets, so pairs of facets give each pair once.
  struct Facet {
    std::array<Index, 3> corners;  // ascending; spare ones repeat
    std::int8_t size;
    std::uint8_t vertices = 0, edges = 0;  // a bit for each that it represents
    double area = 0;
  };
  static constexpr std::array<std::array<int, 2>, 3> kEdges{{{0, 1}, {0, 2}, {1, 2}}};

  ContactSurface(const Comm& comm, int dimension) : comm_(comm), dimension_(dimension) {}

  // Collective. `points` has, for each vertex of the collider, its point on this rank, or −1.
  // Returns the part's number.
  int add(ContactPart part, const Collider& collider, std::span<const Index> points);
  // Collective. Planes meet no facets, only the points that are given here.
  void add_plane_pairs(int plane, int body, std::span<const SurfacePoint> points);

  const Comm& comm() const { return comm_; }
  int dimension() const { return dimension_; }
  std::span<const ContactPart> parts() const { return parts_; }
  const ContactPart& part_of(Index vertex) const { return parts_[vertices_[vertex].part]; }
  Index size() const { return static_cast<Index>(vertices_.size()); }
  std::span<const Vertex> vertices() const { return vertices_; }
  std::span<const Facet> facets() const { return facets_; }
  std::span<const Pair> plane_pairs() const { return plane_pairs_; }  // this rank's
  bool owns(Index vertex) const { return vertices_[vertex].owner == comm_.rank(); }

  std::span<const Vec3> rest() const { return rest_; }
  std::span<Vec3> rest() { return rest_; }
  // Positions are measured from here, so that gaps keep their digits wherever the scene lies.
  const Vec3& origin() const { return origin_; }

 private:
  void add_facets(const Collider& collider, ContactPart& part);
  void choose_representatives(const ContactPart& part);

  Comm comm_;
  int dimension_;
  std::vector<ContactPart> parts_;
  std::vector<Vertex> vertices_;
  std::vector<Vec3> rest_;
  Vec3 origin_ = Vec3::Zero();
  std::vector<Facet> facets_;
  std::vector<Pair> plane_pairs_;
};

}  // namespace pliant
