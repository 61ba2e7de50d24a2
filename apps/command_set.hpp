#pragma once

#include <CLI/CLI.hpp>

#include "context.hpp"

namespace pliant {

// Where commands declare their options. Parsed values must outlive the parser, so a command holds
// them through a shared pointer.
class CommandSet {
 public:
  CommandSet(CLI::App& parent, Command& chosen) : parent_(parent), chosen_(chosen) {}

  CLI::App& add(const char* name, const char* purpose, Command command) {
    CLI::App& sub = *parent_.add_subcommand(name, purpose);
    sub.add_flag("--json")->description("Print one JSON object on stdout, and nothing else there");
    sub.callback([&chosen = chosen_, command = std::move(command)] { chosen = command; });
    return sub;
  }

  // For a command that is one rank's work.
  CLI::App& add_on_root(const char* name, const char* purpose, Command command) {
    return add(name, purpose, [command = std::move(command)](Context& context) {
      Json report;
      context.comm.on_root([&] { report = command(context); });
      return report;
    });
  }

  // For commands of two words, such as `material show`.
  CommandSet group(const char* name, const char* purpose) {
    return {*parent_.add_subcommand(name, purpose)->require_subcommand(1), chosen_};
  }

 private:
  CLI::App& parent_;
  Command& chosen_;
};

inline void add_set_option(CLI::App& command, std::vector<std::string>& settings,
                           const char* help) {
  command.add_option("--set", settings, help)->type_name("KEY=VALUE")->allow_extra_args(false);
}

struct CaseArguments {
  std::string file;
  std::vector<std::string> settings;
};

inline void add_case_options(CLI::App& command, CaseArguments& input) {
  command.add_option("CASE", input.file, "A case file, in TOML")->required();
  add_set_option(command, input.settings, "Change a dotted key, as in --set body.0.order=2");
}

inline void add_checkpoint_option(CLI::App& command, double& seconds, const char* help) {
  command.add_option("--checkpoint-every", seconds, help)
      ->type_name("SECONDS")
      ->check(CLI::Range(0.0, 1e9));
}

// `up` is a Vec3, or an optional one.
template <class Up>
void add_up_option(CLI::App& command, Up& up, const char* help) {
  const auto decode = [&up](const std::string& axis) {
    up = Vec3((axis[0] == '-' ? -1 : 1) * Vec3::Unit(axis.back() - 'x'));
  };
  command.add_option_function<std::string>("--up", decode, help)
      ->check(CLI::IsMember({"x", "y", "z", "+x", "+y", "+z", "-x", "-y", "-z"}));
}

// Of a View, or of a style that may leave them open.
template <class Style>
void add_angle_options(CLI::App& command, Style& style) {
  command.add_option("--azimuth", style.azimuth_degrees, "Pictures: degrees around")
      ->check(CLI::Range(-360.0, 360.0));
  command.add_option("--elevation", style.elevation_degrees, "Pictures: degrees above")
      ->check(CLI::Range(-90.0, 90.0));
}

// Each is in a file of that name.
void add_new(CommandSet& commands);
void add_run(CommandSet& commands);
void add_check(CommandSet& commands);
void add_converge(CommandSet& commands);
void add_sweep(CommandSet& commands);
void add_info(CommandSet& commands);
void add_mesh(CommandSet& commands);
void add_compare(CommandSet& commands);
void add_export(CommandSet& commands);
void add_flatten(CommandSet& commands);
void add_sphere(CommandSet& commands);
void add_distortion(CommandSet& commands);
void add_earth(CommandSet& commands);
void add_material(CommandSet& commands);
void add_material_fit(CommandSet& material);
void add_schema(CommandSet& commands);
void add_completion(CommandSet& commands, const CLI::App& program);

}  // namespace pliant
