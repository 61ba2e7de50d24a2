// Times contact on one motion of some closed surfaces, and prints JSON. Each is a body.
// Usage: contact_benchmark START.obj END.obj DISTANCE

#include "contact/contact.hpp"

#include <fmt/format.h>
#include <malloc.h>

#include <ctime>
#include <deque>

#include "geometry/boundary.hpp"
#include "io/surface/surface_file.hpp"
#include "parallel/runtime.hpp"

namespace pliant {
namespace {

// Points that are their own unknowns.
class LoosePoints : public Points {
 public:
  std::vector<Vec3> displacements(ConstVectorView /*x*/) const override { return {}; }
  std::vector<Vec3> displacements(ConstVectorView x, std::span<const Index> which) const override {
    std::vector<Vec3> u;
    u.reserve(which.size());
    for (const Index point : which) u.emplace_back(x.segment<3>(3 * point));
    return u;
  }
  void add_forces(std::span<const Index> which, std::span<const Vec3> forces,
                  VectorView gradient) const override {
    for (size_t k = 0; k < which.size(); ++k) gradient.segment<3>(3 * which[k]) += forces[k];
  }
  void add_stiffness(std::span<const Coupling> /*couplings*/) const override {}
};

void add_bodies(const Surface& whole, const Points& points, ContactSurface& surface) {
  Mesh mesh{.dimension = 2, .nodes = whole.vertices};
  for (const auto& triangle : whole.triangles)
    std::ranges::copy(triangle, std::back_inserter(mesh.connectivity));
  const std::vector<Index> body_of = node_components(mesh);
  for (Index body = 0; body <= std::ranges::max(body_of); ++body) {
    Collider collider;
    std::vector<Index> numbers;
    std::vector<Index> places(body_of.size());
    for (Index v = 0; v < std::ssize(body_of); ++v) {
      if (body_of[v] != body) continue;
      places[v] = static_cast<Index>(numbers.size());
      numbers.push_back(v);
      collider.vertices.push_back(whole.vertices[v]);
    }
    for (const auto& [a, b, c] : whole.triangles) {
      if (body_of[a] == body) collider.triangles.push_back({places[a], places[b], places[c]});
    }
    surface.add({.points = &points,
                 .offset = 0,
                 .unknowns = 3 * static_cast<Index>(body_of.size()),
                 .touches_itself = true,
                 .modulus = 1},
                collider, numbers);
  }
}

double bytes_in_use() {
  const auto heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

void measure(const Surface& start, const Surface& end, double distance) {
  const Vector x = Vector::Zero(3 * std::ssize(start.vertices));
  const Vector d = Vector::Map(end.vertices[0].data(), x.size()) -
                   Vector::Map(start.vertices[0].data(), x.size());
  const double bytes_before = bytes_in_use();
  const LoosePoints points;
  ContactSurface surface(Runtime::world(), 3);
  add_bodies(start, points, surface);
  const auto seconds_of = [](const auto& work) {
    const std::clock_t before = std::clock();
    work();
    return static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC;
  };

  // Edges reach as far as vertices, as the peer's do. Building the trees counts.
  std::optional<Contact> contact;
  double step = 0;
  const double first = seconds_of([&] {
    contact.emplace(surface, ContactSettings{.distance = distance, .edge_reach = 1});
    step = contact->safe_step(x, d, 1);
  });
  const double again =
      seconds_of([&] { step = contact->safe_step(x, d, 1); });  // keeps the candidates
  const double hessian = seconds_of([&] { contact->add_hessian(x, Hessian::exact); });
  fmt::print(
      R"({{"broad_phase": {}, "safe_step": {}, "hessian": {}, "pairs": {}, "step": {}, "peak_bytes": {}}})"
      "\n",
      first - again, again, hessian, contact->touches(x).size(), step,
      bytes_in_use() - bytes_before);
}

}  // namespace
}  // namespace pliant

// NOLINTNEXTLINE(bugprone-exception-escape): see Runtime
int main(int argc, char** argv) {
  if (argc != 4) return 2;
  const pliant::Runtime runtime({});
  pliant::measure(pliant::read_surface(argv[1]), pliant::read_surface(argv[2]), std::stod(argv[3]));
}
