#include <fmt/format.h>

#include "report/graph/drawing.hpp"
#include "report/graph/layout.hpp"
#include "report/page/page.hpp"

namespace hypersafe::report {
namespace {

constexpr double kSecondsPerGraph = 3;
constexpr std::size_t kMostNodesOnPage = 40;
/// Graphviz places each label as a node of its own, and takes half a minute for some hundreds of them.
constexpr std::size_t kMostEdgesOnPage = 160;
constexpr std::size_t kMostLabelsOnPage = 40;
/// Of a trace that is too long for one picture.
constexpr std::size_t kStepsPerPicture = 6;
constexpr std::size_t kMostStepsInOnePicture = 16;
/// Anything wider, in points, cannot be read once it is shrunk to the width of a sheet.
constexpr double kWidestInPrint = 900;

std::string left_out(const std::string& sentence) {
  return fmt::format(R"(<p class="quiet left-out">{}</p>)", escaped(sentence));
}

bool fits_on_page(const Drawing& drawing) {
  const auto has_label = [](const Drawing::Edge& edge) { return !edge.label.empty(); };
  return drawing.nodes.size() <= kMostNodesOnPage && drawing.edges.size() <= kMostEdgesOnPage &&
         static_cast<std::size_t>(std::count_if(drawing.edges.begin(), drawing.edges.end(), has_label)) <=
             kMostLabelsOnPage;
}

/// A graph as a whole or, if that is too large, the parts of it around the steps of a witness.
class Figure {
 public:
  Figure(const Drawer& draw, std::span<const std::size_t> steps) {
    const auto try_views = [&](View view, std::initializer_list<std::optional<std::size_t>> distances) {
      return std::any_of(distances.begin(), distances.end(), [&](std::optional<std::size_t> around) {
        view.around = around;
        std::optional<Drawing> drawing = draw(view);
        if (!drawing || !fits_on_page(*drawing)) return false;
        drawings_.push_back(std::move(*drawing));
        views_.push_back(view);
        return true;
      });
    };
    if (try_views({}, {std::nullopt}) || steps.empty()) return;
    if (steps.size() <= kMostStepsInOnePicture && try_views({}, {1, 0})) return;
    for (std::size_t first = 0, last = 0; first < steps.size(); first = ++last) {
      while (last + 1 < steps.size() && steps[last + 1] < steps[first] + kStepsPerPicture) ++last;
      try_views({.steps = std::pair(steps[first], steps[last])}, {1, 0});
    }
  }

  bool empty() const { return drawings_.empty(); }

  std::string html(const std::string& title, const std::string& prefix, bool stands_beside_runs,
                   const Budget& budget) const {
    const std::vector<std::string> pictures = render_all(drawings_, budget, prefix);
    const auto waits = [](const Drawing& drawing) {
      return std::any_of(drawing.edges.begin(), drawing.edges.end(),
                         [](const Drawing::Edge& edge) { return edge.waits; });
    };
    const auto remark = [](bool applies, const char* sentence) {
      return applies ? fmt::format("<span>{}</span> ", sentence) : "";
    };
    std::string html =
        fmt::format(R"(<figure><h2>{}{}</h2><p class="quiet">{}{}{}{}</p><div class="stack">)", escaped(title),
                    views_[0].steps    ? ", around this step"
                    : views_[0].around ? ", around these runs"
                                       : "",
                    remark(!drawings_[0].paths.empty(), "Thick lines are the steps that the runs take."),
                    remark(drawings_[0].paths.empty() && stands_beside_runs,
                           "None of the runs that are shown is one of this model."),
                    remark(views_[0].around.has_value(), "Dashed states have further steps."),
                    remark(std::any_of(drawings_.begin(), drawings_.end(), waits),
                           "A counterexample cannot take only dashed steps for ever."));
    for (std::size_t i = 0; i < pictures.size(); ++i) html += picture(i, pictures[i], fmt::format("{}{}n", prefix, i));
    return html + R"(<p class="quiet no-picture">The graph around this step is too large to draw.</p></div></figure>)"
                  "\n";
  }

