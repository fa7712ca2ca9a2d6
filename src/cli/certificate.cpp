#include "cli/certificate.hpp"

#include "check/batch.hpp"
#include "cli/black_boxes.hpp"
#include "cli/exports.hpp"

namespace hypersafe::cli {

void Certificate::add_to(CLI::App& command) {
  add_output_option(command, "--certificate", file,
                    "Write a proof (*.aig or *.aag) that Certifaiger can check against the circuit from 'compose'");
}

void Certificate::plan(Run& run) const {
  if (file.empty()) return;
  if (!given_command().empty())
    throw Error("a black box has no certificate, since a learned model is only a hypothesis");
  run.outputs.plan(file, Outputs::IfUnwritten::Remove);
}

void Certificate::refuse_unfit(Checker& checker, const query::Query& query) const {
  if (file.empty()) return;
  const Property& property = checker.formulation_of(query.only_property()).problem.property;
  if (property.alternates()) throw Error(property.span, "a formula with both forall and exists has no certificate");
  if (!property.quantifiers[0].universal)
    throw Error(property.span, "an exists formula has no certificate; where it holds, its example is the proof");
}

bool Certificate::write(Run& run, Checker& checker, const query::Query& query, const Decision& result) const {
  if (file.empty()) return true;
  if (result.verdict != Verdict::Holds) {
    run.tell("note: there is no certificate, since the property was not proved\n");
    return true;
  }
  std::string why_not;
  try {
    run.write(file, check::certificate_of(checker, query, checker.formulation_of(query.only_property()).for_proof(),
                                          result, file.ends_with(".aag")));
    return true;
  } catch (const Error& error) {
    why_not = error.what();
  } catch (const Stopped& stopped) {
    why_not = stopped.what();
  }
  run.tell(Error("no certificate was written: " + why_not).render());
  return false;
}

}  // namespace hypersafe::cli
