#include "analysis/materials/law_files.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "io/files.hpp"
#include "io/picture/contour_plot.hpp"
#include "io/picture/line_plot.hpp"
#include "io/result/csv.hpp"
#include "material/lab/stability.hpp"
#include "material/psi_at.hpp"

namespace pliant {
namespace {

bool is_within_reach(const std::array<double, 2>& reach, double stretch) {
  return reach[0] <= stretch && stretch <= reach[1];
}

// A legend has no room for folders, so they stay only where they tell laws apart.
std::string plot_label(const TriedLaw& tried, std::span<const TriedLaw> all) {
  const auto last_part = [](const TriedLaw& law) {
    return law.name.substr(law.name.rfind('/') + 1);
  };
  return std::ranges::count(all, last_part(tried), last_part) > 1 ? tried.name : last_part(tried);
}

std::string curves_table(std::span<const TriedLaw> laws) {
  std::string text =
      "law,test,stretch,s1,s2,s3,energy,nominal_stress,cauchy_stress,stable,elliptic\n";
  for (const auto& [name, law, responses] : laws) {
    for (size_t test = 0; test < responses.size(); ++test) {
      const auto& [states, stable, elliptic] = responses[test];
      for (const auto& [t, sigma, energy, nominal, cauchy] : states) {
        const std::array numbers{t, sigma[0], sigma[1], sigma[2], energy, nominal, cauchy};
        text += fmt::format("{},{},{:.12g},{:d},{:d}\n", csv_text(name), kUniformTestNames[test],
                            fmt::join(numbers, ","), is_within_reach(stable, t),
                            is_within_reach(elliptic, t));
      }
    }
  }
  return text;
}

std::string curves_plot(std::span<const TriedLaw> laws, size_t test, double low, double high) {
  const bool is_shear = static_cast<UniformTest>(test) == UniformTest::shear;
  LinePlot plot{.title = fmt::format("{} test, dashed where unstable", kUniformTestNames[test]),
                .x_label = is_shear ? "amount of shear" : "stretch",
                .y_label = is_shear ? "shear stress / young" : "nominal stress / young"};
  for (int colour = 0; const TriedLaw& tried : laws) {
    const UniformResponse& response = tried.responses[test];
    const auto add = [&](double from, double to, bool is_stable) {
      PlotCurve curve{is_stable ? plot_label(tried, laws) : "", {}, colour, !is_stable};
      for (const UniformState& state : response.states) {
        const double t = state.stretch;
        if (is_within_reach({std::max(from, low), std::min(to, high)}, t))
          curve.points.push_back(
              {is_shear ? t - 1 / t : t, state.nominal_stress / tried.law.young()});
      }
      plot.curves.push_back(std::move(curve));
    };
    add(low, response.stable[0], false);
    add(response.stable[0], response.stable[1], true);
    add(response.stable[1], high, false);
    ++colour;
  }
  return to_svg(plot);
}

}  // namespace

TriedLaw::TriedLaw(std::string law_name, Law tried)
    : name(std::move(law_name)), law(std::move(tried)) {
  for (size_t test = 0; test < kUniformTestNames.size(); ++test)
    responses.push_back(uniform_response(law, static_cast<UniformTest>(test)));
}

std::vector<NamedText> curve_files(std::span<const TriedLaw> laws, double low, double high) {
  std::vector<NamedText> files{{"curves.csv", curves_table(laws)}};
  for (size_t test = 0; test < kUniformTestNames.size(); ++test) {
    files.push_back(
        {fmt::format("{}.svg", kUniformTestNames[test]), curves_plot(laws, test, low, high)});
  }
  return files;
}

std::vector<NamedText> landscape_files(const TriedLaw& tried, double high) {
  constexpr int kSteps = 60;
  const auto energy = [&](double x, double y) { return psi_at(tried.law, Vec3(x, y, 1)).value; };
  const auto is_elliptic_at = [&](double x, double y) { return is_elliptic(tried.law, {x, y, 1}); };
  std::string table = "s1,s2,energy,elliptic\n";
  for (int i = 1; i <= kSteps; ++i) {
    for (int j = 1; j <= kSteps; ++j) {
      const double x = high * i / kSteps;
      const double y = high * j / kSteps;
      if (const double value = energy(x, y); std::isfinite(value))
        table += fmt::format("{:.12g},{:.12g},{:.12g},{:d}\n", x, y, value, is_elliptic_at(x, y));
    }
  }
  const ContourPlot plot{
      .title = plot_label(tried, {}) + ", with σ3 = 1",
      .x = {"σ1", 0, high},
      .y = {"σ2", 0, high},
      .function = [&](double x, double y) { return energy(x, y) / tried.law.young(); },
      .function_label = "ψ/E",
      .levels = {0.01, 0.03, 0.1, 0.3, 1, 3, 10},
      .is_shaded = [&](double x,
                       double y) { return !is_elliptic_at(std::max(x, 1e-3), std::max(y, 1e-3)); },
      .shaded_label = "not elliptic"};
  return {{"landscape.csv", table}, {"landscape.svg", to_svg(plot)}};
}

NamedText distance_file(std::span<const TriedLaw> laws, const Matrix& distances) {
  std::string text = "law";
  for (const TriedLaw& tried : laws) text += "," + csv_text(tried.name);
  for (Index row = 0; const TriedLaw& tried : laws) {
    text += "\n" + csv_text(tried.name);
    for (const double distance : distances.row(row++)) text += fmt::format(",{:.8g}", distance);
  }
  return {"distance.csv", text + "\n"};
}

void write_law_files(const std::filesystem::path& folder, std::span<const NamedText> files,
                     bool overwrite) {
  std::error_code ignored;  // writing tells what is wrong
  for (const NamedText& file : files) {
    if (overwrite || !exists(folder / file.name, ignored)) continue;
    throw InputError(folder / file.name, "the file exists",
                     "pass --overwrite to replace it, or choose another folder with --out");
  }
  create_directories(folder, ignored);
  for (const auto& [name, text] : files) write_file(folder / name, text);
}

}  // namespace pliant
