#include "analysis/fit/fit_jobs.hpp"
#include "case/material_file.hpp"
#include "command_set.hpp"
#include "io/files.hpp"

namespace pliant {
namespace {

struct FitArguments {
  std::string file, law, assume, material, out;
  std::vector<std::string> settings;
  std::array<std::vector<std::string>, kExperimentKinds.size()> tables;
  Prediction prediction;
  bool overwrite = false;
};

FitCase fit_case_as_asked(const Comm& comm, const FitArguments& a) {
  std::vector<std::string> settings = a.settings;
  if (!a.law.empty()) settings.push_back("law=" + a.law);
  if (!a.assume.empty()) settings.push_back(fmt::format("assume=\"{}\"", a.assume));
  FitCase spec;
  comm.together([&] { spec = read_fit_case(a.file, settings); });
  for (size_t kind = 0; kind < kExperimentKinds.size(); ++kind) {
    for (const std::string& table : a.tables[kind]) {
      spec.entries.push_back(
          {static_cast<ExperimentKind>(kind), fmt::format("--{}", kExperimentKinds[kind]), table});
    }
  }
  return spec;
}

FitOutput fit_output(const FitArguments& a, const std::string& usual_name) {
  return {a.out.empty() ? "out/" + usual_name : a.out, a.overwrite};
}

void add_fit_options(CLI::App& command, FitArguments& a) {
  for (size_t kind = 1; kind < kExperimentKinds.size(); ++kind) {
    command
        .add_option(fmt::format("--{}", kExperimentKinds[kind]), a.tables[kind],
                    fmt::format("The table of a {} test; may be repeated", kExperimentKinds[kind]))
        ->type_name("TABLE")
        ->allow_extra_args(false);
  }
  command.add_option("--assume", a.assume, "What a stress or strain is whose title does not say")
      ->check(CLI::IsMember({"nominal", "true"}));
  add_set_option(command, a.settings, "Change a dotted key, as in --set hold.poisson=0.49");
  command.add_option("-o,--out", a.out, "The result's folder; by default one in out/");
  command.add_flag("--overwrite", a.overwrite, "Replace a result in that folder");
}

void add_fit_command(CommandSet& material) {
  const auto a = std::make_shared<FitArguments>();
  CLI::App& fit = material.add(
      "fit", "Fit a law to pokes, or to tension, biaxial and shear tests", [a](Context& context) {
        const FitCase spec = fit_case_as_asked(context.comm, *a);
        return run_fit(context.comm, spec, fit_output(*a, spec.name), context.progress);
      });
  fit.add_option("FIT", a->file, "A TOML file that names the sample, the indenters and the tables");
  fit.add_option("--law", a->law, "By default the file's, or spline");
  add_fit_options(fit, *a);
}

void add_predict_command(CommandSet& material) {
  const auto a = std::make_shared<FitArguments>();
  CLI::App& predict = material.add(
      "predict", "Simulate the pokes and tests of a fit file on a material", [a](Context& context) {
        const FitCase spec = fit_case_as_asked(context.comm, *a);
        if (!(a->prediction.noise >= 0) || a->prediction.noise > 0.3)
          throw InputError("--noise", "the noise is out of range", "it must lie from 0 to 0.3");
        std::optional<Material> read;
        context.comm.together([&] {
          size_of(a->material);  // refuses a law's name, which has no moduli
          read = named_material(std::filesystem::path(".") / a->material, {}, 0, 0);
        });
        return run_prediction(context.comm, spec, read->law, a->prediction,
                              fit_output(*a, spec.name + "_predicted"));
      });
  predict.add_option("MATERIAL", a->material, "A material file")->required();
  predict.add_option("FIT", a->file, "A fit file, where `depth` or `stretch` may replace a table");
  predict.add_option("--rows", a->prediction.rows, "Of such a new table; by default 40")
      ->check(CLI::Range(3, 10'000));
  predict.add_option("--noise", a->prediction.noise, "In each load, as a share of it: 0.01 is 1%");
  predict.add_option("--seed", a->prediction.seed, "Of the noise")->check(CLI::Range(0, INT32_MAX));
  add_fit_options(predict, *a);
}

}  // namespace

void add_material_fit(CommandSet& material) {
  add_fit_command(material);
  add_predict_command(material);
}

}  // namespace pliant
