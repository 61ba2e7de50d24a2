#include "analysis/fit/uniaxial_band.hpp"

#include "analysis/fit/law_family.hpp"
#include "analysis/fit/stress_test.hpp"

namespace pliant {

double margin_of(const Vector& changes, const Matrix& covariance) {
  return 2 * std::sqrt(std::abs(changes.dot(covariance * changes))) / LawFamily::kNudge;
}

UniaxialBand uniaxial_band(const Law& law, std::span<const Law> nearby, const Matrix& covariance,
                           StretchRange visited) {
  constexpr int kSteps = 50, kStepsPast = 10;
  std::vector<Vec3> rows{{1, 0, 0}};
  for (const double end : {visited.low, visited.high}) {
    for (int k = 1; k <= kSteps + kStepsPast && end != 1; ++k) {
      const double stretch = std::pow(end, static_cast<double>(k) / kSteps);
      const auto response =
          make_stress_test(UniformTest::uniaxial, Vector::Constant(1, stretch), false)
              ->respond(law, nearby);
      if (!response) break;
      rows.emplace_back(stretch, response->loads[0],
                        margin_of(response->changes.row(0), covariance));
    }
  }
  std::ranges::sort(rows, {}, [](const Vec3& row) { return row[0]; });
  const auto columns = Matrix::Map(rows[0].data(), 3, std::ssize(rows));
  return {columns.row(0), columns.row(1), columns.row(2)};
}

std::optional<StretchRange> constrained_range(const UniaxialBand& band, StretchRange visited) {
  constexpr double kTolerance = 0.04;  // of the margin, so that an error of 5% is rare
  StretchRange longest;
  for (Index first = 0, k = 0; k < band.stretches.size(); ++k) {
    const double stretch = band.stretches[k];
    if (stretch < visited.low || stretch > visited.high ||
        band.margins[k] > kTolerance * std::abs(band.stresses[k])) {
      first = k + 1;
    } else if (stretch / band.stretches[first] > longest.high / longest.low) {
      longest = {band.stretches[first], stretch};
    }
  }
  return longest.low < longest.high ? std::optional(longest) : std::nullopt;
}

}  // namespace pliant
