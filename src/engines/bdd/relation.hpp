#pragma once

#include "engines/bdd/encoding.hpp"

namespace hypersafe::engines {

/// The steps of a model as a conjunction that is never built whole. Its parts are joined into clusters of a moderate
/// size, and an image takes them in an order that lets it quantify each variable early.
class BddRelation {
 public:
  struct Schedule {
    /// Each cluster, with the variables that no later one reads.
    std::vector<std::pair<Bdd, Bdd>> stages;

    Bdd apply(Bdd set) const;
  };

  /// No set that it is given may read the `hidden` inputs. They are taken out of the steps, unless that makes those
  /// large.
  BddRelation(const BddEncoding& encoding, std::vector<Bdd> parts, std::span<const VarId> hidden);

  /// The states after the steps that meet `steps`.
  Bdd image(const Bdd& steps) const { return encoding_.to_now(forward_.apply(steps)); }
  /// The states before them.
  Bdd preimage(const Bdd& steps) const { return backward_.apply(steps); }
  /// From now on, a preimage is right only among these states.
  void simplify_preimages(const Bdd& states);
  /// Those of the steps that there are. It is for a few.
  Bdd among(Bdd steps) const;
  /// It joins a set with the steps, and takes away the marked variables of BuDDy.
  Schedule quantifying(const std::vector<bool>& is_quantified) const;

 private:
  std::vector<Bdd> without(std::vector<Bdd> parts, std::span<const VarId> hidden) const;
  std::vector<Bdd> in_best_order(std::vector<Bdd> parts, const std::vector<bool>& is_quantified) const;
  Schedule schedule(std::vector<Bdd> clusters, const std::vector<bool>& is_quantified) const;

  const BddEncoding& encoding_;
  Schedule forward_;
  Schedule backward_;
};

}  // namespace hypersafe::engines
