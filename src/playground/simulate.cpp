#include "playground/request.hpp"
#include "report/phrases.hpp"
#include "report/simulation.hpp"

namespace hypersafe::playground {
namespace {

constexpr std::size_t kMostOptions = 16;

/// Those that a simulation in lockstep can follow.
Json properties_to_follow(std::span<const query::Obligations> all) {
  Json properties = Json::array();
  for (const query::Obligations& own : all) {
    const Property& property = own.property();
    if (property.kind == Property::Kind::Other || property.is_branching() || property.skips_steps()) continue;
    properties.push_back({{"number", own.number}, {"title", report::title_of({&own.usual.problem, own.number})}});
  }
  return properties;
}

void make_move(report::Simulation& simulation, const Json& move) {
  if (move == "random") {
    simulation.finish_round_randomly();
  } else {
    const std::size_t option = move["option"];
    simulation.take(simulation.options(move["filter"].get<std::string>(), option + 1).at(option));
  }
}

}  // namespace

Json simulate(Request& request) {
  const Json& asked = request.json;
  const query::Query& query = request.query.value();
  const Json properties = properties_to_follow(query.properties());
  const bool follows_spec = asked.contains("spec") && !properties.empty();
  const auto number =
      asked.value<std::size_t>("property", follows_spec ? properties[0]["number"].get<std::size_t>() : 0);
  report::Simulation simulation(request.context, *query.models().at(asked.value<std::size_t>("shown", 0)),
                                number == 0 ? nullptr : &query.properties().at(number - 1).usual.problem, asked["seed"],
                                request.budget);
  std::vector<report::Simulation::Step> steps;
  std::string fault;
  try {
    for (const Json& move : asked["moves"]) make_move(simulation, move);
    steps = simulation.options(asked["filter"].get<std::string>(), kMostOptions + 1);
  } catch (const Error& error) {
    // A fault has its place in the model, and a bad filter has none.
    if (error.remark().location.line == 0) throw;
    request.mark(error.remark(), "error");
    fault = error.render();
  }
  std::vector<std::string> options;
  for (std::size_t i = 0; i < std::min(steps.size(), kMostOptions); ++i)
    options.push_back(simulation.describe(steps[i]));
  return {{"text", simulation.to_text({})},
          {"turn", simulation.turn()},
          {"options", options},
          {"hasMore", steps.size() > kMostOptions},
          {"property", number},
          {"properties", properties},
          {"fault", fault}};
}

}  // namespace hypersafe::playground
