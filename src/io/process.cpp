#include "io/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <fstream>

#include "base/error.hpp"

namespace pliant {
namespace {

std::vector<std::string> first_environment() {
  std::ifstream file("/proc/self/environ");
  std::vector<std::string> variables;
  for (std::string variable; std::getline(file, variable, '\0');) variables.push_back(variable);
  return variables;
}

std::vector<char*> null_ended(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

// Returns an errno, or 0.
int spawn_program(Program program, int output, pid_t& child) {
  std::vector<std::string> environment = first_environment();
  for (const std::string& variable : program.variables) {
    const std::string name = variable.substr(0, variable.find('=') + 1);
    std::erase_if(environment, [&](const std::string& old) { return old.starts_with(name); });
    environment.push_back(variable);
  }
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
  if (program.log.empty()) {
    posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
  } else {
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, program.log.c_str(),
                                     O_WRONLY | O_CREAT | O_APPEND, 0666);
  }
  const int error = posix_spawnp(&child, program.words[0].c_str(), &files, nullptr,
                                 null_ended(program.words).data(), null_ended(environment).data());
  posix_spawn_file_actions_destroy(&files);
  return error;
}

std::string read_until_closed(int input, pid_t child, const std::function<bool()>& should_stop) {
  constexpr int kPatienceMilliseconds = 100;
  std::string text;
  std::array<char, 4096> part{};
  bool may_stop = should_stop != nullptr;
  while (true) {
    if (may_stop && should_stop()) may_stop = kill(child, SIGUSR1) != 0;
    pollfd request{input, POLLIN, 0};
    if (poll(&request, 1, kPatienceMilliseconds) <= 0) continue;
    const ssize_t count = read(input, part.data(), part.size());
    if (count <= 0) return text;
    text.append(part.data(), count);
  }
}

}  // namespace

Ending run_program(const Program& program, const std::function<bool()>& should_stop) {
  std::array ends{-1, -1};
  pid_t child = 0;
  const int error =
      pipe2(ends.data(), O_CLOEXEC) == 0 ? spawn_program(program, ends[1], child) : errno;
  close(ends[1]);
  Ending ending;
  if (error == 0) ending.output = read_until_closed(ends[0], child, should_stop);
  close(ends[0]);
  if (error != 0) {
    throw InputError(program.words[0], std::string("cannot be started: ") + std::strerror(error),
                     "check that it is installed, and on the PATH");
  }
  int state = 0;
  while (waitpid(child, &state, 0) < 0 && errno == EINTR) continue;
  ending.status = WIFSIGNALED(state) ? 128 + WTERMSIG(state) : WEXITSTATUS(state);
  return ending;
}

std::filesystem::path own_program() {
  static const std::filesystem::path path = std::filesystem::read_symlink("/proc/self/exe");
  return path;
}

bool was_launched() {
  return std::ranges::any_of(first_environment(), [](const std::string& variable) {
    return variable.starts_with("OMPI_COMM_WORLD_RANK=") || variable.starts_with("PMIX_RANK=") ||
           variable.starts_with("PMI_RANK=");
  });
}

std::string shell_word(const std::string& text) {
  std::string quoted = "'";
  for (const char c : text) {
    if (c == '\'') {
      quoted += "'\\''";
    } else if (static_cast<unsigned char>(c) < ' ') {
      quoted += fmt::format("'$'\\x{:02x}''", static_cast<int>(c));
    } else {
      quoted += c;
    }
  }
  return quoted + '\'';
}

}  // namespace pliant
