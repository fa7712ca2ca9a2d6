#include "report/lint.hpp"

#include <fmt/format.h>

#include "report/json_values.hpp"
#include "report/phrases.hpp"
#include "report/text_table.hpp"

namespace hypersafe::report {
namespace {

using analysis::LintFinding;
using analysis::Signature;

const char* certainty_of(const LintFinding& finding) { return finding.is_certain ? "certain" : "possible"; }

/// SMV has no types for parameters and DEFINEs, so theirs are comments.
std::string declarations_of(const analysis::Instantiation& instantiation, const TextStyle& style) {
  constexpr std::size_t kMostNamedInstances = 6;
  constexpr std::array kSections{"-- parameters", "VAR", "IVAR", "FROZENVAR", "-- DEFINE"};
  std::string text = "MODULE " + instantiation.module;
  if (!instantiation.parameters.empty()) text += fmt::format("({})", fmt::join(instantiation.parameters, ", "));
  text = paint(text, Ink::Bold, style);
  if (const std::span<const std::string> all = instantiation.instances; !all[0].empty()) {
    const std::size_t named = std::min(all.size(), kMostNamedInstances);
    text += fmt::format("  -- as {}", fmt::join(all.first(named), ", "));
    if (named < all.size()) text += fmt::format(" and {} more", all.size() - named);
  }
  std::optional<Signature::Kind> section;
  for (const Signature& member : instantiation.members) {
    if (std::exchange(section, member.kind) != member.kind)
      text += fmt::format("\n{}", kSections[static_cast<std::size_t>(member.kind)]);
    const bool is_comment = member.kind == Signature::Kind::Parameter || member.kind == Signature::Kind::Define;
    text += fmt::format("\n{}  {} : {};", is_comment ? "--" : "", member.name, member.declaration);
    if (!member.remark.empty()) text += "  -- " + member.remark;
  }
  return text + "\n\n";
}

std::string finding_as_text(const Context& context, const Model& model, const LintFinding& finding,
                            const TextStyle& style) {
  std::string text = Remark{Location::of(finding.span), finding.message}.render(
      paint(certainty_of(finding), finding.is_certain ? Ink::Red : Ink::Yellow, style));
  if (!finding.path) return text;
  if (finding.path->empty()) return text + "  This happens in an initial state.\n";
  TraceTable table = table_of(context, std::array{ReachableFault::Path{"", &model, *finding.path}}, style.all);
  table.decisive_step = table.steps - 1;
  table.decisive_note = "the fault";
  return text + draw_table(table, style);
}

}  // namespace

std::string to_text(const Context& context, const Model& model, const analysis::Lint& lint, const TextStyle& style) {
  std::string text;
  for (const analysis::Instantiation& instantiation : lint.profile.instantiations)
    text += declarations_of(instantiation, style);
  if (lint.findings.empty()) return text + paint("No findings.", Ink::Green, style) + '\n';
  std::size_t certain = 0;
  for (const LintFinding& finding : lint.findings) {
    text += finding_as_text(context, model, finding, style);
    certain += finding.is_certain ? 1 : 0;
  }
  return text + fmt::format("\n{}: {} certain, {} possible.\n", counted(lint.findings.size(), "finding"), certain,
                            lint.findings.size() - certain);
}

std::string to_json(const Context& context, const Model& model, const analysis::Lint& lint) {
  constexpr std::array kKinds{"fault",  "unreachable_fault", "dead_arm",        "never_true", "constant",
                              "unread", "unbounded",         "no_initial_state"};
  Json::object_t signatures;
  for (const Signature& signature : lint.profile.signatures)
    signatures.emplace_back(signature.name, signature.declaration);
  Json findings = Json::array();
  for (const LintFinding& finding : lint.findings) {
    const Location location = Location::of(finding.span);
    findings.push_back({{"file", location.file},
                        {"line", location.line},
                        {"column", location.column},
                        {"kind", kKinds[static_cast<std::size_t>(finding.kind)]},
                        {"certainty", certainty_of(finding)},
                        {"message", finding.message},
                        {"trace", finding.path ? json_of(context, model, *finding.path) : Json()}});
  }
  return dump({{"schema", 1}, {"signatures", std::move(signatures)}, {"findings", std::move(findings)}});
}

}  // namespace hypersafe::report
