#include "command_line.hpp"

#include <sstream>

#include "base/version.hpp"
#include "command_set.hpp"

namespace pliant {
namespace {

void declare_program(CLI::App& program, Command& chosen) {
  program.set_version_flag("--version", std::string("pliant ") + kVersion);
  program.require_subcommand(1);
  program.footer(
      "Each runs alone or under mpirun. Exit status: 0 done, 1 internal error, 2 bad input, 3 "
      "did not converge, 75 stopped on request.");
  CommandSet commands(program, chosen);
  add_new(commands);
  add_run(commands);
  add_check(commands);
  add_converge(commands);
  add_sweep(commands);
  add_info(commands);
  add_mesh(commands);
  add_compare(commands);
  add_export(commands);
  add_flatten(commands);
  add_sphere(commands);
  add_distortion(commands);
  add_earth(commands);
  add_material(commands);
  add_schema(commands);
  add_completion(commands, program);
}

}  // namespace

Invocation parse_command_line(std::vector<std::string> words) {
  Invocation invocation;
  CLI::App program("Pliant solves for things that deform.", "pliant");
  declare_program(program, invocation.command);
  if (words.empty()) words.emplace_back("--help");
  const std::string first = words[0];
  try {
    std::ranges::reverse(words);
    program.parse(words);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    program.exit(request, text, text);
    return {.text = text.str()};
  } catch (const CLI::ParseError& error) {
    if (program.get_subcommands().empty())
      throw InputError("pliant", fmt::format("there is no command '{}'", first),
                       "see `pliant --help`");
    throw InputError("pliant " + first, error.what(), fmt::format("see `pliant {} --help`", first));
  }
  return invocation;
}

}  // namespace pliant
