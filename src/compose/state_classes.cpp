#include "compose/state_classes.hpp"

namespace hypersafe::compose {

StateClasses::Layer StateClasses::add_layer(std::vector<unsigned> equal_columns) {
  if (entries_.size() + graph_.size() > INT32_MAX) throw std::bad_alloc();
  entries_.extend(graph_.size());
  equal_columns_.push_back(std::move(equal_columns));
  arrows_.emplace_back();
  if (arrows_.size() > 1) return static_cast<Layer>(arrows_.size() - 1);
  for (const explore::StateId state : graph_.initial) place(0, 0, state);
  return 0;
}

bool StateClasses::allow(Layer from, std::span<const explore::LabelId> labels, Layer to) {
  std::deque<Arrow>& arrows = arrows_[from];
  const auto known = std::find_if(arrows.begin(), arrows.end(), [&](const Arrow& arrow) { return arrow.to == to; });
  const std::size_t count = graph_.label_columns == 0 ? 1 : graph_.label_values.size() / graph_.label_columns;
  Arrow& arrow =
      known != arrows.end()
          ? *known
          : arrows.emplace_back(Arrow{to, boost::disjoint_sets_with_storage<>(count), std::vector<bool>(count)});
  bool is_news = false;
  for (const std::size_t label : labels) {
    is_news |= !arrow.is_used[label] || arrow.kinds.find_set(label) != arrow.kinds.find_set(std::size_t{labels[0]});
    arrow.is_used[label] = true;
    arrow.kinds.union_set(label, std::size_t{labels[0]});
  }
  has_new_moves_ |= is_news;
  return is_news;
}

StateClasses::Element StateClasses::root_of(Element element) {
  while (entries_[element].parent != element) {
    const Element grandparent = entries_[entries_[element].parent].parent;
    entries_[element].parent = grandparent;
    element = grandparent;
  }
  return element;
}

void StateClasses::wake(Element root) {
  if (entries_[root].is_waiting == 0) waiting_.push_back(root);
  entries_[root].is_waiting = 1;
}

void StateClasses::join_ring(Element root, Element ring) {
  Element& own = entries_[root].ring;
  if (own == kNone) own = ring;
  if (ring != kNone) std::swap(entries_[own].next, entries_[ring].next);
}

StateClasses::Element& StateClasses::first_of(std::uint32_t kind, Layer layer, explore::StateId state) {
  if (equal_columns_[layer].empty()) return firsts_[kind];
  key_.assign(1, kind);
  for (const unsigned column : equal_columns_[layer]) key_.push_back(graph_.values_of_state(state)[column]);
  const std::uint32_t valued_kind = valued_kinds_.intern(key_);
  valued_firsts_.resize(valued_kinds_.size(), kNone);
  return valued_firsts_[valued_kind];
}

bool StateClasses::place(std::uint32_t kind, Layer layer, explore::StateId state) {
  Element& first = first_of(kind, layer, state);
  const Element element = element_of(layer, state);
  const bool is_new = entries_[element].parent == kNone;
  if (is_new) {
    entries_[element] = {element, element, element};
    reached_.push_back(element);
  }
  const Element own = root_of(element);
  if (first == kNone) {
    first = own;
    kinds_met_.push_back(kind);
    if (is_new) wake(own);
    return true;
  }
  first = root_of(first);
  if (first == own) return false;
  // The older class has the shorter ways to its root.
  const Element merged = is_new ? own : std::max(first, own);
  first = merged == own ? first : own;
  entries_[merged].parent = first;
  join_ring(first, entries_[merged].ring);
  wake(first);
  return false;
}

bool StateClasses::step(Layer layer, explore::StateId state) {
  const explore::Shape shape = graph_.shape_of(state);
  const explore::StateId* const targets = graph_.targets_of(state);
  bool has_new_kind = false;
  for (const Arrow& arrow : arrows_[layer]) {
    const Entry* const entries = &entries_[element_of(arrow.to, 0)];
    const bool has_columns = !equal_columns_[arrow.to].empty();
    for (std::size_t group = 0; group < shape.groups(); ++group) {
      const std::uint32_t kind = arrow.places[shape.label(group)];
      if (kind == 0) continue;
      edges_seen_ += shape.offsets(group).size();
      for (const std::uint32_t offset : shape.offsets(group)) {
        const bool is_placed =
            !has_columns && firsts_[kind] != kNone && entries[targets[offset]].parent == firsts_[kind];
        if (!is_placed) has_new_kind |= place(kind, arrow.to, targets[offset]);
      }
    }
  }
  return has_new_kind;
}

void StateClasses::look_at(Element root) {
  for (const std::uint32_t kind : kinds_met_) firsts_[kind] = kNone;
  kinds_met_.clear();
  if (!valued_firsts_.empty()) valued_kinds_.clear();
  valued_firsts_.clear();
  members_.clear();
  const Element ring = std::exchange(entries_[root].ring, kNone);
  for (Element member = ring; member != kNone && (members_.empty() || member != ring); member = entries_[member].next)
    members_.push_back(member);
  const Layer layer = layer_of(root);
  for (const Element member : members_) {
    if (!step(layer, member - element_of(layer, 0))) continue;
    entries_[member].next = member;
    join_ring(root_of(member), member);
  }
}

// Under new moves, every member may have a new kind of successor.
void StateClasses::number_kinds() {
  firsts_.assign(1, kNone);
  kinds_met_.clear();
  for (std::deque<Arrow>& arrows : arrows_) {
    for (Arrow& arrow : arrows) {
      arrow.places.assign(arrow.is_used.size(), 0);
      for (std::size_t label = 0; label < arrow.places.size(); ++label) {
        if (arrow.is_used[label]) arrow.places[label] = firsts_.size() + arrow.kinds.find_set(label);
      }
      firsts_.resize(firsts_.size() + arrow.places.size(), kNone);
    }
  }
  for (const Element element : reached_) entries_[element].ring = kNone;
  for (const Element element : reached_) {
    entries_[element].next = element;
    join_ring(root_of(element), element);
    wake(root_of(element));
  }
}

bool StateClasses::close(const Budget& budget) {
  constexpr std::size_t kMostPasses = 16;
  if (std::exchange(has_new_moves_, false)) number_kinds();
  const std::size_t most_edges = kMostPasses * (graph_.targets.size() + 1024) * arrows_.size();
  edges_seen_ = 0;
  for (std::size_t turn = 0; !waiting_.empty() && edges_seen_ <= most_edges; ++turn) {
    if (turn % 256 == 0) budget.check();
    const Element root = waiting_.front();
    waiting_.pop_front();
    entries_[root].is_waiting = 0;
    if (entries_[root].parent == root) look_at(root);
  }
  return waiting_.empty();
}

StateClasses::Listing StateClasses::list() {
  for (const Element element : reached_) entries_[element].place = 0;
  for (const Element element : reached_) {
    entries_[element].parent = root_of(element);
    ++entries_[entries_[element].parent].place;
  }
  Listing listing{std::vector<explore::StateId>(reached_.size()), {}};
  std::uint32_t end = 0;
  for (const Element root : reached_) {
    if (entries_[root].parent != root) continue;
    const std::uint32_t size = entries_[root].place;
    entries_[root].place = end;
    listing.classes.push_back({layer_of(root), end += size});
  }
  for (const Element element : reached_)
    listing.members[entries_[entries_[element].parent].place++] = (element - 1) % static_cast<Element>(graph_.size());
  return listing;
}

}  // namespace hypersafe::compose
