#pragma once

#include "base/collections.hpp"
#include "support/program.hpp"

namespace hypersafe::testing {

/// The command that builds a simulation in obj_dir, with the system's compiler and as quickly as it can. Verilator's
/// own optimisations get some random designs wrong.
inline Arguments verilator_command(const Arguments& arguments) {
  Arguments command{
      "verilator",   "--main",     "--exe",
      "--cc",        "--build",    "--timing",
      "--no-assert", "-O0",        "-Wno-fatal",
      "-Wno-lint",   "-Wno-style", "--output-split",
      "0",           "-MAKEFLAGS", "CXX=g++ LINK=g++ AR=ar OPT_FAST=-O0 OPT_GLOBAL=-O0 VM_PARALLEL_BUILDS=0"};
  append(command, arguments);
  return command;
}

}  // namespace hypersafe::testing
