#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace pliant {

struct Program {
  std::vector<std::string> words;      // no shell sees them
  std::vector<std::string> variables;  // NAME=VALUE
  std::filesystem::path log;           // its stderr is added to it; without one, to `output`
};

struct Ending {
  int status = 0;  // as a shell has it: 128 + N after signal N
  std::string output;
};

// Runs it to its end, in the environment that this process had before MPI added to it. Sends it
// SIGUSR1 once `should_stop` says so. Throws an InputError if it cannot be started.
Ending run_program(const Program& program, const std::function<bool()>& should_stop = {});

std::filesystem::path own_program();

// Whether mpirun or its like started this process, which then cannot start MPI programs itself.
bool was_launched();

// As one word that bash takes for text. It stays on one line, as sbatch reads a script by lines.
std::string shell_word(const std::string& text);

}  // namespace pliant