 private:
  std::string picture(std::size_t index, const std::string& svg, const std::string& prefix) const {
    const auto measure = [&](std::string_view attribute) {
      return std::strtod(svg.c_str() + svg.find(attribute) + attribute.size(), nullptr);
    };
    const bool is_wide = measure("width=\"") > kWidestInPrint;
    std::string html = fmt::format(R"(<div class="picture{}" style="--width: {:.0f}pt; --height: {:.0f}pt")",
                                   is_wide ? " wide" : "", measure("width=\""), measure("height=\""));
    if (const auto& steps = views_[index].steps)
      html += fmt::format(R"( data-from="{}" data-to="{}")", steps->first, steps->second);
    html += ">" + svg;
    if (is_wide)
      html += R"(<p class="quiet">This graph is too wide to print; the command graph writes it to a file.</p>)";
    for (const auto& [name, first_step, nodes] : drawings_[index].paths) {
      html += fmt::format(R"(<span hidden data-prefix="{}" data-first="{}" data-path="{}" translate="{}">{}</span>)",
                          prefix, first_step, fmt::join(nodes, " "), name.empty() ? "yes" : "no",
                          name.empty() ? "now" : escaped(name));
    }
    return html + "</div>";
  }

  std::vector<Drawing> drawings_;
  std::vector<View> views_;
};

std::string figure(const std::string& title, const std::string& prefix, std::span<const std::size_t> steps,
                   bool has_runs, const Budget& budget, const std::function<Drawer(const Budget&)>& drawer) {
  std::string html = left_out(title + " takes too long to draw.");
  try {
    budget.attempt(kSecondsPerGraph, [&](const Budget& brief) {
      const Figure parts(drawer(brief), has_runs ? steps : std::span<const std::size_t>());
      html = parts.empty() ? left_out(title + " has too many states or steps to draw.")
                           : parts.html(title, prefix, !steps.empty(), brief);
    });
  } catch (const Error& error) {
    html = left_out(fmt::format("{} is not drawn: {}", title, error.what()));
  }
  return html;
}

}  // namespace

std::string figures(Context& context, const Checked& checked, std::span<const std::size_t> steps,
                    const std::string& prefix, const Budget& budget) {
  const Problem& problem = *checked.problem;
  if (checked.result.reason && !checked.result.witness) return "";
  if (!can_lay_out())
    return left_out("With Graphviz installed (the package graphviz), small models are also drawn here.");
  const bool has_one_model = std::equal(problem.models.begin() + 1, problem.models.end(), problem.models.begin());
  std::string html;
  for (auto model = problem.models.begin(); model != problem.models.end(); ++model) {
    if (std::find(problem.models.begin(), model, *model) != model) continue;
    // Under alternation, the witness has no run for the inner quantifiers.
    const bool has_runs =
        checked.result.witness && model - problem.models.begin() < std::ssize(checked.result.witness->traces);
    html += figure(has_one_model ? "The model" : (*model)->name,
                   fmt::format("{}m{}v", prefix, model - problem.models.begin()), steps, has_runs, budget,
                   [&](const Budget& own) { return model_drawer(context, **model, &checked, own); });
  }
  if (problem.property.is_branching()) return html;
  if (!problem.property.has_product())
    return html +
           left_out("The product is not drawn: this formula has no single monitor that follows all runs in lockstep.");
  return html + figure("The product with the monitor", prefix + "v", steps, true, budget,
                       [&](const Budget& own) { return product_drawer(context, checked, own); });
}

std::string figure_of(const Context& context, const Model& model, const Budget& budget) {
  return figure("The model", "m", {}, false, budget,
                [&](const Budget& own) { return model_drawer(context, model, nullptr, own); });
}

}  // namespace hypersafe::report
