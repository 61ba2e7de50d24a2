#include "analysis/maps/race.hpp"

#include <fmt/format.h>

#include "io/picture/line_plot.hpp"

namespace pliant {

std::string race_solvers(MapSettings settings, const std::string& title,
                         const std::function<MapRun(const MapSettings&)>& find_map) {
  constexpr double kPatience = 4;
  LinePlot plot{title, "seconds", fmt::format("{} per area", settings.law.kind.name)};
  plot.is_y_log = true;
  for (const auto& [solver, name] : {std::pair{MapSolver::projected_newton, "projected Newton"},
                                     {MapSolver::unprojected_newton, "unprojected Newton"},
                                     {MapSolver::gradient_descent, "gradient descent"}}) {
    settings.solver = solver;
    const MapRun run = find_map(settings);
    const double seconds = run.history.empty() ? 0 : run.history.back()[0];
    const bool is_stuck = !run.has_converged && seconds < settings.max_seconds;
    const PlotCurve curve{.label = name,
                          .points = {run.history.begin(), run.history.end()},
                          .colour = static_cast<int>(solver)};
    plot.curves.push_back(curve);
    if (is_stuck && !curve.points.empty() && solver != MapSolver::projected_newton) {
      const PlanePoint last = curve.points.back();
      plot.curves.push_back({"stuck", {last, {settings.max_seconds, last[1]}}, curve.colour, true});
    }
    if (solver == MapSolver::projected_newton) {
      settings.max_seconds = kPatience * seconds;
      settings.max_iterations = std::numeric_limits<int>::max();
    }
  }
  return to_svg(plot);
}

}  // namespace pliant
