#include "analysis/maps/flatten.hpp"

#include "analysis/maps/descent.hpp"
#include "analysis/maps/rim_barrier.hpp"
#include "analysis/maps/tutte.hpp"
#include "base/error.hpp"
#include "geometry/maps/crossing.hpp"
#include "material/distortion_law.hpp"

namespace pliant {
namespace {

constexpr double kRoughTolerance = 1e-4;

bool ignores_scale(const Law& law) { return law.kind.name == "conformal"; }

// Takes away the motions that cost nothing, on which the exact Hessian is not reliably positive.
void pin_gauge(PlaneSpace& space, const Vector& x, bool pins_scale) {
  const std::vector<Vec2> map = space.map_of(x);
  std::vector<Vec2> pins(map.size(), Vec2::Zero());
  if (!map.empty()) {
    const auto [left, right] =
        std::ranges::minmax_element(map, {}, [](const Vec2& p) { return p.x(); });
    pins[left - map.begin()] = {1, 1};
    pins[right - map.begin()] = {pins_scale ? 1 : 0, 1};
  }
  const Vector held = space.scatter(reinterpret_cast<const double*>(pins.data()), 2);
  space.block().hold({held.begin(), held.end()});
}

// One triangle that is stretched a millionfold would cut every step short. So for as long as that
// helps, each step starts from rest shapes that are eased toward the present ones (Liu et al.
// 2018).
void ease_out(Descent& descent, PlaneSpace& space, Vector& x, Bridge* barrier) {
  constexpr double kHarmless = 300;
  constexpr double kEased = 4;
  constexpr int kPatience = 4;  // steps, in which the worst stretch must halve
  double mark = std::numeric_limits<double>::infinity();
  int patience = 0;
  const auto ease = [&] {
    const double worst = space.worst_stretch(x);
    if (worst < mark / 2) std::tie(mark, patience) = std::pair(worst, kPatience);
    if (worst < kHarmless || patience-- == 0) return Verdict::stop;
    space.ease(x, std::log(kEased) / std::log(worst));
    return Verdict::changed;
  };
  if (ease() == Verdict::stop) return;
  descent.lower(space, x,
                {.law = distortion_law("symmetric_dirichlet"),
                 .tolerance = 0,
                 .after_step = ease,
                 .is_preliminary = true},
                barrier);
  space.ease(x, 1);
}

void match_area(const Sheet& sheet, std::vector<Vec2>& map) {
  double twice = 0;
  for (const auto& [a, b, c] : sheet.triangles)
    twice += sides_of(map[a], map[b], map[c]).determinant();
  const double scale = std::sqrt(2 * sheet.area() / twice);
  for (Vec2& point : map) point *= scale;
}

// Projected Newton's stages: out of the start's worst stretches, near the minimum, and onto it.
void lower_in_stages(Descent& descent, PlaneSpace& space, Vector& x, Bridge* barrier) {
  const Law& law = descent.settings().law;
  const double tolerance = descent.settings().tolerance;
  if (!ignores_scale(law)) ease_out(descent, space, x, barrier);
  const Descent::Stage rough{law, std::max(kRoughTolerance, tolerance), Descent::Steps::blended};
  const int eased_steps = descent.run().iterations;
  bool is_near = descent.lower(space, x, rough, barrier);
  if (!is_near && descent.run().iterations == eased_steps) {
    // A law that locks may be infinite at the start.
    descent.lower(space, x,
                  {.law = distortion_law("symmetric_dirichlet"),
                   .tolerance = kRoughTolerance,
                   .is_preliminary = true},
                  barrier);
    is_near = descent.lower(space, x, rough, barrier);
  }
  if (!is_near || tolerance >= kRoughTolerance) return;
  pin_gauge(space, x, ignores_scale(law));
  descent.lower(space, x, {law, tolerance, Descent::Steps::blended_near_minimum}, barrier);
}

enum class FlatRim { may_cross, kept_apart };

FlatMap descend_flat(const Comm& comm, const Sheet& sheet, RimBarrier::Loops loops,
                     std::span<const Vec2> start, FlatRim rule, Descent& descent) {
  const MapSettings& settings = descent.settings();
  const bool has_barrier = rule == FlatRim::kept_apart;
  const std::vector<Vec2> origin =
      has_barrier ? RimBarrier::origin_for(sheet, loops) : std::vector(start.size(), Vec2(0, 0));
  PlaneSpace space(comm, sheet, origin);
  std::optional<RimBarrier> rim;
  if (has_barrier) rim.emplace(space, loops, origin);
  Bridge* barrier = rim ? &rim->contact() : nullptr;

  Vector x = space.unknowns_of(start);
  if (settings.solver == MapSolver::projected_newton) {
    lower_in_stages(descent, space, x, barrier);
  } else {
    descent.lower(space, x, {settings.law, settings.tolerance}, barrier);
  }
  FlatMap map{space.map_of(x), descent.run()};
  if (comm.is_root() && ignores_scale(settings.law)) match_area(sheet, map.points);
  return map;
}

}  // namespace

FlatMap flatten(const Comm& comm, const Sheet& sheet, const MapSettings& settings,
                std::span<const Vec2> start) {
  Descent unhindered(settings);  // its clock counts the start too
  std::vector<std::vector<Index>> loops;
  std::vector<Vec2> tutte;
  comm.on_root([&] {
    loops = boundary_loops(sheet);
    if (!start.empty()) return;
    start = tutte = tutte_map(sheet, loops);
    if (start.empty())
      throw ConvergenceError("no map without a flip was found to start from",
                             "the surface is too long for its boundary; cut it, or use --atlas");
  });
  FlatMap map = descend_flat(comm, sheet, loops, start, FlatRim::may_cross, unhindered);

  // The barrier would widen every strip and slit that is narrower than its reach, so it only acts
  // where the free map overlaps itself.
  if (!settings.is_bijective ||
      !comm.any(comm.is_root() && boundary_crosses_itself(loops, map.points)))
    return map;
  if (settings.progress != nullptr) settings.progress->start();
  Descent hindered(settings);
  return descend_flat(comm, sheet, loops, start, FlatRim::kept_apart, hindered);
}

}  // namespace pliant
