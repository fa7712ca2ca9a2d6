#include "playground/request.hpp"
#include "report/phrases.hpp"
#include "report/simulation.hpp"

namespace hypersafe::playground {
namespace {

constexpr std::size_t kMostOptions = 16;

/// Those that a simulation in lockstep can follow.
Json properties_to_follow(std::span<const Problem> problems) {
  Json properties = Json::array();
  for (std::size_t i = 0; i < problems.size(); ++i) {
    const Property& property = problems[i].property;
    if (property.kind == Property::Kind::Other || property.is_branching() || property.skips_steps()) continue;
    properties.push_back({{"number", i + 1}, {"title", report::title_of({&problems[i], i + 1, {}})}});
  }
  return properties;
}

}  // namespace

Json simulate(Request& request) {
  const Json& asked = request.json;
  const Json properties = properties_to_follow(request.problems);
  const bool follows_spec = asked.contains("spec") && !properties.empty();
  const auto number =
      asked.value<std::size_t>("property", follows_spec ? properties[0]["number"].get<std::size_t>() : 0);
  report::Simulation simulation(request.context, request.models[0],
                                number == 0 ? nullptr : &request.problems.at(number - 1), asked["seed"],
                                request.budget);
  for (const Json& move : asked["moves"]) {
    if (move == "random") {
      simulation.finish_round_randomly();
    } else {
      const std::size_t option = move["option"];
      simulation.take(simulation.options(move["filter"].get<std::string>(), option + 1).at(option));
    }
  }
  const std::vector<report::Simulation::Step> steps =
      simulation.options(asked["filter"].get<std::string>(), kMostOptions + 1);
  std::vector<std::string> options;
  for (std::size_t i = 0; i < std::min(steps.size(), kMostOptions); ++i)
    options.push_back(simulation.describe(steps[i]));
  return {{"text", simulation.to_text({})},         {"turn", simulation.turn()}, {"options", options},
          {"hasMore", steps.size() > kMostOptions}, {"property", number},        {"properties", properties}};
}

}  // namespace hypersafe::playground
