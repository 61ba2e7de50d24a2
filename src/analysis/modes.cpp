#include "analysis/modes.hpp"

#include "analysis/fields.hpp"
#include "analysis/modal/animation.hpp"
#include "scene/reduction.hpp"

namespace pliant {
namespace {

void record_at_rest(std::vector<PartField> fields, Recorder& recorder, Summary& summary) {
  recorder.write_rest_frame(std::move(fields));
  summary.frames = 1;
  recorder.write_history({{"time", 0}});
}

void run_skinning_modes(const Scene& scene, Recorder& recorder, Summary& summary) {
  const Case& spec = scene.spec();
  std::vector<PartField> fields;
  for (size_t b = 0; b < scene.bodies().size(); ++b) {
    const Timed timed(summary.seconds.basis);
    const Body& body = *scene.bodies()[b];
    const Eigenpairs pairs = weight_spectrum(
        body.shapes(), body.materials, Grips(body).request(spec.modes.count, spec.modes.place),
        spec.is_mass_lumped ? MassKind::lumped : MassKind::consistent);
    const Matrix at_points = body.skin({pairs.vectors}, {}).weights().leftCols(body.owned_points);
    for (int k = 0; k < spec.modes.count; ++k) {
      const Vector mode = at_points.row(k);
      fields.push_back({b,
                        FieldOn::points,
                        {fmt::format("weight_{}", k + 1), 1,
                         body.to_slice(FieldOn::points, {mode.begin(), mode.end()}, 1)}});
    }
    summary.unknowns += body.shapes().layout().total();
    std::ranges::copy(pairs.values, std::back_inserter(summary.eigenvalues));
  }
  std::ranges::sort(summary.eigenvalues);
  record_at_rest(std::move(fields), recorder, summary);
}

}  // namespace

void run_modes(const Scene& scene, Recorder& recorder, Progress& progress, Summary& summary) {
  if (!scene.spec().modes.is_linear) return run_skinning_modes(scene, recorder, summary);
  ModalScene modal(scene, recorder, progress, summary);
  if (scene.spec().modes.animation) return animate(modal, recorder, progress);
  std::vector<PartField> fields = modal.mode_fields();
  for (size_t b = 0; const ModalBody& body : modal.bodies())
    add_section_fields(body.body(), b++, body.points(), Vector::Zero(body.space().block().size()),
                       fields);
  record_at_rest(std::move(fields), recorder, summary);
}

}  // namespace pliant
