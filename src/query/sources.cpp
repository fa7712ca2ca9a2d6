#include "query/sources.hpp"

#include "base/collections.hpp"

namespace hypersafe::query {

SourceFile source_of(const File& file) {
  return file.text ? SourceFile(file.name, *file.text) : SourceFile::read(file.name);
}

Sources load_sources(std::span<const File> files, const LoadOptions& options) {
  Sources sources{.verilog = {.options = options}};
  for (const File& file : files) refuse_vhdl(file.name);
  for (const bool is_relative : {false, true}) {
    for (const std::string& list : is_relative ? options.relative_file_lists : options.file_lists)
      append(sources.paths, read_file_list(list, is_relative, sources.verilog));
  }
  for (const SourceFile& listed : sources.verilog.files) sources.paths.push_back(listed.name());

  // The Verilog design stands where its first file does, or first of all if only lists name its files.
  bool has_design = false;
  for (const File& file : files) {
    if (!file.text) sources.paths.push_back(file.name);
    if (is_verilog(file.name)) {
      sources.verilog.files.push_back(source_of(file));
      if (!std::exchange(has_design, true)) sources.models.emplace_back();
      continue;
    }
    const auto is_same = [&](const std::optional<SourceFile>& known) { return known && known->name() == file.name; };
    const auto known = std::find_if(sources.models.begin(), sources.models.end(), is_same);
    std::optional<SourceFile> text = known != sources.models.end() && !file.text ? *known : source_of(file);
    sources.models.push_back(std::move(text));
  }
  if (!has_design && !sources.verilog.files.empty()) sources.models.emplace(sources.models.begin());

  const bool has_settings = !options.top.empty() || options.zero_init || !options.include_folders.empty() ||
                            !options.defines.empty() || !options.black_boxes.empty() ||
                            !options.library_folders.empty() || !options.library_files.empty() ||
                            !options.clocks.empty();
  if (sources.verilog.files.empty() && has_settings)
    throw Error("--top, --zero-init, --blackbox, --clock, -I, -D and -y are for Verilog files (.v, .sv)");
  return sources;
}

}  // namespace hypersafe::query
