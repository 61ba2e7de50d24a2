#include "analysis/modal/dynamics.hpp"

#include "analysis/modal/modal_scene.hpp"
#include "scene/modal_motion.hpp"

namespace pliant {

void run_modal_dynamics(const Scene& scene, Recorder& recorder, Progress& progress,
                        Summary& summary) {
  const Case& spec = scene.spec();
  ModalScene modal(scene, recorder, progress, summary);
  std::deque<ModalMotion> bodies;
  for (const ModalBody& body : modal.bodies()) bodies.emplace_back(spec, body);
  const auto show = [&](double time) {
    Reading reading{.time = time};
    std::vector<ModalScene::Motion> motions;
    for (ModalMotion& body : bodies) {
      motions.push_back({body.displacement(), body.velocity()});
      reading.strain_energy += body.strain_energy();
      reading.kinetic_energy += body.kinetic_energy();
      std::ranges::copy(body.reactions(), std::back_inserter(reading.reactions));
    }
    modal.show(motions, spec.modes.has_rotation_strain, std::move(reading));
  };

  const double end = spec.time.end;
  const double longest = std::min({*spec.time.step, spec.output.every.value_or(end), end});
  show(0);
  progress.start();
  while (summary.last.time < end) {
    const double due = static_cast<double>(summary.frames) * spec.output.every.value_or(longest);
    const double next = due > end - 1e-6 * longest ? end : due;
    const auto steps =
        std::max(1LL, std::llround(std::ceil((next - summary.last.time) / longest - 1e-6)));
    for (ModalMotion& body : bodies) {
      const Timed timed(summary.seconds.solve);
      body.advance_to(next, steps);
    }
    summary.steps += steps;
    show(next);
    progress.advance(next / end, fmt::format("t = {:.6g}, step {}", next, summary.steps));
  }
}

}  // namespace pliant
