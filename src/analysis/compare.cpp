#include "analysis/compare.hpp"

#include <nlohmann/json.hpp>

#include <numeric>

#include "analysis/resampler.hpp"
#include "base/error.hpp"
#include "base/sort_unique.hpp"
#include "io/result/result_writer.hpp"

namespace pliant {
namespace {

// Pairs of the result's frame and the reference's.
std::vector<std::pair<size_t, size_t>> shared_frames(const ResultReader& result,
                                                     const ResultReader& reference) {
  std::vector<std::pair<size_t, size_t>> pairs;
  const std::vector<double>& times = result.times();
  for (size_t k = 0; k < reference.times().size(); ++k) {
    const double time = reference.times()[k];
    const auto at = std::ranges::lower_bound(times, time * (1 - 1e-9));
    if (time > 0 && at != times.end() && *at <= time * (1 + 1e-9))
      pairs.emplace_back(at - times.begin(), k);
  }
  if (pairs.empty()) {
    throw InputError(result.path(), "it shares no time after 0 with the reference",
                     "give both runs the same time.step or output.every");
  }
  return pairs;
}

// A few far points may be floaters; many mean another shape, or another placement.
void require_overlap(const ResultReader& result, size_t body, std::span<const Vec3> points,
                     const std::vector<double>& distances) {
  const Bounds bounds = bounds_of(points);
  const auto far =
      std::ranges::count_if(distances, [&](double d) { return d > 0.05 * bounds.sizes().norm(); });
  if (10 * far <= std::ssize(distances)) return;
  throw InputError(
      result.path(),
      fmt::format("body '{}' is not the reference's shape: {} of its {} nodes lie far outside",
                  result.parts()[body].name, far, points.size()),
      fmt::format("it spans {}, and the reference {}; place both alike",
                  describe(bounds_of(result.mesh(body).nodes)), describe(bounds)));
}

// A body of the reference, and the result's at its nodes.
struct ComparedBody {
  InputSlice slice;
  std::vector<Index> used;  // the nodes that are in a cell
  std::unique_ptr<Resampler> resampler;
};

ComparedBody pair_body(const ResultReader& result, const ResultReader& reference, size_t body,
                       Bounds& bounds) {
  const PartHeader& header = reference.parts()[body];
  Mesh mesh = reference.mesh(body);
  if (mesh.connectivity.empty()) {
    mesh.connectivity.resize(mesh.nodes.size());
    std::iota(mesh.connectivity.begin(), mesh.connectivity.end(), 0);
  }
  ComparedBody compared{.used = mesh.connectivity};
  sort_unique(compared.used);
  std::vector<Vec3> points;
  for (const Index node : compared.used) bounds.extend(points.emplace_back(mesh.nodes[node]));
  compared.resampler = Resampler::of(result, body, points);
  require_overlap(result, body, points, compared.resampler->distances);
  compared.slice = {static_cast<Index>(header.points), static_cast<Index>(header.cells),
                    std::move(mesh.nodes), std::move(mesh.connectivity)};
  return compared;
}

}  // namespace

Comparison compare(const ResultReader& result, const ResultReader& reference,
                   const std::optional<std::filesystem::path>& difference) {
  if (result.body_count() != reference.body_count() ||
      result.parts()[0].dimension != reference.parts()[0].dimension) {
    throw InputError(result.path(), "its bodies differ from the reference's in number or dimension",
                     "compare runs of the same scene");
  }
  const auto frames = shared_frames(result, reference);
  Comparison scores{.frames = frames.size()};
  Bounds bounds;
  std::vector<ComparedBody> bodies;
  for (size_t b = 0; b < reference.body_count(); ++b) {
    scores.points += bodies.emplace_back(pair_body(result, reference, b, bounds)).used.size();
  }
  std::optional<ResultWriter> writer;
  if (difference) {
    std::vector<ResultWriter::Part> parts;
    for (size_t b = 0; b < bodies.size(); ++b)
      parts.push_back({reference.parts()[b], &bodies[b].slice});
    writer.emplace(Comm(MPI_COMM_SELF), *difference, std::nullopt, parts, false);
  }

  const double diagonal = bounds.sizes().norm();
  const double share =
      1 / (diagonal * diagonal * static_cast<double>(scores.frames * scores.points));
  for (const auto& [frame, reference_frame] : frames) {
    std::vector<std::vector<double>> moved;
    std::vector<PartField> fields;
    for (size_t b = 0; const auto& [slice, used, resampler] : bodies) {
      const Matrix all = as_columns(reference.displacements(b, reference_frame));
      const Matrix truth = all(Eigen::all, used);
      const Matrix error = resampler->displacements(frame) - truth;
      scores.nmse += share * error.squaredNorm();
      scores.still_nmse += share * truth.squaredNorm();
      scores.fit_residual += share * (resampler->best_fit(error) - error).squaredNorm();
      scores.max_error = std::max(scores.max_error, error.colwise().norm().maxCoeff() / diagonal);
      Vector lengths = Vector::Zero(all.cols());
      lengths(used) = error.colwise().norm().transpose();
      fields.push_back({b, FieldOn::points, {"error", 1, {lengths.begin(), lengths.end()}}});
      fields.push_back(
          {b++,
           FieldOn::points,
           {"displacement", 3, moved.emplace_back(all.data(), all.data() + all.size())}});
    }
    if (writer) writer->write_frame(reference.times()[reference_frame], moved, fields);
  }
  return scores;
}

Json scores_of(const Comparison& comparison) {
  return {{"nmse", comparison.nmse},
          {"max_error", comparison.max_error},
          {"fit_residual", comparison.fit_residual},
          {"nmse_of_not_moving", comparison.still_nmse}};
}

}  // namespace pliant
