#include "engines/abc/engine.hpp"
#include "engines/bdd/engine.hpp"
#include "engines/bounded/engine.hpp"
#include "engines/concolic/engine.hpp"
#include "engines/explicit/engine.hpp"
#include "engines/relational/engine.hpp"

namespace hypersafe::engines {

const Engines& all_engines() {
  static const Engines kAll{&explicit_engine(), &bdd_engine(), &relational_engine(),
                            &bounded_engine(),  &abc_engine(), &concolic_engine()};
  return kAll;
}

}  // namespace hypersafe::engines
