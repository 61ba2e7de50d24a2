#include "geometry/solid/net.hpp"

#include <algorithm>
#include <bit>

#include "geometry/meshing/surface_repair.hpp"

namespace pliant::solids {
namespace {

constexpr float kThinnestBlock = 0.6F;  // in voxels
constexpr int kSmoothingRounds = 5;

// Whether faces join all the chosen voxels of a 2 × 2 × 2 block.
bool hang_together(unsigned chosen) {
  unsigned reached = chosen & -chosen;
  for (int round = 0; round < 7; ++round) {
    reached |= chosen & ((reached & 0x55) << 1 | (reached & 0xaa) >> 1 | (reached & 0x33) << 2 |
                         (reached & 0xcc) >> 2 | (reached & 0x0f) << 4 | reached >> 4);
  }
  return reached == chosen;
}

// The clear voxels of a 2 × 2 × 2 block that cause a pinch in it, if it has one.
unsigned pinching_voxels(unsigned set) {
  const unsigned clear = ~set & 0xffU;
  for (const unsigned side : {0x55U, 0xaaU, 0x33U, 0xccU, 0x0fU, 0xf0U}) {
    if (!hang_together(set & side)) return clear & side;
  }
  return hang_together(set) && hang_together(clear) ? 0 : clear;
}

void mend_pinches(Blocks& blocks) {
  const auto steps = block_steps(blocks.grid);
  std::array<Index, 8> octants{};
  for (int k = 0; k < 8; ++k) octants[k] = blocks.grid.index(corner_offset(k));
  std::array<unsigned, 256> pinching{};
  for (unsigned set = 0; set < 256; ++set) pinching[set] = pinching_voxels(set);

  std::vector<Index> unchecked;
  const auto mend = [&](Index low) {
    unsigned set = 0;
    for (int k = 0; k < 8; ++k) set |= static_cast<unsigned>(blocks.mask[low + octants[k]]) << k;
    Index added = -1;
    for (unsigned rest = pinching[set]; rest != 0; rest &= rest - 1) {
      added = low + octants[std::countr_zero(rest)];
      if (Surroundings(blocks.mask, added, steps).is_simple()) break;
    }
    if (added < 0) return;
    blocks.mask[added] = 1;
    for (const Index octant : octants) unchecked.push_back(added - octant);
  };
  for (Index low = 0; low + octants[7] < std::ssize(blocks.mask); ++low) mend(low);
  while (!unchecked.empty()) {
    const Index low = unchecked.back();
    unchecked.pop_back();
    mend(low);
  }
}

// Mending may shut off the end of a crack.
void fill_bubbles(Blocks& blocks) {
  constexpr Index kLargestBubble = 27;
  Mask cavities = blocks.mask;
  fill_cavities(blocks.grid, cavities);
  for (size_t i = 0; i < cavities.size(); ++i) cavities[i] ^= blocks.mask[i];
  const Pieces pieces(blocks.grid, cavities);
  for (size_t i = 0; i < cavities.size(); ++i) {
    if (cavities[i] != 0 && pieces.sizes[pieces.of_voxel[i]] <= kLargestBubble) blocks.mask[i] = 1;
  }
}

struct Quad {
  std::array<Index, 4> vertices;
  Vec3 anchor;  // where the filled part of its voxel ends
};

// Pulls the quads together, which removes the stairs, and pushes them back towards their anchors by
// a blurred amount, which keeps thin parts from wasting away.
class Smoother {
 public:
  Smoother(const std::vector<Quad>& quads, std::vector<Vec3>& vertices)
      : quads_(quads), vertices_(vertices), weights_(vertices.size()) {
    for (const Quad& quad : quads) {
      for (const Index v : quad.vertices) ++weights_[v];
    }
    for (double& weight : weights_) weight = 1 / weight;
  }

  void smooth() {
    for (int round = 0; round < kSmoothingRounds; ++round) {
      vertices_ = blurred(vertices_);
      for (int push = 0; push < 2; ++push) {
        const std::vector<Vec3> normals = area_vectors();
        const std::vector<Vec3> lags = blurred(
            mean_of([&](const Quad& q) -> Vec3 { return q.anchor - middle(q, vertices_); }));
        for (size_t v = 0; v < vertices_.size(); ++v) {
          const Vec3 normal = normals[v].normalized();
          vertices_[v] += 1.5 * normal.dot(lags[v]) * normal;
        }
      }
    }
  }

  // Of the surface that belongs to each vertex.
  std::vector<Vec3> area_vectors() const {
    return mean_of([&](const Quad& quad) -> Vec3 {
      const auto [a, b, c, d] = quad.vertices;
      return (vertices_[c] - vertices_[a]).cross(vertices_[d] - vertices_[b]) / 2;
    });
  }

 private:
  static Vec3 middle(const Quad& quad, const std::vector<Vec3>& values) {
    const auto [a, b, c, d] = quad.vertices;
    return (values[a] + values[b] + values[c] + values[d]) / 4;
  }

