#pragma once

#include <nlohmann/json.hpp>

#include "base/budget.hpp"
#include "query/query.hpp"
#include "report/report.hpp"

/// What the playground's page asks of the core. playground/src/protocol.ts has the form of requests and replies.
namespace hypersafe::playground {

using Json = nlohmann::ordered_json;

/// One request, and the files that it carries.
class Request {
 public:
  explicit Request(Json own_json);

  /// Throws Error or Stopped.
  void read_files();
  /// For an editor to show at its place.
  void mark(const Remark& remark, const char* severity);
  /// Adds the marks and the warnings to an answer or a failure.
  Json reply_with(Json outcome) const;

  const Json json;
  const Budget budget;
  Context context;
  /// `read_files` sets this.
  std::optional<query::Query> query;
  /// These ask for the models' own specs. They live here because a ReachableFault points into them.
  std::deque<query::Query> further_queries;
  Json marks = Json::array();
};

// Each gives the answer to one command, once the files are read. They throw Error, ReachableFault or Stopped.
Json check(Request& request);
Json compare(Request& request);
Json unmatched_run(Request& request);
Json lint(Request& request);
Json simulate(Request& request);

inline File file_of(const Json& file) { return {file["name"].get<std::string>(), file["text"].get<std::string>()}; }

/// A cut excerpt may end within a character.
inline std::string text_of(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

}  // namespace hypersafe::playground
