#include <cstdlib>

#include "formats/verilog/bits/lowering.hpp"
#include "formats/verilog/blocks/elaboration.hpp"
#include "formats/verilog/slang/signs.hpp"
#include "query/query.hpp"
#include "report/saved.hpp"
#include "spec/read.hpp"

// libFuzzer's entry. A reader may only succeed, throw Error or run into its budget. HYPERSAFE_FUZZ says what the bytes
// are: a model in any format, a spec in any dialect, a saved result, or a tree of slang; the seeds steer it to one
// reader.
namespace hypersafe::testing {
namespace {

constexpr const char* kFuzzedModel =
    "MODULE cell VAR v : 0..3; MODULE main VAR color : {red, green}; pressed : boolean; x : -2..5; w : signed "
    "word[4];\n"
    "a : array 0..2 of boolean; c : cell; IVAR i : 0..2; DEFINE d := x + 1;";

void read_fuzzed_tree(Context& context, std::string json) {
  const Budget budget(5.0, std::size_t{1} << 30);
  verilog::SourceFiles files(context, std::filesystem::current_path());
  const std::unique_ptr<verilog::Tree> tree = verilog::read_tree(std::move(json), files, budget);
  if (tree->root->instances.empty()) return;
  tree->top = &tree->root->instances.back();
  verilog::mend_signs(*tree);
  const VerilogDesign design{.is_formal = true};
  verilog::Netlist netlist(budget);
  verilog::elaborate(netlist, *tree, design, context);
  verilog::model_of(context, design, netlist);
}

void read_fuzzed(std::string_view kind, SourceFile file) {
  Context context;
  if (kind == "tree") return read_fuzzed_tree(context, std::string(file.text()));
  if (kind == "model") {
    read_model(context, std::move(file));
    return;
  }
  if (kind == "spec") {
    const query::Request request{SpecQuestion{File(file.name(), std::string(file.text()))}};
    const query::Query query(context, query::load_sources(std::array{File("model", kFuzzedModel)}, {}), request,
                             Budget());
    return;
  }
  const Model model = read_model(context, {"model", kFuzzedModel});
  const std::array models{&model};
  const std::vector<Problem> problems = read_spec(context, {"spec", "forall A. forall B. G x[A] = x[B]"}, models);
  read_saved(file, std::array{Checked{problems.data()}});
  read_runs(file, model);
}

}  // namespace
}  // namespace hypersafe::testing

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  static const char* const kKind = std::getenv("HYPERSAFE_FUZZ");
  try {
    hypersafe::testing::read_fuzzed(kKind != nullptr ? kKind : "model", {"fuzzed", std::string(bytes, size)});
  } catch (const hypersafe::Error& error) {
    if (error.render().empty()) std::abort();
  } catch (const hypersafe::verilog::NeedsOwnBodies&) {
  } catch (const hypersafe::Stopped&) {
  }
  return 0;
}
