#include "program.hpp"

#include <unistd.h>

#include <cstdio>

#include "command_line.hpp"
#include "parallel/runtime.hpp"
#include "parallel/stop_request.hpp"
#include "report.hpp"

namespace pliant {
namespace {

// Keeps stdout for the report alone. What libraries print there, -log_view too, goes to stderr.
std::FILE* reserve_stdout() {
  std::FILE* reserved = fdopen(dup(STDOUT_FILENO), "w");
  dup2(STDERR_FILENO, STDOUT_FILENO);
  return reserved;
}

// mpirun passes a rank's stderr on through a pipe, so there mpirun's own tells where it ends up.
bool is_on_terminal() {
  if (std::getenv("OMPI_COMM_WORLD_RANK") == nullptr) return isatty(STDERR_FILENO) != 0;
  std::error_code ignored;
  const std::string target =
      std::filesystem::read_symlink(fmt::format("/proc/{}/fd/2", getppid()), ignored);
  return target.starts_with("/dev/pts/") || target.starts_with("/dev/tty");
}

}  // namespace

ExitStatus execute_program(std::vector<std::string> words) {
  const auto separator = std::ranges::find(words, "--");
  const std::vector<std::string> petsc_options(separator + (separator == words.end() ? 0 : 1),
                                               words.end());
  words.erase(separator, words.end());
  const bool wants_json = std::ranges::count(words, "--json") > 0;
  std::FILE* out = wants_json ? reserve_stdout() : stdout;

  if (!words.empty() && (words[0] == "run" || words[0] == "sweep")) listen_for_stop_requests();
  const Runtime runtime(petsc_options);
  const Comm comm = Runtime::world();
  using enum Progress::Style;
  Progress progress(!comm.is_root() ? silent : is_on_terminal() ? bar : lines);
  Context context{comm, progress, petsc_options};
  std::string text;
  try {
    const Invocation invocation = parse_command_line(words);
    const Json report = invocation.command ? invocation.command(context) : Json();
    text = !invocation.command     ? invocation.text
           : wants_json            ? json_text(report)
           : context.is_terse      ? ""
           : !context.text.empty() ? context.text
                                   : as_lines(report);
  } catch (const Error& error) {
    context.failure = error;
    if (wants_json) text = json_text({{"status", "failed"}, {"error", error.what()}});
  }
  if (context.failure) {
    const bool is_error = context.failure->status() != ExitStatus::interrupted;
    progress.say(std::string(is_error ? "error: " : "") + context.failure->what());
  }
  if (comm.is_root()) std::fputs(text.c_str(), out);
  std::fflush(out);
  return context.failure ? context.failure->status() : ExitStatus::done;
}

}  // namespace pliant
