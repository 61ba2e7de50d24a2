#pragma once

#include <string>
#include <vector>

#include "parallel/comm.hpp"

namespace pliant {

// Keeps MPI, PETSc and SLEPc running. While it lives, an exception that nobody catches ends all
// ranks with status 1, without unwinding through collective destructors.
class Runtime {
 public:
  explicit Runtime(std::vector<std::string> petsc_options);
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  ~Runtime();

  static Comm world() { return Comm(MPI_COMM_WORLD); }

 private:
  std::vector<std::string> words_;
  std::vector<char*> arguments_;
};

// The most memory that this process has held.
double peak_memory_bytes();

// Collective. The memory of all the machines that the ranks are on.
double machines_memory_bytes(const Comm& comm);

}  // namespace pliant