  template <class OfQuad>
  std::vector<Vec3> mean_of(OfQuad of_quad) const {
    std::vector<Vec3> means(vertices_.size(), Vec3::Zero());
    for (const Quad& quad : quads_) {
      const Vec3 value = of_quad(quad);
      for (const Index v : quad.vertices) means[v] += weights_[v] * value;
    }
    return means;
  }

  std::vector<Vec3> blurred(const std::vector<Vec3>& values) const {
    return mean_of([&](const Quad& quad) { return middle(quad, values); });
  }

  const std::vector<Quad>& quads_;
  std::vector<Vec3>& vertices_;
  std::vector<double> weights_;
};

// In voxels, from the grid's origin. Adds their vertices to the net.
std::vector<Quad> outer_quads(const Blocks& blocks, Net& net) {
  const auto steps = face_steps(blocks.grid);
  std::vector<Index> vertex_at(blocks.mask.size(), -1);
  const auto vertex = [&](Index corner) {
    if (vertex_at[corner] < 0) {
      vertex_at[corner] = static_cast<Index>(net.corners.size());
      net.corners.push_back(corner);
      net.surface.vertices.emplace_back(blocks.grid.at(corner).cast<double>());
    }
    return vertex_at[corner];
  };
  std::vector<Quad> quads;
  for (Index i = 0; i < std::ssize(blocks.mask); ++i) {
    for (int face = 0; face < 6 && blocks.mask[i] != 0; ++face) {
      if (blocks.mask[i + steps[face]] != 0) continue;
      const int axis = face / 2;
      const bool is_high = face % 2 == 1;
      Index u = steps[(axis + 1) % 3 * 2 + 1], v = steps[(axis + 2) % 3 * 2 + 1];
      if (!is_high) std::swap(u, v);
      const Index first = is_high ? i + steps[face] : i;
      const float filling = blocks.fillings[i];
      const Index behind = i - steps[face];
      const bool is_backed = blocks.mask[behind] != 0 && blocks.mask[behind - steps[face]] != 0;
      const float kept = is_backed ? filling : std::max(filling, kThinnestBlock);
      const double reach = blocks.mask[behind] != 0 ? kept - 0.5 : kept / 2;
      Vec3 anchor = blocks.grid.at(i).cast<double>() + 0.5;
      anchor[axis] += is_high ? reach : -reach;
      quads.push_back(
          {{vertex(first), vertex(first + u), vertex(first + u + v), vertex(first + v)}, anchor});
    }
  }
  return quads;
}

// Along the shorter diagonal.
void add_halves(const Quad& quad, Surface& surface) {
  std::array<Index, 4> corners = quad.vertices;
  const auto diagonal = [&](int k) {
    return (surface.vertices[corners[k]] - surface.vertices[corners[k + 2]]).squaredNorm();
  };
  if (diagonal(1) < diagonal(0)) std::ranges::rotate(corners, corners.begin() + 1);
  const auto [a, b, c, d] = corners;
  surface.triangles.insert(surface.triangles.end(), {{a, b, c}, {a, c, d}});
}

// The smoother is that of the surface's vertices.
void lift_to_volume(double volume, const Smoother& smoother, Surface& surface) {
  constexpr double kLargestLift = 0.1;  // in voxels
  for (int round = 0; round < 3; ++round) {
    const double lack = volume - meshing::enclosed_volume(surface);
    const double lift = std::clamp(lack / meshing::area_of(surface), -kLargestLift, kLargestLift);
    const std::vector<Vec3> normals = smoother.area_vectors();
    for (size_t v = 0; v < normals.size(); ++v)
      surface.vertices[v] += lift * normals[v].normalized();
  }
}

}  // namespace

Blocks::Blocks(const Solid& solid) : grid(solid.grid) {
  grid.counts += 2 * kClearLayers;
  grid.origin -= kClearLayers * grid.spacing;
  mask.resize(grid.size());
  fillings.resize(grid.size());
  for (size_t k = 0; k < solid.voxels.size(); ++k) {
    const Index i = grid.index(solid.grid.at(solid.voxels[k]) + kClearLayers);
    mask[i] = 1;
    fillings[i] = static_cast<float>(std::min(1.0, solid.volumes[k] / grid.spacing.prod()));
    volume += solid.volumes[k];
  }
  mend_pinches(*this);
  fill_bubbles(*this);
}

Net::Net(const Blocks& blocks) {
  const std::vector<Quad> quads = outer_quads(blocks, *this);
  if (quads.empty()) return;
  std::vector<Vec3>& vertices = surface.vertices;
  Smoother smoother(quads, vertices);
  smoother.smooth();
  for (const Quad& quad : quads) add_halves(quad, surface);
  lift_to_volume(blocks.volume / blocks.grid.spacing.prod(), smoother, surface);
  for (Vec3& vertex : vertices)
    vertex = blocks.grid.origin + blocks.grid.spacing.cwiseProduct(vertex);
}

}  // namespace pliant::solids
