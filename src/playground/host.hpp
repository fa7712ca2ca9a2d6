#pragma once

#include <string>

/// The script that has loaded this module. playground/src/core.ts is the other side.
namespace hypersafe::playground::host {

std::string take_request();
void send(const std::string& message);
/// By Graphviz, as SVG. Empty if that failed.
std::string lay_out(const std::string& graph);

}  // namespace hypersafe::playground::host
