#include "analysis/maps/sphere_map.hpp"

#include <fmt/format.h>

#include "analysis/maps/descent.hpp"
#include "analysis/maps/sphere_score.hpp"
#include "base/error.hpp"
#include "geometry/maps/growing_map.hpp"
#include "material/distortion_law.hpp"
#include "space/maps/sphere_space.hpp"

namespace pliant {
namespace {

// Slivers would cut every step short, and weigh too little for their walls to keep them clear of
// round-off. So they are thickened, by at most these shares of the whole area.
constexpr double kGainOfWhole = 1e-3, kGainOfCoarse = 1e-2;

// Around the origin, too.
Sheet with_sphere_area(Sheet sheet) {
  Bounds bounds;
  for (const Vec3& vertex : sheet.vertices) bounds.extend(vertex);
  const double scale = std::sqrt(kSphereArea / sheet.area());
  for (Vec3& vertex : sheet.vertices) vertex = scale * (vertex - bounds.center());
  return sheet;
}

void relax_coarse(GrowingMap& map, double thickness) {
  const Sheet coarse = map.coarse_sheet();
  if (!(coarse.area() > 1e-6 * kSphereArea)) return;
  const MapSettings rough{
      .law = distortion_law("symmetric_dirichlet"), .tolerance = 1e-3, .max_iterations = 30};
  SphereSpace space(Comm(MPI_COMM_SELF), with_sphere_area(coarse), map.coarse_points(), {},
                    thickness);
  Vector x = Vector::Zero(space.block().size());
  Descent(rough).lower(
      space, x, {.law = rough.law, .tolerance = rough.tolerance, .steps = Descent::Steps::blended});
  map.set_coarse_points(space.origins());
}

// One rank finds it, so that any number of them set out for the same minimum.
std::vector<Vec3> sphere_start(const Sheet& sheet, Progress* progress) {
  constexpr size_t kWorthTelling = 10'000;
  const double thickness = thickness_for(sheet, kGainOfCoarse);
  GrowingMap map(sheet, thickness);
  // The sizes double, and the last before the whole is half of it.
  for (int halvings = std::ilogb(sheet.vertices.size() / 8 + 1);; --halvings) {
    if (!map.grow_to(sheet.vertices.size() >> halvings))
      throw ConvergenceError("no map without a flip was found to start from",
                             "a limb is too thin for the digits of a double; thicken or remove it");
    if (map.is_whole()) return map.points();
    if (const size_t count = map.coarse_points().size();
        progress != nullptr && count > kWorthTelling)
      progress->say(
          fmt::format("growing the start: {} of {} vertices", count, sheet.vertices.size()));
    relax_coarse(map, thickness);
  }
}

// A whole sheet on its way down. Calls are collective.
class SphereDescent {
 public:
  SphereDescent(const Comm& comm, const Sheet& sheet, const Zoom& zoom,
                const SphereSettings& settings)
      : comm_(comm), sheet_(sheet), zoom_(zoom), settings_(settings), descent_(settings) {}

  SphereMap run(std::span<const Vec3> start) {
    const double thickness = thickness_for(sheet_, kGainOfWhole);
    set_out(start, thickness);
    double tolerance = settings_.tolerance;
    const bool is_lenient = !is_rival() && settings_.lenient_tolerance > tolerance;
    if (!lower(tolerance, is_lenient ? patience() : kNever) && is_lenient) {
      tolerance = settings_.lenient_tolerance;
      lower(tolerance, kNever);
    }
    const bool has_converged = descent_.run().has_converged;
    if (has_converged && space_->has_thickened() && has_steep_wall()) polish(thickness, tolerance);
    SphereMap map{.points = space_->origins(), .run = descent_.run(), .tolerance = tolerance};
    map.run.has_converged = has_converged;
    return map;
  }

 private:
  static constexpr int kNever = std::numeric_limits<int>::max();

  bool is_rival() const { return settings_.solver != MapSolver::projected_newton; }
  bool has_steep_wall() const {
    return settings_.law.kind.name == "symmetric_dirichlet" && !settings_.law.detail;
  }

  // The iterations for which the strict tolerance holds.
  int patience() const {
    return static_cast<int>(
        std::clamp<std::int64_t>(1'000'000 / comm_.count(std::ssize(sheet_.triangles)), 30, 300));
  }

  void set_out(std::span<const Vec3> points, double thickness) {
    space_.emplace(comm_, sheet_, points, zoom_, thickness);
  }

  // Gives the slivers their true shapes back, which takes only small moves.
  void polish(double thickness, double tolerance) {
    constexpr int kSteps = 10;
    std::vector<Vec3> points = space_->origins();
    thin_slivers(sheet_, thickness, points);
    set_out(points, 0);
    lower(tolerance, descent_.run().iterations + kSteps);
  }

  // Whether it converged before the iterations had reached `until`.
  bool lower(double tolerance, int until) {
    const auto verdict = [&] {
      return descent_.run().iterations < until ? Verdict::go_on : Verdict::stop;
    };
    Vector x = Vector::Zero(space_->block().size());
    const bool has_ended =
        descent_.lower(*space_, x,
                       {.law = settings_.law,
                        .tolerance = tolerance,
                        .steps = is_rival() ? Descent::Steps::clamped : Descent::Steps::blended,
                        .after_step = verdict});
    space_->renew(x);
    return has_ended && verdict() == Verdict::go_on;
  }

  Comm comm_;
  const Sheet& sheet_;
  Zoom zoom_;
  const SphereSettings& settings_;
  Descent descent_;
  std::optional<SphereSpace> space_;
};

}  // namespace

SphereMap map_to_sphere(const Comm& comm, const Sheet& sheet, const SphereSettings& settings) {
  Sheet scaled;
  std::vector<Vec3> start;
  Zoom zoom;
  comm.on_root([&] {
    scaled = with_sphere_area(sheet);
    start = sphere_start(scaled, settings.progress);
    if (settings.law.kind.name == "conformal") zoom = Zoom::for_triangles(sheet.triangles.size());
  });
  SphereMap map = SphereDescent(comm, scaled, zoom, settings).run(start);
  if (comm.is_root()) {
    turn_like(scaled, map.points);
    map.score = sphere_score(settings.law, zoom, scaled, map.points);
  }
  return map;
}

}  // namespace pliant
