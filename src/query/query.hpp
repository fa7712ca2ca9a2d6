#pragma once

#include <deque>
#include <variant>

#include "query/leak/formulation.hpp"
#include "query/sources.hpp"

namespace hypersafe::query {

/// What a client wants to know about its sources.
struct Request {
  /// Without a question, only the models are wanted, and a design is read as for synthesis.
  std::variant<std::monostate, SpecQuestion, LeakQuestion> question;
  /// The client looks only at what can influence the properties.
  bool needs_only_cone = false;
  /// This model comes after those of the sources. It must outlive the query.
  Model* learned = nullptr;
  Basis basis = Basis::Exact;
  /// The client may pose these on the same models, so they must have the same secrets and declassified signals.
  std::vector<LeakQuestion> later_questions;
  ElaborationCache* cache = nullptr;
};

/// The front door of the core: reads the models as a question needs them, and turns the question into obligations.
class Query {
 public:
  /// The context must outlive the query. Throws Error or Stopped.
  Query(Context& context, const Sources& sources, const Request& request, const Budget& budget);
  Query(const Query&) = delete;
  Query& operator=(const Query&) = delete;

  /// The models are in the order given, so one may stand here twice. All Verilog files together are one model.
  const std::vector<const Model*>& models() const { return models_; }
  /// Whether the properties come from a spec or a leak question, and not from the model.
  bool has_spec() const { return has_spec_; }
  const std::vector<Obligations>& properties() const { return properties_; }

  /// The properties that the question selects. Throws Error if there is none.
  std::vector<const Obligations*> selected() const;
  /// So many covers of the design are not selected, though no property was asked for by name.
  std::size_t unchecked_covers() const { return selection_.empty() ? properties_.size() - selected().size() : 0; }
  /// The models that state specs which the question passes over.
  std::vector<const Model*> models_with_unchecked_specs() const;
  /// Throws Error unless exactly one property is selected, and it has a monitor or `may_branch`.
  const Obligations& only_property(bool may_branch = false) const;
  /// The first model's own properties, and then those of the spec.
  std::vector<Problem> all_problems() const;
  /// Throws Error if there is a spec.
  const Model& only_model() const;
  /// For a query with a leak question: the obligations of another with the same secrets and declassified signals, which
  /// reads only what the request's questions read. They live as long as the query. Throws Error or Stopped.
  const Obligations& pose(const LeakQuestion& question);

 private:
  void ask(const SpecQuestion& question, const Sources& sources, const Request& request);
  void ask(const LeakQuestion& question, const Sources& sources, const Request& request);
  void add_spec_with_secrets(const SourceFile& file, const Sources& sources, const Request& request);
  /// `wanted` is a text with all names that the question reads. Gives the model, if there is only one.
  Model* read_models(const Sources& sources, const Request& request, std::vector<SecretName> secrets,
                     std::string_view wanted);
  void add(std::vector<Problem> problems);

  Context& context_;
  const Budget& budget_;
  std::deque<Model> own_models_;
  std::vector<const Model*> models_;
  std::vector<Obligations> properties_;
  std::optional<LeakFormulator> formulator_;
  std::deque<Obligations> posed_;
  std::string selection_;
  bool with_covers_ = false;
  bool has_spec_ = false;
};

}  // namespace hypersafe::query
