#include "playground/host.hpp"

#include <emscripten/val.h>

namespace hypersafe::playground::host {

using emscripten::val;

std::string take_request() { return val::module_property("takeRequest")().as<std::string>(); }

void send(const std::string& message) { val::module_property("send")(message); }

std::string lay_out(const std::string& graph) { return val::module_property("layOut")(graph).as<std::string>(); }

}  // namespace hypersafe::playground::host
