#include "analysis/modal/modal_scene.hpp"

#include <numbers>

#include "analysis/fields.hpp"
#include "analysis/reading.hpp"
#include "analysis/resume/kept_bases.hpp"

namespace pliant {
namespace {

void read_points(const Body& body, const std::vector<Vec3>& moved, Reading& reading) {
  double largest = reading.max_displacement;
  for (const Index point : body.watched) largest = std::max(largest, moved[point].norm());
  for (Index point = 0; body.sites == FieldOn::points && point < body.owned_points; ++point)
    largest = std::max(largest, moved[point].norm());
  reading.max_displacement = body.comm.max(largest);
  read_probes(body, reading, [&](Index point) { return moved[point]; });
}

}  // namespace

ModalScene::ModalScene(const Scene& scene, Recorder& recorder, Progress& progress, Summary& summary,
                       const CheckpointReader* earlier)
    : scene_(scene), recorder_(recorder), progress_(progress), summary_(summary) {
  for (const auto& body : scene.bodies())
    summary.unknowns += std::int64_t{body->dimension()} * body->nodes().layout().total();
  progress.say(describe_size(summary));
  for (const auto& body : scene.bodies()) {
    std::optional<LinearModes> known;
    if (earlier != nullptr) known = kept_modes(*earlier, bodies_.size(), *body);
    const LinearModes& modes =
        bodies_.emplace_back(spec(), *body, summary.seconds, std::move(known)).modes();
    const Vector hertz = modes.eigenvalues.cwiseSqrt() / (2 * std::numbers::pi);
    progress.say(fmt::format("body '{}', by {}: {:.5g} Hz", body->spec.name, modes.method,
                             fmt::join(hertz.data(), hertz.data() + hertz.size(), ", ")));
  }
  list_modes();
}

void ModalScene::list_modes() {
  for (const ModalBody& body : bodies_) {
    const LinearModes& modes = body.modes();
    for (Index k = 0; k < modes.eigenvalues.size(); ++k) {
      summary_.linear_modes.push_back({body.body().spec.name, modes.eigenvalues[k],
                                       modes.residuals[k], modes.effective_masses.col(k)});
    }
  }
  std::ranges::stable_sort(summary_.linear_modes, {}, &LinearModeFigures::eigenvalue);
  for (const auto& mode : summary_.linear_modes) summary_.eigenvalues.push_back(mode.eigenvalue);
}

std::vector<PartField> ModalScene::mode_fields() const {
  std::vector<PartField> fields;
  for (size_t b = 0; b < bodies_.size(); ++b) {
    const ModalBody& body = bodies_[b];
    for (int k = 0; k < spec().modes.count; ++k) {
      const std::vector<Vec3> moved = body.points().displacements(body.modes().shapes.col(k));
      fields.push_back({b,
                        FieldOn::points,
                        {fmt::format("mode_{}", k + 1), 3, point_slice(body.body(), moved)},
                        true});
    }
  }
  return fields;
}

std::pair<double, double> ModalScene::show(std::span<const Motion> motions,
                                           bool has_rotation_strain, Reading reading) {
  std::vector<PartField> fields = summary_.frames == 0 ? mode_fields() : std::vector<PartField>();
  std::vector<Vector> unknowns;
  std::vector<std::vector<double>> displacements;
  std::pair range(HUGE_VAL, -HUGE_VAL);
  for (size_t b = 0; b < bodies_.size(); ++b) {
    ModalBody& body = bodies_[b];
    const Motion& linear = motions[b];
    std::optional<Timed> timed(summary_.seconds.solve);
    const RotationStrain* coordinates = has_rotation_strain ? body.coordinates() : nullptr;
    const Vector& x =
        unknowns.emplace_back(coordinates != nullptr ? coordinates->corrected(linear.u) : linear.u);
    const auto [least, largest] = body.det_f_range(x);
    range = {std::min(range.first, least), std::max(range.second, largest)};

    timed.emplace(summary_.seconds.write);
    const std::vector<Vec3> moved = body.points().displacements(x);
    read_points(body.body(), moved, reading);
    displacements.push_back(point_slice(body.body(), moved));
    const auto velocities = [&] {
      return body.points().displacements(
          coordinates != nullptr ? coordinates->corrected_rate(linear.u, linear.v) : linear.v);
    };
    std::ranges::move(motion_fields(
                          body.body(), b, 0, velocities, [&] { return body.site_gradients(x); },
                          spec().output.fields),
                      std::back_inserter(fields));
    add_section_fields(body.body(), b, body.points(), x, fields);
  }
  recorder_.write_frame(reading.time, unknowns, std::move(displacements), std::move(fields));
  ++summary_.frames;
  reading.min_det_f = range.first;
  recorder_.write_history(history_row(reading, summary_.dimension));
  if (range.first <= 0 && !std::exchange(summary_.inverted, true)) {
    progress_.warn(
        fmt::format("cells are inverted at t = {:.6g} (det F = {:.3g}); the motion is too "
                    "large for linear modes",
                    reading.time, range.first));
  }
  reading.min_det_f = std::min(range.first, summary_.last.min_det_f);
  summary_.last = std::move(reading);
  return range;
}

}  // namespace pliant
