#include "engines/bdd/engine.hpp"
#include "engines/explicit/engine.hpp"
#include "formats/readers.hpp"
#include "playground/host.hpp"
#include "report/graph/layout.hpp"

// The parts that the playground has. It lacks those that need a SAT solver, Z3, cgraph or another program.
namespace hypersafe {

const engines::Engines& engines::all_engines() {
  static const Engines kAll{&explicit_engine(), &bdd_engine()};
  return kAll;
}

Reader reader_of(Format format) {
  switch (format) {
    case Format::Aiger: return read_aiger;
    case Format::Dot: throw Error("the playground cannot read automata in DOT; the hypersafe program can");
    case Format::ExplicitSystem: return read_explicit_system;
    case Format::BooleanProgram: return read_boolean_program;
    case Format::Smv: break;
  }
  return nullptr;
}

std::vector<Model> read_verilog(Context& /*context*/, const VerilogDesign& design, const Budget& /*budget*/) {
  throw Error(design.files.at(0).name() +
              " is Verilog, which needs slang; the hypersafe program can check it, but the playground cannot");
}

std::vector<std::string> read_file_list(const std::string& /*path*/, bool /*is_relative*/, VerilogDesign& /*design*/) {
  throw Error("the playground cannot read a list of files");
}

bool report::can_lay_out() { return true; }

std::string report::lay_out(std::span<const std::string> graphs, const Budget& budget) {
  std::string documents;
  for (const std::string& graph : graphs) {
    budget.check();
    const std::string document = playground::host::lay_out(graph);
    if (document.empty()) throw Error("Graphviz failed");
    documents += document;
  }
  return documents;
}

}  // namespace hypersafe
