#include "scene/contact/parting.hpp"

#include "base/sort_unique.hpp"
#include "contact/contact.hpp"
#include "solve/newton.hpp"

namespace pliant {
namespace {

constexpr double kOpenCloseness = 0.9;

// The surfaces start drawn into their bodies, which opens all gaps. They grow back a little at a
// time, and after each the barrier pushes the bodies apart.
class Parting {
 public:
  Parting(const Scene& scene, std::deque<Model>& models, RigidBlock& obstacles,
          ContactSurface& surface, Vector& x)
      : scene_(scene),
        surface_(surface),
        x_(x),
        distance_(scene.contact_distance()),
        contact_(surface, {.distance = distance_,
                           .edge_reach = 1,
                           .between_bodies = scene.spec().contact.bodies,
                           .within_bodies = false}),
        problem_(scene.comm(), timings_),
        rest_(surface.rest().begin(), surface.rest().end()),
        drawn_(Eigen::Matrix3Xd::Zero(3, surface.size())),
        shares_(surface.size(), 1.0),
        is_stuck_(surface.size()) {
    for (Model& model : models) model.add_unloaded_to(problem_, terms_);
    problem_.add(obstacles, scene.smallest_size());
    problem_.add(contact_);
    problem_.targets() = x;
    draw_in();
  }

  // Returns the pairs of parts that touched.
  std::vector<std::array<int, 2>> run() {
    std::vector<double> closeness;
    do {
      closeness = measure();
      if (std::ranges::min(closeness) < kOpenCloseness) {
        push_apart(closeness);
        while (hold_back(closeness)) {
          closeness = measure();
          push_apart(closeness);
        }
      }
    } while (grow(closeness));
    touched_ = scene_.comm().concatenate(touched_);
    sort_unique(touched_);
    auto touched = touched_;
    if (!touched.empty()) relax(10);
    return touched;
  }

 private:
  void draw_in() {
    for (size_t b = 0; const std::vector<Vec3>& shifts : scene_.core_shifts()) {
      Index vertex = surface_.parts()[b++].first_vertex;
      for (const Vec3& shift : shifts) drawn_.col(vertex++) = shift;
    }
    std::vector<Vec3> positions(surface_.size());
    VertexSet::of(surface_, surface_.plane_pairs()).get_positions(x_, positions);
    Eigen::Matrix3Xd lifts = Eigen::Matrix3Xd::Zero(3, surface_.size());
    for (const Pair& pair : surface_.plane_pairs()) {
      const Index vertex = pair.vertices[0];
      Corners at = corners_of(pair, positions);
      at[0] += drawn_.col(vertex) + lifts.col(vertex);
      const auto [weights, normal, gap] = closest(pair, at);
      lifts.col(vertex) += std::max(distance_ - gap, 0.0) * normal;
    }
    scene_.comm().sum_each(lifts);
    drawn_ += lifts;
  }

  // The smallest closeness of each vertex, which is 1 out of reach.
  std::vector<double> measure() {
    for (Index v = 0; v < surface_.size(); ++v)
      surface_.rest()[v] = rest_[v] + shares_[v] * drawn_.col(v);
    contact_.safe_step(x_, Vector::Zero(x_.size()), 1);
    std::vector<double> closeness(surface_.size(), 1.0);
    for (const Touch& touch : contact_.touches(x_)) {
      const auto& vertices = touch.pair.vertices;
      for (const Index v : vertices) closeness[v] = std::min(closeness[v], touch.closeness());
      if (touch.closeness() >= kOpenCloseness) continue;
      const auto [first, second] =
          std::minmax(surface_.vertices()[vertices[0]].part, surface_.vertices()[vertices[3]].part);
      touched_.push_back({first, second});
    }
    sort_unique(touched_);
    scene_.comm().reduce(closeness, MPI_MIN);
    return closeness;
  }

  // Any state that Newton reaches is free of intersections, so it need not converge.
  std::vector<double> relax(int iterations) {
    const NewtonSettings settings{
        .hessian = Hessian::clamp, .tolerance = 1e-6, .max_iterations = iterations};
    static_cast<void>(minimize(problem_, settings, x_, Vector::Zero(x_.size())));
    return measure();
  }

  // For as long as some narrow gap still opens.
  void push_apart(std::vector<double>& closeness) {
    for (int round = 0, opening = 1; round < 15 && opening > 0; ++round) {
      const std::vector<double> before = std::exchange(closeness, relax(3));
      opening = 0;
      for (size_t v = 0; v < before.size(); ++v)
        opening += closeness[v] < kOpenCloseness && closeness[v] > 1.01 * before[v] ? 1 : 0;
    }
  }

  bool hold_back(const std::vector<double>& closeness) {
    bool has_held = false;
    for (Index v = 0; v < surface_.size(); ++v) {
      if (closeness[v] >= kOpenCloseness || is_stuck_[v]) continue;
      has_held = is_stuck_[v] = true;
      shares_[v] = drawn_.col(v).isZero(0) ? 1 : std::max(1.0, distance_ / drawn_.col(v).norm());
    }
    return has_held;
  }

  // Either side may take less than half of a gap.
  bool grow(const std::vector<double>& closeness) {
    bool has_grown = false;
    for (Index v = 0; v < surface_.size(); ++v) {
      if (is_stuck_[v] || shares_[v] == 0 || drawn_.col(v).isZero(0)) continue;
      shares_[v] =
          std::max(0.0, shares_[v] - 0.45 * closeness[v] * distance_ / drawn_.col(v).norm());
      has_grown = true;
    }
    return has_grown;
  }

  const Scene& scene_;
  ContactSurface& surface_;
  Vector& x_;
  double distance_;
  Contact contact_;
  Timings timings_;
  Problem problem_;
  std::vector<std::unique_ptr<Term>> terms_;
  std::vector<Vec3> rest_;
  Eigen::Matrix3Xd drawn_;      // how far each vertex is drawn in at first
  std::vector<double> shares_;  // of that, now
  std::vector<bool> is_stuck_;
  std::vector<std::array<int, 2>> touched_;
};

}  // namespace

void part_touching_bodies(const Scene& scene, std::deque<Model>& models, RigidBlock& obstacles,
                          ContactSurface& surface, Vector& x, Progress& progress) {
  if (surface.parts().size() < 2 || surface.size() == 0) return;
  const std::vector<bool> held = obstacles.held();
  obstacles.hold(std::vector<bool>(held.size(), true));
  const auto touched = Parting(scene, models, obstacles, surface, x).run();
  obstacles.hold(held);
  for (const Model& model : models) model.space().block().forget();

  const auto name = [&](size_t part) {
    return part < models.size() ? models[part].body().spec.name
                                : scene.obstacles()[part - models.size()].spec().name;
  };
  for (const auto& [body, other] : touched) {
    progress.say(
        fmt::format("body '{}' touches '{}' at the start, and is moved up to {:.3g} off it",
                    name(body), name(other), scene.contact_distance()));
  }
}

}  // namespace pliant
