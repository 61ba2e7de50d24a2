#include "analysis/transient.hpp"

#include "analysis/reading.hpp"

namespace pliant {
namespace {

// Of the step that the case asks for.
constexpr double kShortestStep = 1.0 / 4096;
constexpr double kShortestWaryStep = 1.0 / 64;

// Steps from frame to frame. A step that fails is halved, and one that comes easily is doubled.
class Transient {
 public:
  Transient(const Scene& scene, Recorder& recorder, Progress& progress, Summary& summary)
      : spec_(scene.spec()),
        recorder_(recorder),
        progress_(progress),
        summary_(summary),
        simulation_(scene, summary.seconds, progress),
        longest_(std::min({spec_.time.step.value_or(spec_.time.end),
                           spec_.output.every.value_or(spec_.time.end), spec_.time.end})),
        length_(longest_) {}

  void run() {
    for (const Model& model : simulation_.models())
      summary_.unknowns += model.space().block().total_size();
    progress_.say(fmt::format("{} unknowns on {} rank{}", summary_.unknowns, summary_.ranks,
                              summary_.ranks == 1 ? "" : "s"));
    write_frame();
    record_step(0);
    progress_.start();
    const double end = spec_.time.end;
    const double every = spec_.output.every.value_or(longest_);
    for (std::int64_t frame = 1; time() < end; ++frame) {
      const double next = static_cast<double>(frame) * every;
      advance_to(next > end - 1e-6 * longest_ ? end : next);
      write_frame();
    }
  }

 private:
  double time() const { return simulation_.state().time; }

  void write_frame() {
    recorder_.write_frame(simulation_);
    ++summary_.frames;
    last_frame_time_ = time();
  }

  void advance_to(double stop) {
    int iterations = 0;
    while (time() < stop) {
      const double steps_left = std::ceil((stop - time()) / length_ - 1e-6);
      const double next = steps_left <= 1 ? stop : time() + (stop - time()) / steps_left;
      const double length = next - time();
      const NewtonResult result = simulation_.step_to(next, length > kShortestWaryStep * longest_);
      summary_.newton_iterations += result.iterations;
      iterations += result.iterations;
      if (result.left_unstable_state) unstable_by_ = std::min(unstable_by_, next);
      if (!result.converged()) {
        length_ = length / 2;
        if (length_ < kShortestStep * longest_) give_up(result);
        continue;
      }
      if (result.iterations <= spec_.solver.max_iterations / 4)
        length_ = std::min(2 * length_, longest_);
      if (next >= unstable_by_ && !std::exchange(summary_.buckled, true)) {
        progress_.warn(fmt::format(
            "it buckled before t = {:.6g}; the result is one of the stable states beyond", next));
      }
      ++summary_.steps;
      record_step(std::exchange(iterations, 0));
      progress_.advance(time() / spec_.time.end,
                        fmt::format("t = {:.6g}, step {}", time(), summary_.steps));
    }
  }

  void record_step(int newton_iterations) {
    Reading reading = take_reading(simulation_);
    CsvWriter::Row row = history_row(reading, summary_.dimension);
    row.emplace_back("newton_iterations", newton_iterations);
    row.emplace_back("linear_iterations",
                     simulation_.linear_iterations() - summary_.linear_iterations);
    recorder_.write_history(row);
    summary_.linear_iterations = simulation_.linear_iterations();
    if (reading.min_det_f <= 0 && !std::exchange(summary_.inverted, true)) {
      progress_.warn(fmt::format(
          "cells are inverted at t = {:.6g} (det F = {:.3g}); neo_hookean would not let them",
          time(), reading.min_det_f));
    }
    last_gap_ = reading.min_gap.value_or(0);
    reading.min_det_f = std::min(reading.min_det_f, summary_.last.min_det_f);
    if (summary_.last.min_gap) reading.min_gap = std::min(reading.min_gap, summary_.last.min_gap);
    summary_.last = std::move(reading);
  }

  [[noreturn]] void give_up(const NewtonResult& result) {
    simulation_.return_to_last_state();
    if (time() > last_frame_time_) write_frame();
    const auto [reason, cure] = diagnose(result);
    throw ConvergenceError(
        fmt::format("{}: did not converge beyond t = {:.6g}, the last state that did: {}",
                    spec_.path.string(), time(), reason),
        cure);
  }

  std::pair<std::string, std::string> diagnose(const NewtonResult& result) const {
    const Scene& scene = simulation_.scene();
    if (simulation_.contact() != nullptr &&
        (!result.has_arrived || last_gap_ < 0.01 * scene.contact_distance())) {
      return {"an obstacle or a fix crushes a body, or drives it into another",
              "the frames up to there are kept; stop that motion earlier, or push the obstacle by "
              "a `force`"};
    }
    for (size_t b = 0; b < scene.bodies().size(); ++b) {
      if (!scene.is_loose(b)) continue;
      return {fmt::format("contact may not hold body '{}', which no fix does",
                          scene.bodies()[b]->spec.name),
              "the frames up to there are kept; add a [[body.fix]] or friction, or use analysis = "
              "\"dynamic\""};
    }
    using enum NewtonResult::Outcome;
    return {
        result.outcome == singular    ? "the stiffness became singular"
        : result.outcome == collapsed ? "the body collapsed and turned inside out"
        : result.outcome == stalled   ? "no step lowered the energy"
                                      : "Newton ran out of iterations",
        spec_.analysis == Analysis::statics
            ? "the body may not carry a larger load; the frames up to there are kept; lower the "
              "load, or use analysis = \"dynamic\""
            : "the frames up to there are kept; shorten time.step, or raise solver.max_iterations"};
  }

  const Case& spec_;
  Recorder& recorder_;
  Progress& progress_;
  Summary& summary_;
  Simulation simulation_;
  double longest_;
  double length_;
  double last_frame_time_ = 0;
  double last_gap_ = 0;
  double unstable_by_ =
      std::numeric_limits<double>::infinity();  // shorter steps may then bend smoothly
};

}  // namespace

void run_transient(const Scene& scene, Recorder& recorder, Progress& progress, Summary& summary) {
  Transient(scene, recorder, progress, summary).run();
}

}  // namespace pliant
