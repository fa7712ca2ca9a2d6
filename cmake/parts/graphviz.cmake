# Graphviz's own parser reads DOT. Boost.Graph's fails on HTML labels and UTF-8 names, and gives no line with an error.
find_path(CGRAPH_INCLUDE_DIR graphviz/cgraph.h)
find_library(CGRAPH_LIBRARY cgraph)
if(NOT CGRAPH_INCLUDE_DIR OR NOT CGRAPH_LIBRARY)
  message(FATAL_ERROR "Graphviz's cgraph library was not found. On Debian it is in the package libgraphviz-dev.")
endif()
target_include_directories(hypersafe_core SYSTEM PRIVATE ${CGRAPH_INCLUDE_DIR})
target_link_libraries(hypersafe_core PRIVATE ${CGRAPH_LIBRARY})
